"""Prints the laps a second of four rclpy processes that pass an empty message round a ring.

They use the executor that our nodes do. With `raw`, they pass bytes, as our nodes also do.
"""

import os
import subprocess
import sys
import time

os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
SECONDS = 6


def relay(raw, place):
    import rclpy
    from rclpy.experimental import EventsExecutor
    from rclpy.serialization import serialize_message
    from std_msgs.msg import Empty

    rclpy.init(signal_handler_options=rclpy.SignalHandlerOptions.NO)
    node, executor, laps = rclpy.create_node(f"ring{place}"), EventsExecutor(), 0
    publisher = node.create_publisher(Empty, f"ring{(place + 1) % 4}", 10)

    def pass_on(message):
        nonlocal laps
        laps += 1
        publisher.publish(message)

    node.create_subscription(Empty, f"ring{place}", pass_on, 10, raw=raw)
    executor.add_node(node)
    if place == 0:
        time.sleep(3)
        publisher.publish(serialize_message(Empty()))
    end = time.monotonic() + (SECONDS if place == 0 else 60)
    while time.monotonic() < end:
        executor.spin_once(timeout_sec=0.1)
    print(laps / SECONDS)


if len(sys.argv) == 3:
    relay(sys.argv[1] == "raw", int(sys.argv[2]))
else:
    ring = [subprocess.Popen([sys.executable, __file__, sys.argv[1], str(n)]) for n in range(4)]
    ring[0].wait()
    for process in ring[1:]:
        process.terminate()
