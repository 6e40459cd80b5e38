"""The tasks as Gymnasium environments."""

import gymnasium


def register() -> None:
    gymnasium.register("khepera_rl/Khepera-v0", f"{__name__}.khepera:KheperaEnv")
    for title, name in ("GridTMaze", "grid-tmaze"), ("NoisyTMaze", "noisy-tmaze"):
        gymnasium.register(
            f"khepera_rl/{title}-v0", f"{__name__}.task:TaskEnv", kwargs={"name": name}
        )
