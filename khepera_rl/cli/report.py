import click

from khepera_rl.cli import common


@click.command()
@click.argument("run")
@click.option("--gif", metavar="FILE", help="Also save the episodes as a GIF.")
@click.option("--out", metavar="FILE", help="The page; by default report.html in the run.")
@common.task
@common.settings
def report(
    run: str,
    gif: str | None,
    out: str | None,
    task: str | None,
    layers: common.Layers,
    as_json: bool,
) -> None:
    """Write one HTML page on a run or a sweep.

    A run's has its curves, concepts and memory, and episodes to step through.
    """
    from khepera_rl import api
    from khepera_rl.experiments.config import given, merge

    with common.results_only():
        page = api.report(run, out=out, gif=gif, settings=merge(*layers, given(task=task)))
    common.show({"report": str(page), "gif": gif}, as_json)
