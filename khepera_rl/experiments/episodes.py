"""The one loop in which any agent plays any task, compiled if both are."""

from typing import NamedTuple

import numpy as np

from khepera_rl.compiled.jit import fused, inline
from khepera_rl.compiled.random import derive
from khepera_rl.interfaces import RUNNING, Agent, Task

EPISODE = np.dtype(
    [("steps", int), ("ticks", int), ("reward", float), ("discounted", float), ("success", float)]
)
"""What is kept of an episode. `reward` is its return."""

UNLIMITED = 2**62
_AGENT = 0


class Batch(NamedTuple):
    """Play until either count is reached. An episode that has begun is finished."""

    episodes: int = UNLIMITED
    steps: int = UNLIMITED


@inline
def episode_seeds(seed: int, episode: int) -> tuple[int, int]:
    """The seeds of the task and of the agent in a run's numbered episode."""
    task_seed = derive(seed, episode)
    return task_seed, derive(task_seed, _AGENT)


def play(
    task: Task, agent: Agent, seed: int, first: int, batch: Batch, discount: float = 1.0
) -> np.ndarray:
    """Play a run's episodes from number `first` on, and return an EPISODE for each."""
    log = np.empty(min(batch), EPISODE)
    return log[: _play(task, agent, seed, first, batch.steps, discount, log)]


@fused
def _play(
    task: Task, agent: Agent, seed: int, first: int, steps: int, discount: float, log: np.ndarray
) -> int:
    played = 0
    while played < len(log) and steps > 0:
        task_seed, agent_seed = episode_seeds(seed, first + played)
        task.reset(task_seed)
        agent.begin(agent_seed, task.observation)
        length, total, discounted, weight, ending = 0, 0.0, 0.0, 1.0, RUNNING
        while ending == RUNNING:
            action = agent.act()
            reward, ending = task.step(action)
            agent.observe(action, reward, task.observation, ending)
            length += 1
            total += reward
            discounted += weight * reward
            weight *= discount
        row = log[played]
        row["steps"], row["reward"], row["discounted"] = length, total, discounted
        row["success"], row["ticks"] = task.outcome()
        played += 1
        steps -= length
    return played
