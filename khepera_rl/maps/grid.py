"""A map's text as cells, and the cells as walls, starts, goals and lamps."""

import collections
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

MAX_SIDE, MAX_STARTS = 200, 32
GOALS, LAMPS, ALWAYS_LIT = "ABCD", "abcd", "*"
_OPEN = ".S" + GOALS
_STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))

Cell = tuple[int, int]


class Layout(NamedTuple):
    """A world in metres, with x to the east and y to the north of the map's lower left corner."""

    size: tuple[float, float]
    walls: np.ndarray
    """Rows of x0, y0, x1, y1. The floor is on the left of each."""
    starts: np.ndarray
    """Rows of x, y, heading."""
    goals: np.ndarray
    """Rows of x, y, half the side of the square, and the goal's number, counted from 0."""
    lamps: np.ndarray
    """Rows of x, y, the unit vector along which it shines, and its goal's number (-1: always)."""


@dataclass(frozen=True)
class Grid:
    rows: tuple[str, ...]

    @staticmethod
    def parse(text: str) -> "Grid":
        """Read a map, or raise a ValueError that says where it is wrong."""
        grid = Grid(tuple(row.rstrip() for row in text.splitlines() if row.strip()))
        if not grid.rows:
            raise ValueError("it is empty; begin it with `map: |`, or its # rows are comments")
        width = len(grid.rows[0])
        if max(len(grid.rows), width) > MAX_SIDE:
            raise ValueError(f"it is more than {MAX_SIDE} cells wide or high")
        for number, row in enumerate(grid.rows, 1):
            for column, mark in enumerate(row, 1):
                if mark not in _OPEN + LAMPS + ALWAYS_LIT + "#":
                    raise ValueError(
                        f"row {number}, column {column} holds {mark!r}, which is none of "
                        "# . S A-D a-d * (a map begins with `map: |`)"
                    )
            if len(row) != width:
                raise ValueError(f"row {number} has {len(row)} cells, and row 1 has {width}")
        for marks, name in ("S", "start (S)"), (GOALS, "goal (A to D)"):
            if not grid.find(marks):
                raise ValueError(f"it has no {name}")
        if len(grid.find("S")) > MAX_STARTS:
            raise ValueError(f"it has more than {MAX_STARTS} starts")
        for row_index, column in grid.find(LAMPS):
            if (lamp := grid.rows[row_index][column]).upper() not in grid.goal_names():
                raise ValueError(f"lamp {lamp} in row {row_index + 1} has no goal {lamp.upper()}")
        return grid

    def find(self, marks: str) -> list[Cell]:
        return [
            (row, column)
            for row, text in enumerate(self.rows)
            for column, mark in enumerate(text)
            if mark in marks
        ]

    def goal_names(self) -> list[str]:
        return [name for name in GOALS if any(name in row for row in self.rows)]

    def floor_cells(self) -> int:
        return len(self.find(_OPEN))

    def routes(self) -> list[dict[str, int]]:
        """For each start, the steps to each goal that it can reach without crossing another."""
        routes = []
        for start in self.find("S"):
            steps, frontier = {start: 0}, collections.deque([start])
            routes.append(found := dict[str, int]())
            while frontier:
                row, column = cell = frontier.popleft()
                if self.rows[row][column] in GOALS:
                    found.setdefault(self.rows[row][column], steps[cell])
                    continue
                for down, right in self._exits(cell):
                    if (neighbor := (row + down, column + right)) not in steps:
                        steps[neighbor] = steps[cell] + 1
                        frontier.append(neighbor)
        return routes

    def unreachable_goals(self) -> list[str]:
        routes = self.routes()
        return [goal for goal in self.goal_names() if any(goal not in found for found in routes)]

    def layout(self, cell: float) -> Layout:
        def centre(place: Cell) -> tuple[float, float]:
            return (place[1] + 0.5) * cell, (len(self.rows) - place[0] - 0.5) * cell

        def number(place: Cell) -> int:
            mark = self.rows[place[0]][place[1]]
            return -1 if mark == ALWAYS_LIT else self.goal_names().index(mark.upper())

        starts, lamps = [], []
        for place in self.find("S"):
            down, right = next(self._exits(place), _STEPS[0])
            starts.append((*centre(place), math.atan2(-down, right)))
        for place in self.find(LAMPS + ALWAYS_LIT):
            x, y = centre(place)
            for down, right in self._exits(place):
                lamps.append(
                    (x + right * cell / 2, y - down * cell / 2, right, -down, number(place))
                )
        return Layout(
            (len(self.rows[0]) * cell, len(self.rows) * cell),
            self._walls() * cell,
            np.array(starts),
            np.array([(*centre(place), cell / 2, number(place)) for place in self.find(GOALS)]),
            np.array(lamps, float).reshape(-1, 5),
        )

    def _exits(self, cell: Cell) -> Iterator[Cell]:
        """The steps from a cell to its open neighbors: north, east, south, west."""
        for down, right in _STEPS:
            row, column = cell[0] + down, cell[1] + right
            inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[0])
            if inside and self.rows[row][column] in _OPEN:
                yield down, right

    def _walls(self) -> np.ndarray:
        """The straight runs of the boundary between floor and wall, in cells."""
        floor = np.pad([[mark in _OPEN for mark in row] for row in reversed(self.rows)], 1)
        walls = []
        for vertical, cells in enumerate((floor, floor.T)):
            for side in 1, -1:  # The floor lies on the side of greater, then lesser, coordinates.
                edges = np.diff(cells.astype(int), axis=0) == side
                line, along = np.nonzero(np.diff(edges))
                ends = np.stack([along, line], axis=1).reshape(-1, 2, 2)
                ends = ends[:, ::-side, ::-1] if vertical else ends[:, ::side]
                walls.append(ends.reshape(-1, 4))
        return np.concatenate(walls).astype(float)
