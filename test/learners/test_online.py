import numpy as np
import pytest

from khepera_rl.compiled.random import Random
from khepera_rl.interfaces import RUNNING, TERMINATED, TRUNCATED, Encoding, TaskSpec
from khepera_rl.learners.online.learner import OnlineSettings

INPUTS, ACTIONS = 4, 3
SPEC = TaskSpec(Encoding("values", INPUTS), ACTIONS, 100, None)
STREAM = np.random.default_rng(0).random((7, INPUTS), np.float32)


def sigmoid(net):
    return 1 / (1 + np.exp(-net))


def by_the_equations(network, weights, stream, frozen=None):
    """Values after a stream. With `frozen`, the recurrent sources are taken from an earlier pass,
    which is what LSTM's truncation assumes."""
    gates_in, hidden_in, output_in = weights
    cells, units = network.cells, network.units
    state, recurrent, sources = np.zeros(cells), np.zeros(len(gates_in) - INPUTS - 1), []
    for step, observation in enumerate(stream):
        sources.append(frozen[step] if frozen else recurrent)
        nets = (np.r_[observation, 1, sources[-1]] @ gates_in).reshape(4, -1)[:, :cells]
        admit, keep, show = sigmoid(nets[1:])
        state = keep * state + admit * (4 * sigmoid(nets[0]) - 2)
        squashed = 2 * sigmoid(state) - 1
        hidden = sigmoid(np.r_[observation, 1, show * squashed] @ hidden_in)[:units]
        recurrent = np.r_[show * squashed, admit, keep, show, hidden, squashed][: len(recurrent)]
    from_cells = output_in[:, hidden_in.shape[1] :][:, :cells] @ (show * squashed)
    return output_in[:, :units] @ hidden + from_cells + output_in[:, -8], sources


def gradient_after(learner, stream, action):
    network, traces = learner.policy, learner.scratch.traces
    learner.begin(0, stream[0])
    for observation in stream[1:]:
        traces.add(network, action, 0.0)
        network.observe(action, 0.0, observation, RUNNING)
    traces.add(network, action, 0.0)
    return traces.eligibility


@pytest.mark.parametrize(("cells", "peepholes"), [(3, False), (3, True), (9, True)])
@pytest.mark.parametrize("recurrent", [False, True])
def test_gradients_agree_with_finite_differences(cells, peepholes, recurrent):
    """Without recurrent weights the truncation is exact. With them it holds their sources fixed."""
    learner = OnlineSettings(cells=cells, peepholes=peepholes, weight_range=1).create(SPEC, 0)
    network, action = learner.policy, 1
    network.weights.gates[INPUTS + 1 :] *= recurrent
    gradient = gradient_after(learner, STREAM, action)
    weights = [array.astype(float) for array in network.weights]
    values, sources = by_the_equations(network, weights, STREAM)
    np.testing.assert_allclose(network.scratch.values, values, atol=1e-3)

    generator, frozen = np.random.default_rng(1), sources if recurrent else None
    present = [np.ones_like(weights[0]), np.ones_like(weights[1]), learner.scratch.traces.connected]
    for array, slopes, real in zip(weights, gradient, present, strict=True):
        assert abs(slopes).max() > 0.01
        for index in generator.permutation(np.flatnonzero(real))[:250]:
            ends = []
            for shift in 1e-5, -2e-5:
                array.flat[index] += shift
                ends.append(by_the_equations(network, weights, STREAM, frozen)[0][action])
            array.flat[index] += 1e-5
            assert slopes.flat[index] == pytest.approx((ends[0] - ends[1]) / 2e-5, abs=2e-4)


@pytest.mark.parametrize("ending", [TERMINATED, TRUNCATED])
def test_an_update_is_equation_5_4_along_the_gradient(ending):
    learner, twin = (OnlineSettings().create(SPEC, 0) for _ in range(2))
    gradient = gradient_after(twin, STREAM[:1], 2)
    values = twin.policy.scratch.values.copy()
    twin.policy.observe(2, 0.0, STREAM[1], RUNNING)
    future = 0.98 * twin.policy.scratch.values.max() if ending == TRUNCATED else 0
    error = values.max() + (4 + future - values.max()) / 0.2 - values[2]

    learner.begin(0, STREAM[0])
    learner.observe(2, 4.0, STREAM[1], ending)
    for new, old, slopes in zip(learner.policy.weights, twin.policy.weights, gradient, strict=True):
        np.testing.assert_allclose(new, old + 0.01 * error * slopes, atol=1e-6)


@pytest.mark.parametrize("greedy", [True, False])
def test_an_exploring_action_cuts_the_traces(greedy):
    learner = OnlineSettings().create(SPEC, 0)
    learner.begin(0, STREAM[0])
    learner.observe(0, 0.0, STREAM[1], RUNNING)
    values = learner.policy.scratch.values
    action = int(values.argmax() if greedy else values.argmin())
    learner.observe(action, 0.0, STREAM[2], RUNNING)
    bias_traces = learner.scratch.traces.eligibility.output[:, -8]
    assert bias_traces.sum() == pytest.approx(1 + 0.98 * 0.8 * greedy)


def test_exploration_is_boltzmanns_and_follows_uncertainty():
    explorer, random = OnlineSettings().create(SPEC, 0).explorer, Random.create()
    sure, unsure = np.eye(INPUTS, dtype=np.float32)[:2]
    for _ in range(30_000):
        for observation, error in (sure, 0.0), (unsure, -5.0):
            explorer.see(observation)
            explorer.learn(error, observation, True)

    def shares(observation):
        explorer.see(observation)
        values = np.array([0, 0.5, 0], np.float32)
        return np.bincount([explorer.choose(values, random) for _ in range(5000)]) / 5000

    np.testing.assert_allclose(shares(sure), [0.025, 0.95, 0.025], atol=0.01)
    np.testing.assert_allclose(shares(unsure), np.array([1, np.e, 1]) / (2 + np.e), atol=0.025)
