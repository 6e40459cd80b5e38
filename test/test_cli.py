import subprocess
import sys
from pathlib import Path

import pytest

import khepera_rl


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train", "no task"),
        ("train tmaz", "did you mean tmaze"),
        ("train absent.yaml", "cannot read absent.yaml"),
        ("train tmaze --learner onlin", "did you mean online"),
        ("train tmaze --robot r2d2", "unknown robot"),
        ("train tmaze --set learner.rat=1", "unknown setting learner.rat; did you mean rate"),
        ("train tmaze --set lerner.rate=1", "did you mean learner"),
        ("train tmaze --set learner.rate=-1", "learner.rate is -1"),
        ("train tmaze --set events.delta=.nan", "events.delta"),
        ("train tmaze --set events=3", "group of settings"),
        ("train tmaze --set rate", "section.key=value"),
        ("train tmaze --set task.cell=0.05", "0.055 m wide"),
        ("train tmaze --set task.map=A#S.B", "goal A"),
        ("train tmaze --seed -1", "seed is -1"),
        ("train tmaze --seed x", "--seed"),
        ("train tmaze --max-steps 0", "max_steps"),
        ("train tmaze --fast", "--fast"),
        ("train grid-tmaze --backend bullet", "not a world"),
        ("train gym:Nothing-v0", "Nothing"),
        ("train gym:Pendulum-v1", "Discrete"),
        ("train --resume nowhere", "not a run"),
        ("train --resume {run} --seed 9", "seed cannot change"),
        ("train tmaze --out {run}", "already exists"),
        ("evaluate nowhere", "cannot read nowhere"),
        ("evaluate {run} --episodes 0", "episodes"),
        ("evaluate {run} --task grid-tmaze", "not a world"),
        ("evaluate {run} --set learner.cells=8", "learner.cells"),
        ("run grid-tmaze", "not a world"),
        ("run tmaze --speed -1", "speed"),
        ("run tmaze --learn --random", "exclude"),
        ("run tmaze --namespace 1/x", "namespace"),
        ("run tmaze --controller nowhere", "nowhere"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(cli, trained, arguments, cause):
    result = cli(*arguments.format(run=trained).split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert not list(Path().iterdir())


def test_an_unsolved_run_exits_1_and_no_run_is_overwritten(cli):
    first, second = (cli("train", "tmaze", "--max-steps", 10, "--json") for _ in range(2))
    assert (first.status, first.json["solved"]) == (1, False)
    assert (first.json["run"], second.json["run"]) == ("runs/tmaze-1", "runs/tmaze-2")


def test_settings_come_from_the_file_then_set_then_options(cli):
    Path("mine.yaml").write_text("seed: 3\ntask: {length: 4}\nlearner: {rate: 0.02}\n")
    cli(
        "train",
        "grid-tmaze",
        "--config",
        "mine.yaml",
        "--set",
        "task.length=2",
        "--set",
        "seed=4",
        "--seed",
        5,
        "--max-steps",
        1,
        "--out",
        "run",
    )
    written = Path("run/config.yaml").read_text()
    assert all(line in written for line in ("seed: 5", "length: 2", "rate: 0.02"))


def test_naming_another_task_drops_only_the_settings_that_came_with_the_old_one(cli):
    Path("old.yaml").write_text("task: {name: noisy-tmaze, length: 4, goal_reward: 9}\n")
    cli("train", "grid-tmaze", "--config=old.yaml", "--set=task.length=2", "--max-steps=1")
    task = khepera_rl.load(run := "runs/grid-tmaze-1").config.task
    assert (task.name, task.length, task.goal_reward) == ("grid-tmaze", 2, 4)
    cut_short = cli("evaluate", run, "--task=noisy-tmaze", "--set=task.step_limit=1", "--json")
    assert cut_short.json["median_steps"] == 1


def test_evaluate_takes_another_backend_task_or_darkness(cli, trained):
    def score(*options):
        return cli("evaluate", trained, "--json", *options).json

    assert score("--backend", "bullet", "--episodes", 10)["success_rate"] == 1
    assert 0.35 < score("--lamps-off")["success_rate"] < 0.65
    assert (
        score("--task", "complex-maze")["ticks"] > score()["ticks"] != score("--seed", 1)["ticks"]
    )


def test_list_explains_every_setting(cli):
    catalogue = cli("list", "--json").json
    assert {"tmaze", "complex-maze"} <= catalogue["worlds"].keys()
    entries = [entry for group in catalogue.values() for entry in group.values()]
    assert all(part["about"] for entry in entries for part in (entry, *entry["settings"].values()))
    assert "learner.kappa=0.2" in cli("list").out


def test_without_rclpy_training_works_and_run_says_what_to_install():
    def without_rclpy(*arguments):
        code = "import sys; sys.modules['rclpy'] = None; from khepera_rl.cli import main; main()"
        return subprocess.run(
            [sys.executable, "-c", code, *arguments], capture_output=True, text=True
        )

    assert without_rclpy("train", "tmaze").returncode == 0
    refused = without_rclpy("run", "tmaze")
    assert refused.returncode == 2
    assert "[ros]" in refused.stderr
