import numpy as np
import pytest
from support import Interpreted, arrays, assert_same

import khepera_rl
from khepera_rl.compiled.state import snapshot
from khepera_rl.experiments.episodes import Batch, play
from khepera_rl.learners import LEARNERS
from khepera_rl.tasks.grid_tmaze import NoisyTMazeSettings

pytestmark = pytest.mark.parametrize("learner", LEARNERS)


def test_compiled_equals_interpreted(learner):
    task, spec = NoisyTMazeSettings(length=4).create()
    fast, plain = (LEARNERS[learner]().create(spec, 0) for _ in range(2))
    untrained = snapshot(fast, "it")
    logs = [play(task, agent, 0, 0, Batch(60)) for agent in (fast, Interpreted(plain))]
    np.testing.assert_array_equal(*logs)
    assert_same(snapshot(fast, "it"), snapshot(plain, "it"))
    with pytest.raises(AssertionError):
        assert_same(snapshot(fast, "it"), untrained)


@pytest.mark.parametrize("task", ["tmaze", "noisy-tmaze"])
def test_a_resumed_run_equals_one_never_stopped(learner, task):
    whole = khepera_rl.train(task, learner, max_steps=1500, keep_going=True, out="whole")
    khepera_rl.train(task, learner, max_steps=30, keep_going=True, out="parts")
    khepera_rl.resume("parts", max_steps=700)
    parts = khepera_rl.resume("parts", max_steps=1500)
    assert parts.summary | {"seconds": 0} == whole.summary | {"seconds": 0}
    for name in "checkpoint.npz", "controller.npz":
        assert_same(arrays(whole.path / name), arrays(parts.path / name))
    assert (whole.path / "episodes.csv").read_text() == (parts.path / "episodes.csv").read_text()


def test_another_seed_is_another_run(learner):
    runs = [khepera_rl.train("tmaze", learner, seed=seed, max_steps=200) for seed in (0, 1)]
    assert runs[0].ticks != runs[1].ticks


@pytest.mark.parametrize("seed", range(3))
def test_it_solves_the_tmaze_by_the_lamps(learner, seed):
    run = khepera_rl.train("tmaze", learner, seed=seed, max_steps=19_082)
    assert run.solved

    def success(episodes, settings):
        return khepera_rl.evaluate(run, episodes=episodes, settings=settings)["success_rate"]

    assert success(20, {"robot.backend": "bullet"}) >= 0.95
    assert success(1000, {"task.lamps": False}) < 0.56
