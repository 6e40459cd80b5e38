"""rosbag2 recordings: writing, reading and repairing them, without ROS."""
