import gc

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

import khepera_rl
from khepera_rl.tasks.gym import GymSettings


class Cue(gymnasium.Env):
    """Repeat at the end what was shown at the start, in awkward spaces and small rewards."""

    observation_space = spaces.Dict(
        cue=spaces.Discrete(3, start=-1),
        more=spaces.Tuple([spaces.Box(0, 900, (1, 2)), spaces.MultiDiscrete([2, 3])]),
    )
    action_space = spaces.Discrete(2, start=5)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cue, self.time = self.np_random.choice([-1, 1]), 0
        return self.shown(self.cue), {}

    def step(self, action):
        assert action in self.action_space
        self.time += 1
        right = self.time == 4 and (action == 5) == (self.cue < 0)
        return self.shown(0), 0.001 * right, self.time == 4, False, {"is_success": right}

    def shown(self, cue):
        return {"cue": cue, "more": (np.array([[900, 200 * self.time]], np.float32), [1, 2])}


class Lingering(gymnasium.Env):
    """Action 0 pays 1, and action 1 pays 3 and terminates. Staying is better, unless the end of
    the episode after one step is a termination too."""

    observation_space, action_space = spaces.Discrete(1), spaces.Discrete(2)

    def __init__(self, truncates):
        self.truncates = truncates

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, 1 + 2 * action, action == 1 or not self.truncates, self.truncates, {}


def test_an_environment_object_is_learned_and_its_policy_loaded():
    run = khepera_rl.train(Cue(), max_steps=1500, out="cue")
    assert run.solved is None
    assert run.steps == 1500
    env, policy = Cue(), khepera_rl.load("cue")
    for seed in range(10):
        (observation, _), over = env.reset(seed=seed), False
        policy.reset()
        while not over:
            observation, reward, over, _, _ = env.step(policy.act(observation))
        assert reward > 0
    assert khepera_rl.evaluate("cue", Cue(), episodes=20)["success_rate"] == 1
    with pytest.raises(khepera_rl.InputError, match="Python object"):
        khepera_rl.evaluate("cue")
    with pytest.raises(khepera_rl.InputError, match="does not fit"):
        policy.act(3)


@pytest.mark.parametrize("learner", ["online", "replay"])
@pytest.mark.parametrize(("truncates", "stays"), [(True, True), (False, False)])
def test_truncation_is_not_termination(learner, truncates, stays):
    run = khepera_rl.train(Lingering(truncates), learner, max_steps=2000, out="run")
    last = np.loadtxt(run.path / "episodes.csv", delimiter=",", skiprows=1, usecols=4)[-100:]
    assert (np.median(last) == 1) == stays


def test_a_registered_environment_is_solved_by_its_threshold(cli):
    result = cli("train", "gym:FrozenLake-v1", "--set", "task.options.is_slippery=false", "--json")
    assert result.json["solved"]
    assert cli("evaluate", result.json["run"], "--json").json["mean_return"] == 1


def test_a_reward_that_is_no_number_is_refused():
    env = gymnasium.wrappers.TransformReward(Cue(), lambda _: float("nan"))
    with pytest.raises(khepera_rl.InputError, match="reward of nan"):
        khepera_rl.train(env)


def test_the_bounds_are_those_of_the_wrapped_observation():
    env = gymnasium.wrappers.FrameStackObservation(gymnasium.make("khepera_rl/Pole-v0"), 2)
    _, spec = GymSettings(name="gym:<stacked>").wrap(env)
    assert (spec.inputs, len(spec.bounds), spec.cuts) == (8, 8, ())


def test_only_an_environment_that_we_made_is_closed(monkeypatch):
    closed = []
    monkeypatch.setattr(Cue, "close", lambda env: closed.append(env))
    monkeypatch.setitem(
        gymnasium.registry, "Cue-v0", EnvSpec("Cue-v0", Cue, disable_env_checker=True)
    )
    khepera_rl.train(Cue(), max_steps=1)
    khepera_rl.train("gym:Cue-v0", max_steps=1)
    gc.collect()
    assert [env.spec.id for env in closed] == ["Cue-v0"]
