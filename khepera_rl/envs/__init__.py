"""The tasks as Gymnasium environments."""

import gymnasium

_TITLES = {
    "grid-tmaze": "GridTMaze",
    "noisy-tmaze": "NoisyTMaze",
    "anbn": "Anbn",
    "cheese": "Cheese",
    "office": "Office",
    "pole": "Pole",
    "pole-hidden": "PoleHidden",
    "pole-modes": "PoleModes",
    "parity": "Parity",
    "aliased-maze": "AliasedMaze",
}


def register() -> None:
    gymnasium.register("khepera_rl/Khepera-v0", f"{__name__}.khepera:KheperaEnv")
    gymnasium.register("khepera_rl/Task-v0", f"{__name__}.task:TaskEnv")
    for name, title in _TITLES.items():
        gymnasium.register(
            f"khepera_rl/{title}-v0", f"{__name__}.task:TaskEnv", kwargs={"name": name}
        )
