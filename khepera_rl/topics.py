"""The topics of the control loop, their fields, and their bytes on the wire. No rclpy here.

A package without message types of its own sends a stamped list of named numbers as
`sensor_msgs/JointState`. Between two ticks only the stamp and the numbers change, so the rest of
the CDR encoding is made once. That takes a quarter off the time of a lap.
"""

import operator
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from khepera_rl.errors import InputError
from khepera_rl.interfaces import (
    BEHAVIORS,
    MAX_CONCEPTS,
    RUNNING,
    SENSOR_NAMES,
    TERMINATED,
    TRUNCATED,
)

NUMBERS, TWIST = "sensor_msgs/msg/JointState", "geometry_msgs/msg/TwistStamped"
SECOND = 10**9
"""Stamps are whole nanoseconds."""

_LITTLE_ENDIAN_CDR = b"\x00\x01\x00\x00"

Values = Sequence[float]


@dataclass
class Topic:
    name: str
    fields: tuple[str, ...]
    type: str = NUMBERS
    _fixed: bytes = field(init=False, repr=False)
    _layout: struct.Struct = field(init=False, repr=False)

    def __post_init__(self) -> None:
        count = struct.pack("<I", len(self.fields))
        if self.type == NUMBERS:
            fixed = _text("") + count + b"".join(map(_text, self.fields)) + count
        else:
            fixed = _text("base_link")
        self._fixed = fixed + bytes(-len(fixed) % 8)
        empty_lists = "8x" if self.type == NUMBERS else ""  # JointState's velocity and effort.
        self._layout = struct.Struct(f"<4siI{len(self._fixed)}s{len(self.fields)}d{empty_lists}")

    def encode(self, stamp: int, values: Values) -> bytes:
        return self._layout.pack(_LITTLE_ENDIAN_CDR, *divmod(stamp, SECOND), self._fixed, *values)

    def decode(self, data: bytes) -> tuple[int, Values] | None:
        """The stamp and values, if the bytes are laid out as `encode` does it. Else see `read`."""
        if len(data) < self._layout.size:
            return None
        encoding, seconds, nanoseconds, fixed, *values = self._layout.unpack_from(data)
        if fixed != self._fixed or encoding != _LITTLE_ENDIAN_CDR:
            return None
        return seconds * SECOND + nanoseconds, values

    def read(self, message: Any) -> tuple[int, Values]:
        """The same from anyone's deserialised message, whose names may be in any order."""
        stamp = message.header.stamp.sec * SECOND + message.header.stamp.nanosec
        if self.type == TWIST:
            return stamp, operator.attrgetter(*self.fields)(message.twist)
        named = dict(zip(message.name, message.position, strict=False))
        if missing := [name for name in self.fields if name not in named]:
            raise InputError(f"a message on {self.name} lacks {', '.join(missing)}")
        return stamp, [float(named[name]) for name in self.fields]


def _text(text: str) -> bytes:
    data = text.encode() + b"\0"
    return struct.pack("<I", len(data)) + data + bytes(-len(data) % 4)


SENSORS = Topic("sensors", (*SENSOR_NAMES, "episode", "reward", "terminated", "truncated"))
CONCEPT = Topic("concept", ("concept", "event", "learning"))
EVENT = Topic("event", ("concept", "reward", "terminated", "truncated", "episode"))
BEHAVIOR = Topic("behavior", BEHAVIORS)
CMD_VEL = Topic(
    "cmd_vel", tuple(f"{kind}.{axis}" for kind in ("linear", "angular") for axis in "xyz"), TWIST
)

CODEBOOK_PROGRESS = ("concepts", "learning", "episodes", "quiet_episodes")
CODEBOOK = Topic(
    "codebook",
    (
        *CODEBOOK_PROGRESS,
        *(f"{row}/{name}" for row in range(MAX_CONCEPTS) for name in SENSOR_NAMES),
    ),
)


def ending_of(terminated: float, truncated: float) -> int:
    return TERMINATED if terminated else TRUNCATED if truncated else RUNNING
