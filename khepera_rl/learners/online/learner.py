"""Advantage(λ) learning (thesis 5.3) on the LSTM, with directed exploration.

E = V(s) + (r + γ V(s') - V(s)) / κ - A(s, a),   V(s) = max A(s, .)      (5.4)
"""

from typing import ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from khepera_rl.compiled.jit import compiled
from khepera_rl.compiled.random import Random
from khepera_rl.interfaces import TERMINATED, TaskSpec
from khepera_rl.learners.base import LearnerSettings
from khepera_rl.learners.online.explorer import Explorer
from khepera_rl.learners.online.network import FORGET_GATE, INPUT_GATE, OnlineNetwork
from khepera_rl.learners.online.traces import Traces


class OnlineSettings(LearnerSettings):
    """RL-LSTM as Bakker published it, with the values of his robot experiments."""

    budget: ClassVar[int] = 20_000_000
    rehearsal: ClassVar[int] = 200_000
    name: str = "online"
    cells: int = Field(3, ge=1, le=256)
    """Memory cells."""
    hidden: int = Field(12, ge=1, le=1024)
    """Hidden units, rounded up so that each action has an equal group."""
    peepholes: bool = False
    """Whether cells and gates see the cells' states."""
    rate: float = Field(0.01, gt=0, le=1)
    """The learning rate."""
    discount: float = Field(0.98, ge=0, le=1)
    """γ, unless the task states its own."""
    trace_decay: float = Field(0.8, ge=0, le=1)
    """λ."""
    kappa: float = Field(0.2, gt=0, le=1)
    """κ: the smaller, the further worse actions are pushed down. 1 is Q-learning."""
    temperature: float = Field(0.1, gt=0, le=100)
    """C, which turns uncertainty into Boltzmann's temperature."""
    explorer_rate: float = Field(0.01, ge=0, le=1)
    """The learning rate of the network that predicts uncertainty."""
    explorer_discount: float = Field(0.5, ge=0, lt=1)
    """β: how much later uncertainty counts."""
    weight_range: float = Field(0.2, gt=0, le=10)
    """Initial weights lie within this of 0."""
    forget_bias: float = Field(3.0, ge=-10, le=10)
    """The forget gates' initial bias. Longer time lags want more."""
    input_bias: float = Field(-0.5, ge=-10, le=10)
    """The initial bias of the first input gate; the second has twice this, and so on."""

    def create(self, spec: TaskSpec, seed: int) -> "OnlineLearner":
        return OnlineLearner.create(self, spec, seed)


class _Episode(NamedTuple):
    traces: Traces
    random: Random


@compiled
class OnlineLearner(NamedTuple):
    policy: OnlineNetwork
    explorer: Explorer
    scratch: _Episode
    rate: float
    discount: float
    trace_decay: float
    kappa: float

    @staticmethod
    def create(settings: OnlineSettings, spec: TaskSpec, seed: int) -> "OnlineLearner":
        cells, spread = settings.cells, settings.weight_range
        units = -(-settings.hidden // spec.actions) * spec.actions
        network = OnlineNetwork.create(spec.inputs, spec.actions, cells, units, settings.peepholes)
        traces = Traces.create(network)

        generator = np.random.default_rng(seed)
        gates, hidden, output = network.weights
        gates = gates.reshape(len(gates), 4, -1)[..., :cells]
        for weights in gates, hidden[:, :units], output:
            weights[:] = generator.uniform(-spread, spread, weights.shape)
        output *= traces.connected
        gates[spec.inputs, FORGET_GATE] = settings.forget_bias
        gates[spec.inputs, INPUT_GATE] = settings.input_bias * np.arange(1, cells + 1)

        explorer = Explorer.create(
            spec.inputs,
            spec.actions,
            settings.explorer_rate,
            settings.explorer_discount,
            settings.temperature,
            generator,
            spread,
        )
        return OnlineLearner(
            network,
            explorer,
            _Episode(traces, Random.create()),
            settings.rate,
            settings.discount if spec.discount is None else spec.discount,
            settings.trace_decay,
            settings.kappa,
        )

    def begin(self, seed: int, observation: np.ndarray) -> None:
        self.scratch.random.seed(seed)
        self.scratch.traces.clear()
        self.policy.begin(seed, observation)
        self.explorer.see(observation)

    def act(self) -> int:
        return self.explorer.choose(self.policy.scratch.values, self.scratch.random)

    def observe(self, action: int, reward: float, observation: np.ndarray, ending: int) -> None:
        network, traces = self.policy, self.scratch.traces
        values = network.scratch.values
        value, advantage = values[network.act()], values[action]
        # After an exploring action, later rewards say nothing about earlier choices (6.8).
        traces.add(network, action, self.discount * self.trace_decay if advantage == value else 0.0)

        network.observe(action, reward, observation, ending)
        future = 0.0 if ending == TERMINATED else values[network.act()]
        error = value + (reward + self.discount * future - value) / self.kappa - advantage
        traces.apply(network.weights, self.rate * error)
        self.explorer.learn(error, observation, ending == TERMINATED)
        self.explorer.see(observation)
