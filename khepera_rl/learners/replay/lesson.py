"""One stored episode, turned into a gradient of its Advantage(λ) errors.

    G(t) = r + γ ((1 - λ) V(t + 1) + λ G(t + 1))        the λ-return, never cut
    target = G(t) - (1 - κ) (V(t) - A(t, a))            equation 5.3, multiplied through by κ

V and A are the slow network's, with V taken at the action that the fast one prefers (double Q).
"""

from typing import NamedTuple

import numpy as np

from khepera_rl.compiled.jit import Scalars, compiled
from khepera_rl.learners import layers
from khepera_rl.learners.replay.backprop import Backprop
from khepera_rl.learners.replay.memory import Memory
from khepera_rl.learners.replay.network import Lstm, Tape
from khepera_rl.learners.replay.policy import NO_ACTION, ReplayPolicy
from khepera_rl.learners.replay.scales import Scales

_ENDING_WEIGHT = 0.045
"""A terminal step weighs as much as this share of its episode, so a long one cannot drown it."""


@compiled
class Lesson(NamedTuple):
    backprop: Backprop
    fast: Tape
    slow: Tape
    slopes: np.ndarray
    trace_decay: float
    kappa: float

    @staticmethod
    def create(network: Lstm, longest: int, trace_decay: float, kappa: float) -> "Lesson":
        fast, slow = (Lstm.tape(network, longest + 1) for _ in range(2))
        slopes = np.zeros(longest, np.float32)
        return Lesson(Backprop.create(network), fast, slow, slopes, trace_decay, kappa)

    def replay(
        self, episode: Scalars, memory: Memory, network: Lstm, policy: ReplayPolicy, scales: Scales
    ) -> None:
        """Add an episode's gradient to the sum, and note its largest error."""
        first, steps, fast, slow = episode.first, episode.steps, self.fast, self.slow
        seen = steps if episode.terminated else steps + 1
        for step in range(seen):
            previous = memory.actions[first + step - 1] if step else NO_ACTION
            policy.standardiser.write(memory.observations[first + step], previous, fast, step)
            for column in range(fast.states.shape[1], fast.rows.shape[1]):
                slow.rows[step, column] = fast.rows[step, column]
        network.run(fast, seen)
        policy.network.run(slow, seen)

        discount, gain, worst = scales.discount(), scales.reward_gain(), 0.0
        value = returned = 0.0 if episode.terminated else self._value(steps)
        for step in range(steps - 1, -1, -1):
            action, reward = memory.actions[first + step], memory.rewards[first + step]
            returned = gain * reward + discount * (value + self.trace_decay * (returned - value))
            value = self._value(step)
            target = returned - (1 - self.kappa) * max(value - slow.values[step, action], 0.0)
            self.slopes[step] = fast.values[step, action] - target
            worst = max(worst, abs(self.slopes[step]))
        if episode.terminated:
            self.slopes[steps - 1] *= max(_ENDING_WEIGHT * steps, 1.0)
        episode.error = worst
        self.backprop.add(network, fast, steps, memory.actions[first:], self.slopes)

    def _value(self, step: int) -> float:
        actions = self.fast.values.shape[1]
        return self.slow.values[step, layers.best(self.fast.values, step * actions, actions)]
