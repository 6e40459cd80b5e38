from pathlib import Path

import click

from khepera_rl.cli import common
from khepera_rl.errors import InputError


@click.command()
@click.argument("task", required=False)
@common.learner
@common.max_steps
@click.option("--keep-going", is_flag=True, default=None, help="Go on after the task is solved.")
@click.option("--resume", metavar="RUN", help="Go on with a run, in its own folder.")
@common.backend
@common.robot
@common.out
@common.settings
def train(
    task: str | None,
    learner: str | None,
    max_steps: int | None,
    keep_going: bool | None,
    resume: str | None,
    backend: str | None,
    robot: str | None,
    out: str | None,
    seed: int | None,
    config: str | None,
    assignments: tuple[str, ...],
    as_json: bool,
) -> int:
    """Learn a task without ROS, on the compiled path.

    TASK is a world, a world file, a built-in task or gym:ID. Ctrl-C saves.
    """
    from khepera_rl.experiments.config import Config, given, user_layers
    from khepera_rl.experiments.training import Training, resumed_config
    from khepera_rl.progress import Progress

    if resume and out:
        raise InputError("--resume works in place, so it takes no --out")
    chosen = given(
        task=task,
        learner=learner,
        robot=robot,
        seed=seed,
        robot__backend=backend,
        training__max_steps=max_steps,
        training__keep_going=keep_going,
    )
    layers = [*user_layers(config, assignments), chosen]
    settings = resumed_config(Path(resume), *layers) if resume else Config.resolve(*layers)
    with Progress(settings.task.name) as progress:
        training = Training(settings, progress=progress)
        run = training.resume(Path(resume)) if resume else training.start(out)
    common.show(run.summary | {"run": str(run.path)}, as_json)
    return int(run.solved is False or (run.interrupted and not run.solved))
