"""Real robots, without ROS: the serial protocol, safety, calibration, and an emulator."""
