"""A maze as the policy meets it: it sees a concept, and its behavior lasts until the next event."""

from typing import NamedTuple

import numpy as np

from khepera_rl.compiled.jit import assemble, compiled
from khepera_rl.control.aravq import Aravq, Codebook, EventSettings
from khepera_rl.control.behaviors import Behaviors, ReactiveBehaviors
from khepera_rl.interfaces import BEHAVIORS, MAX_CONCEPTS, RUNNING, Criterion, Encoding, TaskSpec
from khepera_rl.maps.world import World
from khepera_rl.robots.model import RobotSettings, load_model
from khepera_rl.sim.simulation import Simulation, tick_limit

SOLVED = Criterion(episodes=200, threshold=0.98)
SOLVED_LIVE = Criterion(episodes=50, threshold=1.0)


def maze_spec(world: World, robot: RobotSettings, codebook: Codebook) -> TaskSpec:
    concepts = Encoding("one_hot", int(codebook.progress.concepts))
    return TaskSpec(concepts, len(BEHAVIORS), tick_limit(world, robot), SOLVED)


@compiled
class KheperaTask(NamedTuple):
    observation: np.ndarray
    """One-hot, with room for every concept that ARAVQ may yet find."""
    simulation: Simulation
    aravq: Aravq
    behaviors: Behaviors

    @staticmethod
    def create(
        world: World, robot: RobotSettings, events: EventSettings, codebook: Codebook
    ) -> "KheperaTask":
        task = KheperaTask(
            np.zeros(MAX_CONCEPTS, np.float32),
            Simulation.create(world, robot),
            Aravq.create(events, codebook),
            ReactiveBehaviors.create(load_model(robot.name)),
        )
        return assemble(task)

    def reset(self, seed: int) -> None:
        self.simulation.reset(seed)
        self.behaviors.reset()
        self.observation.fill(0)
        self.observation[self.aravq.begin(self.simulation.sensors)] = 1

    def step(self, action: int) -> tuple[float, int]:
        sensors = self.simulation.sensors
        before = concept = self.aravq.now.winner
        total, ending = 0.0, RUNNING
        while concept == before and ending == RUNNING:
            forward, turn = self.behaviors.command(action, sensors)
            reward, ending = self.simulation.tick(forward, turn)
            total += reward
            concept = self.aravq.classify(sensors)
        if ending != RUNNING:
            self.aravq.finish()
        self.observation[before] = 0
        self.observation[concept] = 1
        return total, ending

    def outcome(self) -> tuple[float, int]:
        return self.simulation.referee.outcome()
