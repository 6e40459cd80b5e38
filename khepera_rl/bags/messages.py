"""The definitions of ROS's messages, for those who have no ROS."""

import functools
from typing import Any


@functools.cache
def _store() -> Any:
    from rosbags.typesys import Stores, get_typestore

    return get_typestore(Stores.ROS2_JAZZY)


def definition(kind: str) -> bytes:
    return _store().generate_msgdef(kind, ros_version=2)[0].encode()


def deserialise(data: bytes, kind: str) -> Any:
    return _store().deserialize_cdr(data, kind)
