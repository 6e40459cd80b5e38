"""The world file: a map drawn in text, with its scale, rewards and time limit."""

from pathlib import Path

from pydantic import Field, field_validator, model_validator

from khepera_rl.errors import InputError
from khepera_rl.maps.grid import Grid
from khepera_rl.settings import Settings

WORLDS = {file.stem: file for file in sorted(Path(__file__).with_name("worlds").glob("*.yaml"))}


class Rewards(Settings):
    goal: float = Field(4.0, ge=-1e6, le=1e6)
    """For reaching the right goal."""
    wrong: float = Field(-0.5, ge=-1e6, le=1e6)
    """For reaching any other."""

    @model_validator(mode="after")
    def _goal_pays_best(self) -> "Rewards":
        if self.goal <= self.wrong:
            raise ValueError("the goal's reward should be greater than the wrong goal's")
        return self

    def is_success(self, last_reward: float) -> bool:
        """Whether an episode that terminated with this reward reached the right goal."""
        return last_reward > (self.goal + self.wrong) / 2


class World(Settings):
    """A Khepera follows lamps to the right goal of a maze."""

    name: str
    """A built-in task, or a world file."""
    map: str
    """Rows of # (wall), . (floor), S (start), A to D (goals), a to d and * (lamps in walls)."""
    cell: float | None = Field(None, ge=0.01, le=1)
    """The side of a cell in metres. By default, a corridor that suits the robot."""
    rewards: Rewards = Rewards()
    time_limit: float | None = Field(None, ge=1, le=36_000)
    """Seconds until an episode is cut short. By default, time to cross every cell three times."""
    lamps: bool = True
    """Whether the lamps that show the goal are switched on."""

    @field_validator("map")
    @classmethod
    def _tidy(cls, text: str) -> str:
        return "".join(f"{row}\n" for row in Grid.parse(text).rows)

    def require_reachable_goals(self) -> None:
        if missed := Grid.parse(self.map).unreachable_goals():
            raise InputError(f"{self.name}: no way leads from the start to goal {missed[0]}")
