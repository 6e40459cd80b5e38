"""Exploration that can cross a long corridor, and that stops to try things where it ends.

Each episode draws its own ε. In half of them a random action is repeated, for a heavy-tailed time
(as in Dabney et al. 2021). A rare observation ends a repeat, and invites a random action.
"""

from typing import NamedTuple

from khepera_rl.compiled.jit import Scalars, compiled, scalars
from khepera_rl.compiled.random import Random

_MOST, _FEWEST = 0.35, 0.25
"""ε lies between _MOST, and _FEWEST random actions a horizon."""
_REPEATING, _TAIL = 0.5, 0.85
_RARE, _CURIOSITY = 3.0, 0.3
"""The deviations past which an observation is rare, and the chance of a random action there."""


@compiled
class Rover(NamedTuple):
    now: Scalars
    random: Random
    actions: int

    @staticmethod
    def create(actions: int) -> "Rover":
        now = scalars(epsilon=1.0, repeating=False, repeats=0.0, action=0, rare=False)
        return Rover(now, Random.create(), actions)

    def begin(self, seed: int, horizon: float, at_random: bool) -> None:
        now, random = self.now, self.random
        random.seed(seed)
        now.epsilon = 1.0 if at_random else random.log_uniform(_FEWEST / horizon, _MOST)
        now.repeating, now.repeats, now.rare = random.uniform() < _REPEATING, 0.0, False

    def notice(self, deviations: float) -> None:
        now = self.now
        now.rare = deviations > _RARE

    def choose(self, greedy: int) -> int:
        now, random = self.now, self.random
        if now.rare:
            now.repeats = 0.0
            if random.uniform() < _CURIOSITY:
                return random.below(self.actions)
        if now.repeats >= 1:
            now.repeats -= 1
            return now.action
        if random.uniform() >= now.epsilon:
            return greedy
        now.action = random.below(self.actions)
        if now.repeating:
            now.repeats = (1 - random.uniform()) ** (-1 / _TAIL) - 1
        return now.action
