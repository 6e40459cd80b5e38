"""What a task has shown of its size, so that one set of defaults can serve all tasks."""

from typing import NamedTuple

import numpy as np

from khepera_rl.compiled.jit import Scalars, compiled, scalars

_SHORTEST_HORIZON = 30.0
_HORIZON_GROWTH = 1.05
_FADES, _STEEPEST = 3.6, 0.07
"""A reward one horizon away fades by exp(-_FADES), but by no more than _STEEPEST a step."""
_VALUE_RANGE = 6.0


@compiled
class Scales(NamedTuple):
    shown: Scalars
    stated_discount: float
    """Negative if there is none."""

    @staticmethod
    def create(discount: float | None) -> "Scales":
        shown = scalars(horizon=_SHORTEST_HORIZON, largest_reward=0.0, best_return=-np.inf)
        return Scales(shown, -1.0 if discount is None else discount)

    def include(self, rewards: np.ndarray, terminated: bool, at_random: bool) -> None:
        """Take in the rewards of one episode."""
        shown = self.shown
        if at_random:
            shown.horizon = max(shown.horizon, len(rewards))
        elif terminated:
            # Slowly, and not by time-outs: a policy that is stuck says nothing about the task.
            shown.horizon = max(shown.horizon, min(len(rewards), shown.horizon * _HORIZON_GROWTH))
        total, discount = 0.0, self.discount()
        for step in range(len(rewards) - 1, -1, -1):
            total = rewards[step] + discount * total
            shown.largest_reward = max(shown.largest_reward, abs(rewards[step]))
        shown.best_return = max(shown.best_return, total)

    def discount(self) -> float:
        if self.stated_discount >= 0:
            return self.stated_discount
        return 1 - min(_FADES / self.shown.horizon, _STEEPEST)

    def reward_gain(self) -> float:
        """What rewards are multiplied by, to bring values into the range that the network suits."""
        return _VALUE_RANGE / max(self.shown.largest_reward, abs(self.shown.best_return))
