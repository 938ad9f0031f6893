"""The starts that a run, a match or an environment is given: one, a list, or a file of them."""

import os
from collections.abc import Iterable
from itertools import islice

from tactrics import _checks
from tactrics._checks import SEATS
from tactrics._files import StrPath
from tactrics._native import Position
from tactrics.errors import SettingError
from tactrics.game import read_games

Starts = Position | Iterable[Position] | StrPath | None
"""A file has position text on each line, or records, whose last positions count."""

MAX_STARTS = 100_000


def listed(
    given: Starts,
    players: int | None = None,
    minority: str | None = None,
    variant: str | None = None,
) -> tuple[Position, ...]:
    """One or more positions with the same seats and variant. None stands for the standard start."""
    if given is None or isinstance(given, bytes) or not isinstance(given, Iterable | os.PathLike):
        return (_checks.start(given, players, minority, variant),)
    source = "the list of starts"
    if isinstance(given, str | os.PathLike):
        if isinstance(given, str) and given.count("/") == 5 and "..." in given:
            raise TypeError("start must be a Position, not its text: use Position.parse")
        source, given = os.fspath(given), (game.position for game in read_games(given))
    starts = tuple(islice(given, MAX_STARTS + 1))
    if not 1 <= len(starts) <= MAX_STARTS:
        raise SettingError(f"{source} must hold from 1 to {MAX_STARTS:,} positions")
    for place, start in enumerate(starts, 1):
        name = f"start {place} in {source}"
        if (winner := _checks.instance(start, Position, name).winner) is not None:
            raise SettingError(f"{name} is already won by {SEATS[winner]}")
        if start.players != starts[0].players:
            raise SettingError(
                f"{name} has {start.players} seats, and the first {starts[0].players}"
            )
        if start.variant != starts[0].variant:
            raise SettingError(f"{name} is of the variant {start.variant}, and the first is not")
        _checks.start(start, players, minority, variant)
    return starts
