"""The slow work, which the worker does. A job yields its result, after any earlier drafts of it."""

import io
import time
from collections import OrderedDict
from collections.abc import Iterator
from itertools import accumulate

from tactrics._checks import SEATS
from tactrics._native import Position
from tactrics._records import decoding, reading
from tactrics._remote.protocol import Message
from tactrics._text import printable
from tactrics.bots import Bot, Tick
from tactrics.errors import NotationError, SettingError
from tactrics.game import Game
from tactrics.session import HUMAN, GameReview, Thought
from tactrics.session._refereed import LONGEST_NAME
from tactrics.session._seats import seats_of
from tactrics.session._thinking import Thinking
from tactrics.web import limits, views
from tactrics.web.setups import Setup
from tactrics.web.sitting import Sitting
from tactrics.web.stored import Change, Head, Stored

_DRAFT_SECONDS = 0.4
_TURN_MS = 100


_KEPT_GAMES = 256
_games = OrderedDict[str, tuple[str, Game]]()
"""By table, the last game that a bot was asked about, after the text of its actions."""


def think(
    table: str, head: Head, moves: str, seat: int, level: str | None, tick: Tick
) -> Iterator[Thought]:
    """`moves` has each action and a space. Only those that are new are played."""
    known, game = _games.pop(table, ("", None))
    if game is None or not moves.startswith(known):
        known, game = "", head.blank()
    for action in moves[len(known) :].split():
        game.play(action)
    thought = Thinking(seat, Bot(level) if level else None, game)(tick)
    _games[table] = moves, game
    if len(_games) > _KEPT_GAMES:
        _games.popitem(last=False)
    yield thought


def _judged(found: GameReview, place: int) -> Message:
    turn = found.turns[place]
    told: Message = {"turn": turn.turn, "seat": turn.seat, "verdict": turn.verdict}
    if turn.verdict:
        actions, start = turn.best.turns[0], found.game.turns()[place].position
        boards = list(accumulate(actions, Position.play, initial=start))
        told["better"] = list(map(views.step, boards[1:], actions, boards))
        told |= {"loss": round(turn.loss, 3), "reason": found.reason(place)}
    return told


def review(stored: Stored, tick: Tick) -> Iterator[Message]:
    game = stored.game()
    ms = min(_TURN_MS, 1000 * limits.REVIEW_SECONDS // max(len(game.turns()), 1))
    found, seats = GameReview(game, f"search:ms={ms}"), range(game.start.players)
    turns, told = list[Message](), time.monotonic()
    while not found.is_complete:
        if tick:
            tick()
        found.advance()
        turns += (_judged(found, place) for place in range(len(turns), len(found.turns)))
        if found.is_complete or time.monotonic() - told > _DRAFT_SECONDS:
            told = time.monotonic()
            yield {
                "type": "review",
                "is_complete": found.is_complete,
                "turns": turns,
                "chances": [[c and round(c, 3) for c in found.chances(seat)] for seat in seats],
                "accuracy": list(map(found.accuracy, seats)),
                "turning_point": found.turning_point(),
            }


def read(file: bytes, number: int | None, tick: Tick) -> Iterator[Change | list[str]]:
    """A table for game `number` of a file, from 1. If there is a choice, the games' titles."""
    records = reading.records(decoding.decoded(io.BytesIO(file), file))
    if not (games := list(map(Game._of, records))):
        raise NotationError("the file holds no game")
    if number is None and len(games) > 1:
        yield [printable(" v ".join(game.names))[:80] for game in games]
        return
    if not 1 <= (number := 1 if number is None else number) <= len(games):
        raise SettingError(f"the file has no game {number}")
    if (game := games[number - 1]).turns_played > limits.TURNS:
        raise SettingError(f"a served game has at most {limits.TURNS:,} turns")
    shown, players = game.copy(), game.start.players
    # What the file says of its bots is not even looked up: such a name can hold a path.
    shown.tags["Seats"] = " ".join([HUMAN] * players)
    for letter, name in zip(SEATS, game.names, strict=False):
        if letter in shown.tags:
            shown.tags[letter] = printable(name[:LONGEST_NAME])
    sitting = Sitting.begun(Setup(shown, seats_of(shown), None), [None] * players, time.monotonic)
    sitting.is_record = True
    change = sitting.change(None)
    change.state.head = Head.of(game, game.tags).encodable()
    yield change
