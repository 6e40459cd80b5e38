"""Find what is near a point in a time that does not grow with the world."""

from typing import NamedTuple

import numpy as np

from khepera_rl.compiled.jit import compiled

_MAX_SIDE = 1000


@compiled
class Buckets(NamedTuple):
    """A grid of squares, each of which lists the items whose boxes touch it."""

    first: np.ndarray
    items: np.ndarray
    columns: int
    rows: int
    per_metre: float

    @staticmethod
    def create(boxes: np.ndarray, size: tuple[float, float], side: float) -> "Buckets":
        """`boxes` has a row of x0, y0, x1, y1 for each item."""
        side = max(side, max(size) / _MAX_SIDE)
        columns, rows = (int(length / side) + 1 for length in size)
        spans = np.clip((boxes / side).astype(int), 0, [columns - 1, rows - 1] * 2)
        squares = [
            (np.arange(y0, y1 + 1)[:, None] * columns + np.arange(x0, x1 + 1)).ravel()
            for x0, y0, x1, y1 in spans
        ]
        square = np.concatenate([np.zeros(0, int), *squares])
        item = np.repeat(np.arange(len(boxes)), [len(touched) for touched in squares])
        order = np.argsort(square, kind="stable")
        first = np.searchsorted(square[order], np.arange(columns * rows + 1))
        return Buckets(
            first.astype(np.uint32), item[order].astype(np.uint32), columns, rows, 1 / side
        )

    def near(self, x: float, y: float) -> tuple[int, int]:
        """The range of `items` that belongs to the square around a point."""
        column = min(max(int(x * self.per_metre), 0), self.columns - 1)
        row = min(max(int(y * self.per_metre), 0), self.rows - 1)
        square = row * self.columns + column
        return self.first[square], self.first[square + 1]
