"""What it takes to be a learner that a command can name."""

from abc import abstractmethod
from typing import ClassVar

from khepera_rl.interfaces import Learner, TaskSpec
from khepera_rl.settings import Settings


class LearnerSettings(Settings):
    budget: ClassVar[int]
    """The steps after which training gives up, unless it is told otherwise."""
    rehearsal: ClassVar[int]
    """The steps for which it goes round a short recording."""
    name: str

    @abstractmethod
    def create(self, spec: TaskSpec, seed: int) -> Learner: ...
