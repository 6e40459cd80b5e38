from pathlib import Path

import click

from khepera_rl.cli import common
from khepera_rl.errors import KheperaError


@click.command()
@click.argument("file")
@common.workers
@common.scheduler
@click.option("--out", metavar="PATH", help="The sweep's folder; by default runs/sweep-NAME.")
@common.settings
def sweep(
    file: str,
    workers: int | None,
    scheduler: str | None,
    out: str | None,
    layers: common.Layers,
    as_json: bool,
) -> None:
    """Train on many seeds and a grid of settings. Started again, it does only what is missing."""
    from khepera_rl.progress import Progress
    from khepera_rl.sweeps.plan import read_plan
    from khepera_rl.sweeps.sweeping import run_sweep
    from khepera_rl.sweeps.tables import readable

    plan = read_plan(Path(file), *layers)
    with Progress(plan.name) as progress, common.results_only():
        result = run_sweep(plan, out, workers, scheduler, progress)
    interrupted, cause = result.pop("interrupted"), result["first_cause"]
    if not as_json:
        common.show_table(readable(result.pop("table")))
        del result["first_cause"]
    common.show(result, as_json)
    if interrupted:
        raise KheperaError("interrupted; the same command goes on")
    if result["failed"]:
        raise KheperaError(
            f"{result['failed']:,} failed, and runs.csv says why. The first: {cause}"
        )
