"""Whether a world's task can be done, and whether it needs memory."""

from typing import Any

from khepera_rl.compiled.random import derive
from khepera_rl.experiments.concepts import learn_concepts
from khepera_rl.experiments.config import Config
from khepera_rl.experiments.memoryless import best_memoryless
from khepera_rl.interfaces import BEHAVIORS
from khepera_rl.maps.grid import Grid
from khepera_rl.sim.simulation import tick_limit, ticks_to_cross
from khepera_rl.tasks.khepera import KheperaTask

_ENOUGH = 0.9
"""A world needs no memory if a memoryless policy succeeds this often."""


def check_world(config: Config) -> dict[str, Any]:
    world = config.world
    problems = _problems(config)
    report: dict[str, Any] = {
        "world": world.name,
        "problems": problems,
        "concepts": None,
        "memoryless_success": None,
        "memoryless_policy": None,
        "needs_memory": None,
    }
    if problems:
        return report
    codebook = learn_concepts(config)
    concepts = int(codebook.progress.concepts)
    task = KheperaTask.create(world, config.robot, config.events, codebook)
    table, success = best_memoryless(task, concepts, derive(config.seed, 0))
    return report | {
        "concepts": concepts,
        "memoryless_success": success,
        "memoryless_policy": [BEHAVIORS[behavior] for behavior in table],
        "needs_memory": success < _ENOUGH,
    }


def _problems(config: Config) -> list[str]:
    world, grid = config.world, Grid.parse(config.world.map)
    if missed := grid.unreachable_goals():
        return [f"no way leads from the start to goal {goal}" for goal in missed]
    problems = []
    unsigned = [goal for goal in grid.goal_names() if not (world.lamps and grid.find(goal.lower()))]
    if len(unsigned) > 1:
        problems.append(f"no lamp tells goals {' and '.join(unsigned)} apart")
    longest = max(steps for found in grid.routes() for steps in found.values())
    if tick_limit(world, config.robot) < ticks_to_cross(longest - 1, world, config.robot):
        problems.append("the time limit is too short to reach every goal")
    return problems
