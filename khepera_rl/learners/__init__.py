"""What learns."""

from khepera_rl.learners.base import LearnerSettings
from khepera_rl.learners.online.learner import OnlineSettings

LEARNERS: dict[str, type[LearnerSettings]] = {
    "online": OnlineSettings,
}
DEFAULT_LEARNER = "online"
