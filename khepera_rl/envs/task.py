"""Any built-in task as an environment. Its settings are keyword arguments."""

from typing import Any

import numpy as np
from gymnasium import spaces

from khepera_rl.envs.base import EpisodicEnv
from khepera_rl.tasks import TASKS


class TaskEnv(EpisodicEnv):
    def __init__(self, name: str, render_mode: str | None = None, **settings: Any) -> None:
        super().__init__(render_mode)
        self._task, self.task_spec = TASKS[name].parse(settings).create()
        self.observation_space = spaces.Box(0, 1, (self.task_spec.inputs,), np.float32)
        self.action_space = spaces.Discrete(self.task_spec.actions)

    def _begin(self, seed: int) -> None:
        self._task.reset(seed)

    def _advance(self, action: Any) -> tuple[float, int]:
        return self._task.step(self._choice(action))

    def _observe(self) -> np.ndarray:
        return self._task.observation.copy()

    def _outcome(self) -> tuple[float, int]:
        return self._task.outcome()
