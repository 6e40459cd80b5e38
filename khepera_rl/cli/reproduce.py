from pathlib import Path

import click

from khepera_rl.cli import common


@click.command()
@click.argument("name", required=False)
@click.option("--quick", is_flag=True, help="Two seeds and fewer steps: under a minute each.")
@common.workers
@common.scheduler
@click.option("--out", metavar="PATH", help="For its sweeps and pictures; by default under runs/.")
@common.settings
def reproduce(
    name: str | None,
    quick: bool,
    workers: int | None,
    scheduler: str | None,
    out: str | None,
    layers: common.Layers,
    as_json: bool,
) -> None:
    """Run a published experiment, and print ours beside its figures.

    Without NAME it lists them, and `all` runs every one. Started again, it does what is missing.
    """
    from khepera_rl.experiments.config import merge
    from khepera_rl.reproduce import reproducing
    from khepera_rl.reproduce.study import Study

    if name is None:
        common.show(
            {key: " ".join(about.split()) for key, about in reproducing.catalogue().items()},
            as_json,
        )
        return
    folder = Path(out or f"runs/reproduce{'-quick' * quick}")
    study = Study(folder, quick, merge(*layers), workers, scheduler)
    done = {}
    for found in reproducing.reproduce(reproducing.chosen(name), study):
        done[found["name"]] = found
        if not as_json:
            click.echo(f"## {found['name']}\n\n{found['about']}\n")
            common.show_table(found["table"])
            click.echo(f"{found['picture']}, {found['seconds']:,.0f} s\n")
    if as_json:
        common.show(done if name == "all" else found, as_json)
