"""How a robot's sensors and motors respond, noise included, whatever physics moves it."""

import math
from typing import NamedTuple

import numpy as np

from khepera_rl.compiled import simd
from khepera_rl.compiled.jit import compiled
from khepera_rl.compiled.random import Random
from khepera_rl.robots.model import INFRARED, RobotModel, RobotSettings

_CONE_EDGE = 15
"""Degrees to either side of its half-way angle over which a cone of light fades."""


def _ramps(curve: list[tuple[float, float]]) -> np.ndarray:
    """A measured curve, scaled to fall from 1 to 0, as a sum of slope * max(knot - distance, 0)."""
    knots, readings = np.array(curve).T
    slopes = -np.diff(readings) / np.diff(knots) / (readings[0] - readings[-1])
    return np.stack([knots, -np.diff([0, *slopes, 0])], axis=1).astype(np.float32)


@compiled
class Response(NamedTuple):
    proximity_ramps: np.ndarray
    light_ramps: np.ndarray
    cone_outer: float
    cone_inner: float
    axle: float
    top_speed: float
    infrared_noise: float
    light_noise: float
    forward_noise: float
    turn_noise: float

    @staticmethod
    def create(model: RobotModel, settings: RobotSettings) -> "Response":
        return Response(
            _ramps(model.proximity),
            _ramps(model.light),
            math.cos(math.radians(model.light_cone + _CONE_EDGE)),
            math.cos(math.radians(model.light_cone - _CONE_EDGE)),
            model.axle,
            model.top_speed,
            settings.infrared_noise,
            settings.light_noise,
            settings.forward_noise,
            settings.turn_noise,
        )

    def read_proximity(self, gaps: np.ndarray, random: Random, sensors: np.ndarray) -> None:
        """Each sensor reads the mean response to the gaps that its rays found."""
        ramps = self.proximity_ramps
        level = simd.splat(0)
        for ray in range(len(gaps)):
            gap = simd.load(gaps, ray * INFRARED)
            response = simd.splat(0)
            for ramp in range(len(ramps)):
                response = simd.fma(simd.maximum(ramps[ramp, 0] - gap, 0), ramps[ramp, 1], response)
            level += response
        noise = simd.unpack(random.bits()) * (2 / 255) - 1
        level *= simd.fma(noise, self.infrared_noise, 1) * (1 / len(gaps))
        simd.store(sensors, 0, simd.minimum(simd.maximum(level, 0), 1))

    def brightness(self, distance: float, facing: float, faced: float) -> float:
        """The light of one lamp, given the cosines off the sensor's axis and off the lamp's."""
        level = 0.0
        for ramp in range(len(self.light_ramps)):
            level += max(self.light_ramps[ramp, 0] - distance, 0.0) * self.light_ramps[ramp, 1]
        return level * self._cone(facing) * self._cone(faced)

    def read_light(self, brightness: float, random: Random) -> float:
        return min(brightness * random.around_one(self.light_noise), 1.0)

    def wheel_speeds(self, forward: float, turn: float, random: Random) -> tuple[float, float]:
        """What the left and right wheels do, in m/s, when told these m/s and rad/s."""
        forward *= random.around_one(self.forward_noise)
        swing = turn * random.around_one(self.turn_noise) * self.axle / 2
        top = self.top_speed
        return min(max(forward - swing, -top), top), min(max(forward + swing, -top), top)

    def _cone(self, cosine: float) -> float:
        return min(max((cosine - self.cone_outer) / (self.cone_inner - self.cone_outer), 0.0), 1.0)
