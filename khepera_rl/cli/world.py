import click

from khepera_rl.cli import common


@click.group(no_args_is_help=False)
def world() -> None:
    """Work with world files."""


@world.command()
@click.argument("world")
@common.robot
@common.settings
def check(
    world: str,
    robot: str | None,
    seed: int | None,
    config: str | None,
    assignments: tuple[str, ...],
    as_json: bool,
) -> int:
    """Validate a world, and search for its best policy without memory."""
    from khepera_rl.experiments.config import Config, given, user_layers
    from khepera_rl.experiments.world_check import check_world

    chosen = given(task=world, robot=robot, seed=seed)
    result = check_world(Config.resolve(*user_layers(config, assignments), chosen))
    common.show(result, as_json)
    return int(bool(result["problems"]))
