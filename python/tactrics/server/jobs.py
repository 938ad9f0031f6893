"""The slow work, which the worker does. A job yields its result, after any earlier drafts of it."""

import io
import time
from collections.abc import Iterator

from tactrics._util.language import tr
from tactrics._util.text import printable
from tactrics._util.threads import Tick
from tactrics.coach.advice import danger
from tactrics.errors import NotationError, SettingError
from tactrics.game import SEATS, Game, Position, games_in
from tactrics.play.even import from_an_even_start
from tactrics.play.refereed import LONGEST_NAME
from tactrics.play.seats import HUMAN, seats_of
from tactrics.server import limits
from tactrics.server.seating import Seating
from tactrics.server.sitting import Sitting
from tactrics.server.stored import Change, Head


def warn(end: Position, seat: int, tick: Tick) -> Iterator[str | None]:
    yield danger(end, seat)


def evened(game: Game, tick: Tick) -> Iterator[Game]:
    yield from_an_even_start(game, tick)


def chosen(file: bytes, number: int | None) -> Game | list[str]:
    """Game `number` of a file, from 1. If there is a choice, the games' titles."""
    if not (games := list(games_in(io.BytesIO(file)))):
        raise NotationError(tr("the file holds no game"))
    if number is None and len(games) > 1:
        return [printable(" v ".join(game.names))[:80] for game in games]
    if not 1 <= (number := 1 if number is None else number) <= len(games):
        raise SettingError(f"the file has no game {number}")
    if (game := games[number - 1]).turns_played > limits.TURNS:
        raise SettingError(f"a served game has at most {limits.TURNS:,} turns")
    return game


def read(file: bytes, number: int | None, tick: Tick) -> Iterator[Change | list[str]]:
    """A table for the chosen game."""
    if isinstance(game := chosen(file, number), list):
        yield game
        return
    shown, players = game.copy(), game.start.players
    # What the file says of its bots is not even looked up: such a name can hold a path.
    shown.tags["Seats"] = " ".join([HUMAN] * players)
    for letter, name in zip(SEATS, game.names, strict=False):
        if letter in shown.tags:
            shown.tags[letter] = printable(name[:LONGEST_NAME])
    sitting = Sitting.begun(Seating(shown, seats_of(shown), None), [None] * players, time.monotonic)
    sitting.is_record = True
    change = sitting.change(None)
    change.state.head = Head.of(game, game.tags).encodable()
    yield change
