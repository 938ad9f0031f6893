"""A saved game in one line of a list."""

import os
import time
from dataclasses import dataclass
from itertools import islice

from tactrics._util.files import StrPath
from tactrics._util.language import tr
from tactrics.errors import TactricsError
from tactrics.game import SEATS, Game, Position, Reason, read_games
from tactrics.play.seats import HUMAN, seats_of

_MOST_BYTES = 100_000
"""A larger file is not read for a list."""


@dataclass(frozen=True)
class Entry:
    """A saved game's line in a list."""

    date: str
    players: str
    """The opponents of the one person in the game, or else all seats."""
    result: str = ""
    turns: int | None = None
    position: Position | None = None
    colours: tuple[str, ...] = ()


def entry_of(path: StrPath) -> Entry:
    """Reads one file, so that a long list costs only the lines in sight."""
    date, name = "", os.path.basename(path)
    try:
        date = time.strftime("%Y-%m-%d", time.localtime(os.path.getmtime(path)))
        if os.path.getsize(path) > _MOST_BYTES:
            return Entry(date, name, tr("large"))
        games = list(islice(read_games(path), 2))
    except (TactricsError, OSError, OverflowError):
        return Entry(date, name, tr("damaged"))
    return _described(games[0], date) if len(games) == 1 else Entry(date, name, tr("several"))


def _described(game: Game, date: str) -> Entry:
    seats, outcome = seats_of(game), game.outcome
    people = [index for index, seat in enumerate(seats) if seat.who == HUMAN]
    players, result = " v ".join(seat.label for seat in seats), tr("going on")
    if is_mine := len(people) == 1 < len(seats):
        others = [seat.label for seat in seats if seat.who != HUMAN]
        is_alike = len(others) > 1 == len(set(others))
        players = "v " + (f"{len(others)} × {others[0]}" if is_alike else ", ".join(others))
    if outcome and outcome.winner is not None:
        mine = tr("won") if outcome.winner in people else tr("lost")
        result = mine if is_mine else tr("{seat} won", seat=SEATS[outcome.winner])
    elif outcome:
        stopped = tr("resigned") if outcome.reason == Reason.RESIGNATION else tr("stopped")
        result = tr("drawn") if outcome.is_draw else stopped
    colours = tuple(seat.colour for seat in seats)
    return Entry(
        game.tags.get("Date", date), players, result, game.turns_played, game.position, colours
    )
