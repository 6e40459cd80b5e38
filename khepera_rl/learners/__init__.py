"""What learns."""

from khepera_rl.learners.base import LearnerSettings
from khepera_rl.learners.online.learner import OnlineSettings
from khepera_rl.learners.replay.learner import ReplaySettings

LEARNERS: dict[str, type[LearnerSettings]] = {
    "replay": ReplaySettings,
    "online": OnlineSettings,
}
DEFAULT_LEARNER = "replay"
