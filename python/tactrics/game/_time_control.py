"""Time controls: each seat has some seconds for the game, and gains an increment with each turn."""

import re
from typing import NamedTuple

from tactrics._util.checks import instance
from tactrics.errors import NotationError, SettingError

_MOST_SECONDS = 86_400
_NUMBER = r"\s*([0-9]{1,9}(?:\.[0-9]{0,9})?|\.[0-9]{1,9})\s*"


class TimeLeft(NamedTuple):
    """The seconds that each seat has left, and those that it gains after each of its turns."""

    seconds: tuple[float, ...]
    increment: float = 0.0


def time_control(text: str, players: int) -> TimeLeft:
    """The time at a game's start, from text such as `10+0.1`."""
    if not (found := re.fullmatch(rf"{_NUMBER}(?:\+{_NUMBER})?", instance(text, str, "clock"))):
        raise NotationError(f"clock: {text[:24]!r} is not SECONDS+INCREMENT, as in 10+0.1")
    seconds, increment = float(found[1]), float(found[2] or 0)
    if not 0 < seconds <= _MOST_SECONDS or increment > _MOST_SECONDS:
        raise SettingError(f"a clock starts above 0, and has at most {_MOST_SECONDS:,} seconds")
    return TimeLeft((seconds,) * players, increment)


def after_turn(left: TimeLeft, seat: int, taken: float) -> TimeLeft | None:
    """The time once `seat` has `taken` so long over its turn, or None if it did not have that."""
    if taken > left.seconds[seat]:
        return None
    seconds = list(left.seconds)
    seconds[seat] += left.increment - taken
    return left._replace(seconds=tuple(seconds))
