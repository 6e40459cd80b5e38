"""Standard topics for other tools. Each slows a lap, so it is sent only to subscribers."""

import math
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import Range

from khepera_rl.robots.model import INFRARED, TICK, RobotModel
from khepera_rl.topics import SECOND, Values


class Telemetry:
    def __init__(self, node: Node, model: RobotModel) -> None:
        self._model = model
        self._gaps, readings = np.array(model.proximity[::-1]).T
        self._levels = readings / readings[-1]
        self._x = self._y = self._heading = 0.0
        self._ranges = [node.create_publisher(Range, f"ps{index}", 10) for index in range(INFRARED)]
        self._odometry = node.create_publisher(Odometry, "odom", 10)
        self._clock = node.create_publisher(Clock, "/clock", 10)
        self._wanted: set[Any] = set()
        node.create_timer(0.2, self._count_subscribers)

    def publish(self, stamp: int, sensors: Values, forward: float, turn: float) -> None:
        # Dead reckoning, which does not jump when the robot is put back at the start (REP 105).
        self._x += forward * TICK * math.cos(self._heading + turn * TICK / 2)
        self._y += forward * TICK * math.sin(self._heading + turn * TICK / 2)
        self._heading += turn * TICK
        if not self._wanted:
            return
        time = Time(sec=stamp // SECOND, nanosec=stamp % SECOND)
        if self._clock in self._wanted:
            self._clock.publish(Clock(clock=time))
        if self._odometry in self._wanted:
            self._odometry.publish(self._odometry_message(time, forward, turn))
        for index, publisher in enumerate(self._ranges):
            if publisher in self._wanted:
                publisher.publish(self._range_message(time, index, sensors[index]))

    def _count_subscribers(self) -> None:
        publishers = self._clock, self._odometry, *self._ranges
        self._wanted = {publisher for publisher in publishers if publisher.get_subscription_count()}

    def _odometry_message(self, time: Time, forward: float, turn: float) -> Odometry:
        message = Odometry(child_frame_id="base_link")
        message.header.stamp, message.header.frame_id = time, "odom"
        pose, twist = message.pose.pose, message.twist.twist
        pose.position.x, pose.position.y = self._x, self._y
        pose.orientation.z = math.sin(self._heading / 2)
        pose.orientation.w = math.cos(self._heading / 2)
        twist.linear.x, twist.angular.z = forward, turn
        return message

    def _range_message(self, time: Time, index: int, level: float) -> Range:
        """By REP 117, nothing in range is +Inf, and too near to measure is -Inf."""
        gap = float(np.interp(level, self._levels, self._gaps))
        message = Range(
            radiation_type=Range.INFRARED,
            field_of_view=math.radians(max(self._model.rays) - min(self._model.rays)),
            min_range=self._gaps[-1],
            max_range=self._gaps[0],
            range=math.inf if level <= 0 else -math.inf if level >= 1 else gap,
        )
        message.header.stamp, message.header.frame_id = time, f"ps{index}"
        return message
