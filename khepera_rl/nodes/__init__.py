"""The ROS 2 nodes, and the graph that they form."""
