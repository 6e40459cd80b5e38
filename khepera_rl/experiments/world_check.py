"""Whether a world's task can be done, and whether it needs memory."""

from typing import Any

from khepera_rl.compiled.random import derive
from khepera_rl.experiments.concepts import learn_concepts
from khepera_rl.experiments.config import Config
from khepera_rl.experiments.memoryless import best_memoryless
from khepera_rl.interfaces import BEHAVIORS
from khepera_rl.maps.grid import Grid
from khepera_rl.tasks.khepera import KheperaTask

_ENOUGH = 0.9
"""A world needs no memory if a memoryless policy succeeds this often."""


def check_world(config: Config) -> dict[str, Any]:
    world = config.world
    missed = Grid.parse(world.map).unreachable_goals()
    report: dict[str, Any] = {
        "world": world.name,
        "problems": [f"no way leads from the start to goal {goal}" for goal in missed],
        "concepts": None,
        "memoryless_success": None,
        "memoryless_policy": None,
        "needs_memory": None,
    }
    if missed:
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
