"""Checks of arguments."""

import math
import numbers
import os
from typing import TypeVar

from tactrics import _native
from tactrics.errors import SettingError

T = TypeVar("T")

whole = _native.check_whole


def instance(value: object, kind: type[T], name: str) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
    return value


def real(value: object, name: str, least: float, most: float) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if not least <= number <= most:
        raise SettingError(f"{name} must be from {least:g} to {most:g}, not {number:g}")
    return number


def seed(value: object) -> int:
    return whole(value, "seed", 0, 2**64 - 1)


def seed_or_fresh(value: object) -> int:
    return int.from_bytes(os.urandom(8), "little") if value is None else seed(value)


def threads(value: object) -> int:
    """The number asked for, or one for each core that this process may use."""
    if value is not None:
        return whole(value, "threads", 1, _native.MAX_THREADS)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _native.MAX_THREADS)
