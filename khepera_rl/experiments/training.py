"""Training without ROS: compiled where the task is, and in one process always."""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from khepera_rl.compiled.clock import work_seconds
from khepera_rl.errors import InputError
from khepera_rl.experiments.archive import reading_archive
from khepera_rl.experiments.config import Config, Layer
from khepera_rl.experiments.controller import Controller
from khepera_rl.experiments.episodes import Player
from khepera_rl.experiments.folder import CHECKPOINT, CONFIG, RunFolder, reserve
from khepera_rl.experiments.session import SAVE_SECONDS, Session
from khepera_rl.interfaces import Task, TaskSpec
from khepera_rl.interrupts import Interrupts
from khepera_rl.maps.world import World
from khepera_rl.progress import Progress
from khepera_rl.settings import flatten, read_yaml
from khepera_rl.tasks.khepera import KheperaTask, maze_criterion


@dataclass(frozen=True)
class Run:
    """A finished training run. Each key of its summary is an attribute too."""

    summary: dict[str, Any]
    path: Path | None
    interrupted: bool
    _policy: Controller | None = field(repr=False)

    @property
    def policy(self) -> Controller:
        """The best greedy policy."""
        if self._policy is None:
            raise InputError("this run ended before learning began")
        return self._policy

    def __getattr__(self, name: str) -> Any:
        if name in vars(self).get("summary", ()):
            return self.summary[name]
        raise AttributeError(name)


class Training:
    """A run that is ready to begin: every setting has been checked, and nothing written."""

    def __init__(
        self,
        config: Config,
        ready: tuple[Task, TaskSpec] | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._progress = progress
        self._task: Task
        if isinstance(config.task, World):
            config.task.require_reachable_goals()
            self._session = Session(config, None, maze_criterion(config.task, config.robot))
            codebook = self._session.codebook
            assert codebook
            self._task = KheperaTask.create(config.task, config.robot, config.events, codebook)
        else:
            self._task, spec = ready or config.task.create()
            self._session = Session(config, spec, spec.criterion)

    def start(self, out: str | Path | None) -> Run:
        """Train into a new folder."""
        path = reserve(out, self._session.config.task.name)
        with contextlib.closing(RunFolder(path)) as folder:
            return self.run(folder)

    def resume(self, path: Path) -> Run:
        with contextlib.closing(RunFolder(path)) as folder:
            if (path / CHECKPOINT).exists():
                self._session.resume(path / CHECKPOINT)
            return self.run(folder)

    def run(self, folder: RunFolder | None) -> Run:
        session = self._session
        player = Player(self._task, session.config.seed)
        if folder:
            folder.write_config(session.config.dump())
            folder.keep_episodes(session.coach.episodes)
        session.restart_clock()
        saved = work_seconds()
        with Interrupts() as interrupts:
            while not (session.finished or interrupts.caught):
                agent, batch = session.next()
                session.record(player.play_some(agent, session.coach.episodes, batch))
                if work_seconds() - saved > SAVE_SECONDS:
                    session.prepare_save(folder, {})()
                    saved = work_seconds()
                if self._progress:
                    self._progress.show(session.status)
            session.prepare_save(folder, {})()
        path = folder.path if folder else None
        return Run(session.summary(), path, interrupts.caught, session.controller())


def resumed_config(path: Path, *changes: Layer) -> Config:
    """A run's own settings. Only how long it trains may change."""
    if (path / CHECKPOINT).exists():
        with reading_archive(path / CHECKPOINT) as (facts, _):
            stored = Config.resolve(facts["config"])
    elif (path / CONFIG).exists():
        stored = Config.resolve(read_yaml(path / CONFIG))
    else:
        raise InputError(f"{path} is not a run: it has no {CHECKPOINT}")
    config = Config.resolve(stored.dump(), *changes)
    before = flatten(stored.dump())
    for name, value in flatten(config.dump()).items():
        if value != before.get(name) and not name.startswith("training."):
            raise InputError(f"{name} cannot change when a run is resumed")
    return config
