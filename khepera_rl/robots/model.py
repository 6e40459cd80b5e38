"""The one description of a robot, from which the URDF and both simulators are made."""

import functools
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from khepera_rl.errors import InputError
from khepera_rl.interfaces import SENSOR_NAMES
from khepera_rl.settings import Settings, hint, read_yaml

TICK = 0.05
"""Seconds from one reading of the sensors to the next."""

# Places in the vector of ten sensor values.
LEFT, LEFT_DIAGONAL, FRONT_LEFT, FRONT_RIGHT, RIGHT_DIAGONAL, RIGHT = range(6)
INFRARED = 8
SENSORS = len(SENSOR_NAMES)

MODELS = {file.stem: file for file in sorted(Path(__file__).parent.glob("*.yaml"))}


class RobotSettings(Settings):
    """The robot in a world, and its noise."""

    name: str = "khepera1"
    """The robot model."""
    backend: Literal["planar", "bullet"] = "planar"
    """The physics: the compiled planar simulator, or pybullet."""
    infrared_noise: float = Field(0.1, ge=0, le=1)
    """The most by which a proximity reading is off, as a share of it."""
    light_noise: float = Field(0.05, ge=0, le=1)
    """The same for a light reading."""
    forward_noise: float = Field(0.1, ge=0, le=1)
    """The same for a tick's forward motion."""
    turn_noise: float = Field(0.05, ge=0, le=1)
    """The same for a tick's rotation."""


class RobotModel(Settings):
    """The contents of a model file; `khepera1.yaml` explains them."""

    name: str
    radius: float
    height: float
    mass: float
    wheel_radius: float
    axle: float
    top_speed: float
    cruise_speed: float
    corridor: float
    sensor_height: float
    sensors: list[tuple[float, float, float]]
    rays: list[float]
    proximity: list[tuple[float, float]]
    light_sensors: tuple[int, int]
    light_cone: float
    light: list[tuple[float, float]]

    @property
    def reach(self) -> float:
        """The gap past which a wall is not sensed."""
        return self.proximity[-1][0]

    def mounts(self) -> np.ndarray:
        """Rows of x, y and heading in radians, moved out to the body's edge, where gaps begin."""
        x, y, degrees = np.array(self.sensors).T
        heading = np.radians(degrees)
        inset = self.radius - x * np.cos(heading) - y * np.sin(heading)
        return np.stack([x + inset * np.cos(heading), y + inset * np.sin(heading), heading], axis=1)

    def ray_fan(self) -> np.ndarray:
        """x, y, dx and dy, each of shape (rays, sensors), in the robot's frame.

        Every ray advances one unit along its sensor's axis, so all report the same gap to a wall
        that the sensor faces, as in the measured curve.
        """
        x, y, heading = self.mounts().T
        offset = np.radians(self.rays)[:, None]
        dx, dy = np.cos(heading + offset), np.sin(heading + offset)
        return np.stack(np.broadcast_arrays(x, y, dx / np.cos(offset), dy / np.cos(offset)))


@functools.cache
def load_model(name: str) -> RobotModel:
    if name not in MODELS:
        raise InputError(f"unknown robot {name}; {hint(name, MODELS)}")
    return RobotModel.parse({"name": name} | read_yaml(MODELS[name]))
