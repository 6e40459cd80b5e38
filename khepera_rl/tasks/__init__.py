"""What is learned. Besides these built-in tasks there are worlds, and `gym:ID`."""

from khepera_rl.tasks.base import TaskSettings
from khepera_rl.tasks.grid_tmaze import GridTMazeSettings, NoisyTMazeSettings

TASKS: dict[str, type[TaskSettings]] = {
    "grid-tmaze": GridTMazeSettings,
    "noisy-tmaze": NoisyTMazeSettings,
}
