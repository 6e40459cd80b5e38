"""Memory tasks other than the thesis's. `popgym` needs `pip install popgym`."""

import importlib

import gymnasium
import numpy as np
from common import SEEDS, STUDY, public, scores, span, study, train_all
from gymnasium import spaces


class Scripted(gymnasium.Env):
    """`script` yields observation and reward, is sent the action, and returns the last reward."""

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self._script = self.script(self.np_random)
        self._shown, _ = next(self._script)
        return self._shown, {}

    def step(self, action):
        try:
            self._shown, reward = self._script.send(action)
        except StopIteration as end:
            return self._shown, end.value, True, False, {}
        return self._shown, reward, False, False, {}


class LateCue(Scripted):
    """One of three cues comes at a random place among distractors. Rewards are thousandths."""

    observation_space, action_space, solved = spaces.Discrete(8), spaces.Discrete(3), 0.00098

    def script(self, random):
        cue, place = random.integers(3), random.integers(20)
        for step in range(30):
            yield cue if step == place else random.integers(3, 7), 0
        return 0.001 * ((yield 7, 0) == cue)


class TwoCues(Scripted):
    """The answer is whether two cues, ten steps apart, agree. Rewards are hundreds."""

    observation_space, action_space, solved = spaces.Discrete(4), spaces.Discrete(2), 480

    def script(self, random):
        cues = random.integers(2, size=2)
        for cue in cues:
            yield cue, 0
            for _ in range(9):
                yield 2, 0
        return 500 if (yield 3, 0) == (cues[0] == cues[1]) else -500


class OpenCorridor(Scripted):
    """A corridor of 20 to 40 cells, with no time limit, only costs, and forward as action 4."""

    observation_space, action_space, solved = spaces.Discrete(4), spaces.Discrete(5), -0.5

    def script(self, random):
        goal, end, cell, cost = random.integers(2), random.integers(20, 41), 0, 0
        while True:
            action = yield goal if cell == 0 else 3 if cell == end else 2, cost
            if cell == end and action in (1, 2):
                return 0 if action == 1 + goal else -20
            moved = min(max(cell + (action == 4) - (action == 0), 0), end)
            cell, cost = moved, -1 if moved == cell else 0


class NoisyGauge(Scripted):
    """Say whether a gauge began high. It is one of six, all noisy, in large and unequal units."""

    observation_space = spaces.Box(-np.inf, np.inf, (7,))
    action_space, solved = spaces.Discrete(2), 0.96

    def script(self, random):
        high, units = random.integers(2), np.array([1, 10, 100, 1000, 0.1, 0.01, 1])
        for step in range(16):
            gauges = np.r_[random.normal(50, 1, 6), step == 15]
            gauges[3] += (step < 3) * (4 * high - 2)
            answer = yield gauges * units, 0
        return 1 if answer == high else -1


class Recital(Scripted):
    """Hear three notes out of three, wait five steps, and play them back. Only all three pay."""

    observation_space, action_space, solved = spaces.Discrete(5), spaces.Discrete(3), 0.98

    def script(self, random):
        tune, played = random.integers(3, size=3).tolist(), []
        for shown in *tune, 3, 3, 3, 3, 3:
            yield shown, 0
        for _ in tune:
            played.append((yield 4, 0))
        return float(played == tune)


def unseen():
    yield "task", *STUDY
    for task in LateCue, TwoCues, OpenCorridor, NoisyGauge, Recital:
        runs = train_all(task(), max_steps=500_000, solved_return=task.solved)
        yield f"`{task.__name__}`", *study(runs)


def popgym():
    importlib.import_module("popgym")
    yield "task", *STUDY, "then scores"
    for name in "RepeatPreviousEasy", "PositionOnlyCartPoleEasy":
        runs = train_all(f"gym:popgym:popgym-{name}-v0", max_steps=500_000, solved_return=0.9999)
        yield name, *study(runs), span(scores(runs, 200, key="mean_return"), ".3f")


def pomdps():
    yield "file", "best known", "discounted return", "worst share"
    best = {"1d": 1.260, "4x3": 1.890, "4x4": 3.732, "cheese": 3.485, "loadunload": 4.563}
    for name, value in best.items():
        runs = train_all(
            str(public("POMDPS") / f"{name}.pomdp"), seeds=SEEDS[:3], max_steps=300_000
        )
        returns = scores(runs, 5000, key="discounted_return")
        yield name, f"{value:.3f}", span(returns, ".3f"), f"{min(returns) / value:.1%}"
