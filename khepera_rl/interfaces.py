"""What tasks, agents and learners promise one another."""

from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

# The files that import khepera_rl.compiled key the cache, and these constants are compiled in.
RUNNING, TERMINATED, TRUNCATED = 0, 1, 2
"""How a step leaves its episode. After a truncation the future still has value."""


@dataclass(frozen=True)
class Criterion:
    """A task is solved when `measure` averages `threshold` or more over fresh greedy episodes."""

    episodes: int
    threshold: float
    measure: Literal["success", "reward"] = "success"


@dataclass(frozen=True)
class TaskSpec:
    """All that a learner may know of a task beforehand."""

    inputs: int
    actions: int
    step_limit: int
    """No episode is longer, though most may be far shorter."""
    criterion: Criterion | None
    one_hot: bool = False
    """Whether the observation stands for one number out of `inputs`."""
    discount: float | None = None


class Task(Protocol):
    @property
    def observation(self) -> np.ndarray:
        """A float32 vector, which `reset` and `step` overwrite."""

    def reset(self, seed: int) -> None:
        """Begin an episode that depends on the seed alone."""

    def step(self, action: int) -> tuple[float, int]:
        """Return the reward, and RUNNING, TERMINATED or TRUNCATED."""

    def outcome(self) -> tuple[float, int]:
        """Of the episode just ended: success (1, 0, or NaN if undefined) and control ticks."""


class Agent(Protocol):
    """Whatever plays episodes. It is told each outcome, so that a node can drive it by messages."""

    def begin(self, seed: int, observation: np.ndarray) -> None: ...

    def act(self) -> int: ...

    def observe(self, action: int, reward: float, observation: np.ndarray, ending: int) -> None:
        """Take in what followed `action`, which need not be the one that `act` proposed."""


class Learner(Agent, Protocol):
    """An agent that explores and learns."""

    @property
    def policy(self) -> Agent:
        """The greedy agent that it has learned. Playing it between episodes disturbs nothing."""
