"""The search for a world's best policy without memory: a fixed behavior for each concept."""

import itertools
from typing import NamedTuple

import numpy as np

from khepera_rl.compiled.jit import Scalars, compiled, scalars
from khepera_rl.experiments.episodes import Batch, play
from khepera_rl.interfaces import BEHAVIORS, Task

_CANDIDATES = 3**8
"""Up to this many policies are all tried. Past it, a sample is, and its best are then varied."""
_FIRST_EPISODES, _FINAL_EPISODES = 2, 2000
_FINALISTS = 3


@compiled
class Lookup(NamedTuple):
    table: np.ndarray
    scratch: Scalars

    def begin(self, seed: int, observation: np.ndarray) -> None:
        self.observe(0, 0.0, observation, 0)

    def act(self) -> int:
        return self.table[self.scratch.concept]

    def observe(self, action: int, reward: float, observation: np.ndarray, ending: int) -> None:
        now = self.scratch
        for concept in range(len(self.table)):
            if observation[concept]:
                now.concept = concept


def best_memoryless(task: Task, concepts: int, seed: int) -> tuple[list[int], float]:
    """The best table found, and its success on episodes that played no part in choosing it."""
    agent, generator = (
        Lookup(np.zeros(concepts, int), scalars(concept=0)),
        np.random.default_rng(seed),
    )
    played = 0

    def success(table: np.ndarray, episodes: int) -> float:
        agent.table[:] = table
        return float(play(task, agent, seed, played, Batch(episodes))["success"].mean())

    def race(tables: np.ndarray) -> np.ndarray:
        """Successive halving: the better half goes on, to more episodes that all share."""
        nonlocal played
        wins, episodes = np.zeros(len(tables)), float(_FIRST_EPISODES)
        while len(tables) > _FINALISTS:
            wins += [success(table, int(episodes)) * int(episodes) for table in tables]
            played += int(episodes)
            kept = np.argsort(-wins, kind="stable")[: max(len(tables) // 2, _FINALISTS)]
            tables, wins, episodes = tables[kept], wins[kept], episodes * 1.5
        return tables

    choices = len(BEHAVIORS)
    if choices**concepts <= _CANDIDATES:
        tables = np.array(list(itertools.product(range(choices), repeat=concepts)))
        leaders = race(generator.permutation(tables))
    else:
        leaders = race(generator.integers(choices, size=(_CANDIDATES, concepts)))
        for _ in range(3):
            tables = np.repeat(leaders, 100, axis=0)
            changed = generator.random(tables.shape) < 2 / concepts
            tables[changed] = generator.integers(choices, size=changed.sum())
            leaders = race(np.concatenate([leaders, tables]))
    return leaders[0].tolist(), success(leaders[0], _FINAL_EPISODES)
