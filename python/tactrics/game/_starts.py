"""The starts that a run, a match or an environment is given: one, a list, or a file of them."""

import os
from collections.abc import Iterable
from itertools import islice
from typing import Any

from tactrics._native import Position, Rules
from tactrics._util import checks
from tactrics._util.files import StrPath
from tactrics.errors import SettingError
from tactrics.game._game import position_in, read_games
from tactrics.game._names import SEATS
from tactrics.game._rules import capped, rules_from

Starts = Position | Iterable[Position] | StrPath | None
"""A file has position text on each line, or records, whose last positions count."""

MAX_STARTS = 100_000


def checked_start(given: object, name: str = "the start position") -> Position:
    """A position that a game can start from."""
    if (winner := (start := checks.instance(given, Position, name)).winner) is not None:
        raise SettingError(f"{name} is already won by {SEATS[winner]}")
    return start


def _in_file(path: StrPath) -> Iterable[Position]:
    lone = position_in(path)
    return [lone] if lone else (game.position for game in read_games(path))


def listed_starts(given: Starts) -> tuple[Position, ...]:
    """One or more positions with the same seats, variant and house rules."""
    if isinstance(given, bytes) or not isinstance(given, Iterable | os.PathLike):
        return (checked_start(given),)
    source = "the list of starts"
    if isinstance(given, str | os.PathLike):
        if isinstance(given, str) and given.count("/") == 5 and "..." in given:
            raise TypeError("start must be a Position, not its text: use Position.parse")
        source, given = os.fspath(given), _in_file(given)
    starts = tuple(islice(given, MAX_STARTS + 1))
    if not 1 <= len(starts) <= MAX_STARTS:
        raise SettingError(f"{source} must hold from 1 to {MAX_STARTS:,} positions")
    for place, start in enumerate(starts, 1):
        name = f"start {place} in {source}"
        if (players := checked_start(start, name).players) != starts[0].players:
            raise SettingError(f"{name} has {players} seats, and the first {starts[0].players}")
        if start.variant != starts[0].variant:
            raise SettingError(f"{name} is of the variant {start.variant}, and the first is not")
        if start.house != starts[0].house:
            raise SettingError(f"{name} has other house rules than the first")
    return starts


def ruled_starts(
    given: Starts, stated: dict[str, Any], players: int | None = None
) -> tuple[tuple[Position, ...], Rules]:
    """A simulation's starts, by default the standard one, and its rules with their turn cap."""
    starts = (Rules(**stated).start(players),) if given is None else listed_starts(given)
    if players not in (None, starts[0].players):
        raise SettingError(f"players={players!r} and the start position disagree")
    rules = [rules_from(start, stated) for start in starts]
    return starts, capped(rules[0], starts[0].players)
