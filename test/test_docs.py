import re
from pathlib import Path

from khepera_rl.experiments.config import Config

DOCS = Path(__file__).parents[1] / "docs"


def examples(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    assert found
    return found


def test_the_python_examples_run():
    exec("\n".join(examples("python.md", "python")), {})


def test_the_training_commands_run(cli):
    for line in examples("training.md", "sh")[0].splitlines():
        assert cli(*line.partition("#")[0].split()[1:]).status == 0, line


def test_the_example_files_are_read(cli):
    Path("world.yaml").write_text(examples("worlds.md", "yaml")[0])
    assert Config.resolve({"task": "world.yaml"}).world.time_limit == 60
    Path("config.yaml").write_text(examples("training.md", "yaml")[0])
    assert cli("train", "--config", "config.yaml", "--max-steps", 1, "--json").json["seed"] == 3
