"""The state of a compiled tuple as named arrays, and back.

Plain numbers are settings, and a field named `scratch` holds nothing that outlasts an episode, so
neither is state. A tuple whose arrays are mostly unused says in `filled` how many rows matter.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]


def snapshot(whole: Any, name: str) -> Arrays:
    """Copies of everything in `whole`, under keys such as `name/field/field`."""
    return {key: array[:rows].copy() for key, array, rows in _leaves(whole, name)}


def restore(whole: Any, name: str, arrays: Mapping[str, np.ndarray]) -> None:
    """Put a snapshot back into a tuple built with the same settings, or raise a ValueError."""
    for key, target, rows in _leaves(whole, name):
        if key not in arrays:
            raise ValueError(f"it lacks {key}")
        saved = arrays[key]
        if rows is not None and saved.ndim:
            target = target[: len(saved)]
        if (saved.shape, saved.dtype) != (target.shape, target.dtype):
            raise ValueError(f"its {key} does not fit its settings")
        target[...] = saved


def shapes(whole: Any) -> list[tuple[int, ...]]:
    return [array.shape for _, array, _ in _leaves(whole, "")]


def is_finite(arrays: Arrays) -> bool:
    return all(np.isfinite(array).all() for array in arrays.values() if array.dtype.kind == "f")


def _leaves(whole: Any, name: str) -> Iterator[tuple[str, np.ndarray, int | None]]:
    filled = getattr(whole, "filled", {})
    for field, part in zip(whole._fields, whole, strict=True):
        key = f"{name}/{field}"
        if field == "scratch":
            continue
        if isinstance(part, tuple):
            yield from _leaves(part, key)
        elif isinstance(part, np.ndarray):
            yield key, part, filled.get(field)
        elif isinstance(part, np.record):
            record = np.asarray(part.base)
            yield from ((f"{key}/{entry}", record[entry], None) for entry in part.dtype.names or ())
