"""A learning run between episodes: who plays next, what has been learned, and saving it.

The training loop and the policy node each drive one.
"""

import collections
import dataclasses
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from khepera_rl.compiled.clock import work_seconds
from khepera_rl.compiled.state import Arrays, is_finite, restore, snapshot
from khepera_rl.control.aravq import Codebook
from khepera_rl.control.wanderer import Wanderer
from khepera_rl.errors import InputError, KheperaError
from khepera_rl.experiments.archive import reading_archive, write_archive
from khepera_rl.experiments.coach import CHECK, CONCEPTS, LEARN, Check, Coach
from khepera_rl.experiments.config import Config
from khepera_rl.experiments.controller import Controller
from khepera_rl.experiments.episodes import UNLIMITED, Batch
from khepera_rl.experiments.folder import CHECKPOINT, CONTROLLER, RunFolder, episode_rows
from khepera_rl.interfaces import Agent, Criterion, Learner, TaskSpec
from khepera_rl.progress import Status
from khepera_rl.robots.model import TICK
from khepera_rl.tasks.khepera import maze_spec

SAVE_SECONDS = 5.0
_LATELY = 20


class Session:
    def __init__(self, config: Config, spec: TaskSpec | None, criterion: Criterion | None) -> None:
        """A world has no `spec` yet: its inputs are the concepts that ARAVQ is about to find."""
        self.config, self.spec, self.criterion = config, spec, criterion
        self.codebook = None if spec else Codebook.create()
        self.learner: Learner | None = None
        self.coach = Coach()
        self.seconds = 0.0
        self._lately: collections.deque[float] = collections.deque(maxlen=_LATELY)
        self._best: Arrays = {}
        self._rows: list[str] = []
        self._hire()
        self._clock = work_seconds()

    @property
    def phase(self) -> str:
        return self.coach.phase if self.learner else CONCEPTS

    @property
    def finished(self) -> bool:
        if self.coach.solved and not self.config.training.keep_going:
            return True
        return self.phase == LEARN and self.coach.steps >= self.config.max_steps

    def next(self) -> tuple[Agent, Batch]:
        """Who plays now, and for how long at most."""
        if self.learner is None:
            assert self.codebook
            return Wanderer.create(self.config.events, self.codebook), Batch(1)
        agent = self.learner if self.phase == LEARN else self.learner.policy
        return agent, self.coach.batch(self._criterion_now(), self.config.max_steps)

    def record(self, log: np.ndarray) -> None:
        """Take in the episodes that were played since `next`."""
        phase = self.phase
        self._rows.append(episode_rows(self.coach.episodes, phase, log))
        self._lately.extend(log["reward"][-_LATELY:].tolist())
        if self.coach.record(phase, log, self._criterion_now()):
            self._best = self._controller_state()
        self._hire()
        self.seconds += work_seconds() - self._clock
        self._clock = work_seconds()

    def restart_clock(self) -> None:
        self._clock = work_seconds()

    def controller(self) -> Controller | None:
        """The best so far."""
        if not (self.spec and self.learner):
            return None
        return Controller(self.config, self.spec, self._best or self._controller_state())

    def summary(self) -> dict[str, Any]:
        coach = self.coach
        return {
            "task": self.config.task.name,
            "learner": self.config.learner.name,
            "seed": self.config.seed,
            "solved": coach.solved if self.criterion else None,
            "steps": coach.steps,
            "concept_steps": coach.concept_steps,
            "check_steps": coach.check_steps,
            "episodes": coach.episodes,
            "concepts": int(self.codebook.progress.concepts) if self.codebook else None,
            "robot_minutes": coach.ticks * TICK / 60 if self.codebook else None,
            "ticks": coach.ticks,
            "seconds": self.seconds,
        }

    def status(self) -> Status:
        coach = self.coach
        if self.codebook and self.phase == CONCEPTS:
            found = self.codebook.progress.concepts
            return f"finding concepts: {found} in {coach.episodes} episodes", None
        if self.phase == CHECK and self.criterion:
            done, needed = coach.check.episodes, self.criterion.episodes
            return f"{coach.steps:,} steps; checking, {done} of {needed} episodes", done / needed
        words = f"{coach.steps:,} steps"
        if self._lately:
            words += f"; lately {np.mean(self._lately):.2f} reward an episode"
        return words, coach.steps / self.config.max_steps

    def prepare_save(self, folder: RunFolder | None, more: dict[str, Any]) -> Callable[[], None]:
        """Copy the state now. The function returned writes it, and may run in another thread.

        `more` is added to the summary.
        """
        rows, self._rows = "".join(self._rows), []
        state = snapshot(self.codebook, "codebook") if self.codebook else {}
        best = {}
        if self.learner:
            latest = self._controller_state()
            best = self._best or latest
            state |= snapshot(self.learner, "learner") if folder else {}
        state |= {f"best/{key}": array for key, array in self._best.items()}
        config, spec, summary = self.config, self.spec, self.summary() | more
        facts = {
            "config": config.dump(),
            "coach": dataclasses.asdict(self.coach),
            "seconds": self.seconds,
        }

        def write() -> None:
            if folder:
                folder.add_episodes(rows)
                write_archive(folder.path / CHECKPOINT, facts, state)
                if spec and best:
                    Controller.write(folder.path / CONTROLLER, config, spec, best)
                folder.write_summary(summary)

        return write

    def resume(self, checkpoint: Path) -> None:
        """Go on exactly where a checkpoint left off."""
        with reading_archive(checkpoint) as (facts, arrays):
            self._take(arrays)
            self.coach = Coach(**facts["coach"] | {"check": Check(**facts["coach"]["check"])})
            self.seconds = float(facts["seconds"])
        best = (key for key in arrays if key.startswith("best/"))
        self._best = {key.removeprefix("best/"): arrays[key] for key in best}
        self.restart_clock()

    def go_on_from(self, run: Path) -> None:
        """Begin a new run with another's controller, and with what its learner remembers."""
        controller = Controller.load(run)
        with reading_archive((run if run.is_dir() else run.parent) / CHECKPOINT) as (_, arrays):
            if self.spec and (self.spec.inputs, self.spec.actions) != (
                controller.spec.inputs,
                controller.spec.actions,
            ):
                raise InputError(f"{run} has other inputs or actions than {self.config.task.name}")
            self._take(arrays)
            assert self.learner
            restore(self.learner.policy, "policy", controller.state())
        self.restart_clock()

    def learn_unchecked(self, recorded_steps: int) -> None:
        """Learn from recordings, where there is no way to try the policy. The latest is kept."""
        self.coach.next_check = UNLIMITED
        steps = self.config.training.max_steps or max(recorded_steps, self.config.learner.rehearsal)
        training = self.config.training.model_copy(update={"max_steps": steps})
        self.config = dataclasses.replace(self.config, training=training)
        self._hire()

    def _criterion_now(self) -> Criterion | None:
        """A shorter route is not held out for if training goes on anyway, or is about to end."""
        hurried = self.coach.steps > 0.75 * self.config.max_steps
        if self.criterion and (hurried or self.config.training.keep_going):
            return dataclasses.replace(self.criterion, par=None)
        return self.criterion

    def _take(self, arrays: Arrays) -> None:
        if self.codebook:
            restore(self.codebook, "codebook", arrays)
            self._hire()
        if self.learner:
            restore(self.learner, "learner", arrays)

    def _hire(self) -> None:
        """Make the learner, once its inputs are known."""
        if self.learner or (self.codebook and self.codebook.progress.learning):
            return
        if self.codebook:
            if not self.codebook.progress.concepts:
                raise KheperaError("ARAVQ found no steady situation; raise events.epsilon")
            self.spec = maze_spec(self.config.world, self.config.robot, self.codebook)
        assert self.spec
        self.learner = self.config.learner.create(self.spec, self.config.seed)

    def _controller_state(self) -> Arrays:
        assert self.learner
        state = snapshot(self.learner.policy, "policy")
        if not is_finite(state):
            raise KheperaError("the weights grew without bound; lower learner.rate")
        return state | (snapshot(self.codebook, "codebook") if self.codebook else {})
