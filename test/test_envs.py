import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from support import BACKENDS

import khepera_rl

KHEPERA = "khepera_rl/Khepera-v0"
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("level", ["events", "ticks", "sensors"])
def test_the_khepera_passes_gymnasiums_checks(level, backend):
    check_env(gymnasium.make(KHEPERA, world="tmaze", level=level, backend=backend).unwrapped)


@pytest.mark.parametrize("name", ["GridTMaze", "NoisyTMaze"])
def test_the_other_tasks_pass_gymnasiums_checks(name):
    check_env(gymnasium.make(f"khepera_rl/{name}-v0", length=7).unwrapped)


@pytest.mark.parametrize("name", ["cheese", "xor"])
def test_any_task_is_an_environment_by_its_name(name):
    check_env(gymnasium.make("khepera_rl/Task-v0", name=name).unwrapped)


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_loaded_policy_drives_the_environment_of_its_codebook(trained, backend):
    env, policy = (
        gymnasium.make(KHEPERA, controller=trained, backend=backend),
        khepera_rl.load(trained),
    )
    for seed in range(5):
        (observation, info), over = env.reset(seed=seed), False
        policy.reset()
        while not over:
            observation, reward, terminated, truncated, info = env.step(policy.act(observation))
            over = terminated or truncated
        assert (reward, terminated, info["is_success"]) == (4, True, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        (KHEPERA, {"level": "ticks", "backend": "bullet"}),
        ("khepera_rl/NoisyTMaze-v0", {"length": 7}),
    ],
)
def test_a_pickle_or_a_copy_is_the_same_environment(name, options):
    def course(env):
        return env.reset(seed=3), env.step(1), env.step(1), env.unwrapped.render()

    expected = course(env := gymnasium.make(name, **options))
    for other in pickle.loads(pickle.dumps(env)), copy.deepcopy(env):
        assert data_equivalence(course(other), expected)


def test_the_backend_may_be_among_the_settings():
    def sensors(**options):
        env = gymnasium.make(KHEPERA, level="ticks", **options)
        env.reset(seed=0)
        return [env.step(0)[0].tolist() for _ in range(5)]

    assert sensors(settings={"robot.backend": "bullet"}) == sensors(backend="bullet") != sensors()


def test_our_own_environment_can_be_learned_and_states_its_criterion():
    assert khepera_rl.train(gymnasium.make(KHEPERA), max_steps=2000).solved


def test_wheel_speeds_turn_the_robot_the_right_way():
    env = gymnasium.make(KHEPERA, level="sensors")
    env.reset(seed=0)
    for _ in range(10):
        sensors, *_ = env.step(np.array([0.4, 0.6], np.float32))
    assert sensors[1] > sensors[4] + 0.5


@pytest.mark.parametrize(
    ("level", "action"),
    [
        ("events", 3),
        ("ticks", -1),
        ("ticks", None),
        ("ticks", np.array([1, 1])),
        ("sensors", [0.0]),
        ("sensors", [np.nan, 0]),
    ],
)
def test_a_bad_action_is_refused(level, action):
    env = gymnasium.make(KHEPERA, level=level).unwrapped
    env.reset()
    with pytest.raises(khepera_rl.InputError, match="the action is"):
        env.step(action)


def test_the_level_may_be_among_the_settings():
    env = gymnasium.make("khepera_rl/Khepera-v0", settings={"task.level": "ticks"})
    assert env.observation_space.shape == (10,)
