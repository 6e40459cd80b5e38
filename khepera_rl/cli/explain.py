import click

from khepera_rl.cli import common


@click.command()
@click.argument("run")
@click.option("--episodes", type=int, default=200, metavar="N", help="To score it on; 200.")
@common.task
@common.backend
@click.option("--out", metavar="FOLDER", help="For its files; by default the run.")
@common.settings
def explain(
    run: str,
    episodes: int,
    task: str | None,
    backend: str | None,
    out: str | None,
    layers: common.Layers,
    as_json: bool,
) -> None:
    """Extract a policy's state machine, draw it, and let it drive alone.

    Its machine.npz can be given wherever a controller can.
    """
    from khepera_rl import api
    from khepera_rl.experiments.config import given, merge

    settings = merge(*layers, given(task=task, robot__backend=backend))
    with common.results_only():
        result = api.explain(run, episodes=episodes, out=out, settings=settings)
    common.show(result, as_json)
