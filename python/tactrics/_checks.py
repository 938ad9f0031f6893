"""Checks of arguments that several features share."""

import math
import numbers
import os
from typing import Any, TypeVar

from tactrics import _native
from tactrics._native import GameState, Position
from tactrics.errors import SettingError

T = TypeVar("T")

SEATS = "ABCDEF"
TOWERS = "abcdefghijklmnopqrs"
VARIANTS = ("crossing", "advanced")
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


def start(
    position: object,
    players: int | None = None,
    minority: str | None = None,
    variant: str | None = None,
) -> Position:
    """A position that games can start from: the one given, or a standard one."""
    stated: dict[str, Any] = {"players": players, "minority": minority, "variant": variant}
    stated = {name: value for name, value in stated.items() if value is not None}
    if position is None:
        return Position.start(**stated)
    given = instance(position, Position, "start")
    for name, value in stated.items():
        if value != getattr(given, name):
            raise SettingError(f"{name}={value!r} and the start position disagree")
    if given.winner is not None:
        raise SettingError(f"the start position is already won by {SEATS[given.winner]}")
    return given


def max_turns(value: object, players: int) -> int:
    return 100 * players if value is None else whole(value, "max_turns", 1, _native.MAX_TURNS)


def clock(value: object, game: GameState) -> bool:
    """Whether observations are to hold the standoff clock."""
    if (wanted := instance(value, bool, "clock")) and game.clock is None:
        raise SettingError("clock=True needs a standoff rule, such as standoff='nearest:10'")
    return wanted
