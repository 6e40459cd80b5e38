"""The interface behind which the two simulators stand."""

from typing import Protocol

import numpy as np


class Body(Protocol):
    """A robot among walls: motion and geometry, without noise."""

    @property
    def pose(self) -> np.ndarray:
        """x, y, and the cosine and sine of the heading."""

    @property
    def gaps(self) -> np.ndarray:
        """For each ray (rays, sensors) the gap to a wall, or the sensors' reach."""

    def place(self, x: float, y: float, heading: float) -> None:
        """Stand the robot here, with nothing left of what came before."""

    def move(self, left: float, right: float) -> None:
        """Drive the wheels at these m/s for one tick."""

    def sees(self, x0: float, y0: float, x1: float, y1: float) -> bool:
        """Whether no wall stands between two points."""
