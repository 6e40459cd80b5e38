from pathlib import Path

import click

from khepera_rl.cli import common


@click.command()
@click.argument("bag")
@common.as_json
def repair(bag: str, as_json: bool) -> None:
    """Make a bag that was cut short readable by other tools."""
    from khepera_rl.bags.repair import repair

    common.show(repair(Path(bag)), as_json)
