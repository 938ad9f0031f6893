"""The slow work, which the worker does. A job yields its result, after any earlier drafts of it."""

import io
import time
from collections import OrderedDict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from tactrics._util.language import ENGLISH, languages, speaking, tr
from tactrics._util.text import printable
from tactrics._util.threads import Tick
from tactrics.analysis import REVIEW_NODES
from tactrics.bots import Bot
from tactrics.coach.advice import danger
from tactrics.coach.reviewing import GameReview
from tactrics.errors import NotationError, SettingError
from tactrics.game import SEATS, Game, Position, games_in
from tactrics.play.even import from_an_even_start
from tactrics.play.pondering import Answers, Pondering
from tactrics.play.refereed import LONGEST_NAME
from tactrics.play.seats import HUMAN, seats_of
from tactrics.play.thinking import Thinking, Thought
from tactrics.server import limits, views
from tactrics.server.seating import Seating
from tactrics.server.sitting import Sitting
from tactrics.server.stored import Change, Head, Stored

_DRAFT_SECONDS = 0.4


_KEPT_GAMES = 256
_games = OrderedDict[str, tuple[str, Game]]()
"""By table, the last game that a bot was asked about, after the text of its actions."""
_prepared: dict[str, Answers] = {}
"""For the last table at which a bot has pondered."""


def think(
    table: str, head: Head, moves: str, seat: int, level: str | None, tick: Tick
) -> Iterator[Thought]:
    """`moves` has each action and a space. Only those that are new are played."""
    known, game = _games.pop(table, ("", None))
    if game is None or not moves.startswith(known):
        known, game = "", head.blank()
    for action in moves[len(known) :].split():
        game.play(action)
    prepared = _prepared.pop(table, {}).get(game.position, ())
    thought = Thinking(seat, Bot(level) if level else None, game, prepared)(tick)
    _games[table] = moves, game
    if len(_games) > _KEPT_GAMES:
        _games.popitem(last=False)
    yield thought


def ponder(table: str, head: Head, moves: str, level: str, tick: Tick) -> Iterator[None]:
    game, answers = head.blank(), Answers()
    for action in moves.split():
        game.play(action)
    _prepared.clear()
    _prepared[table] = answers
    Pondering(level, game, answers)(tick)
    yield None


def warn(end: Position, seat: int, tick: Tick) -> Iterator[str | None]:
    yield danger(end, seat)


def _judged(found: GameReview, place: int) -> dict[str, Any]:
    turn = found.turns[place]
    told: dict[str, Any] = {"turn": turn.turn, "seat": turn.seat, "verdict": turn.verdict}
    if turn.verdict:
        actions, start = turn.best.turns[0], found.game.turns()[place].position
        boards = list(accumulate(actions, Position.play, initial=start))
        told["better"] = list(map(views.step, boards[1:], actions, boards))
        reasons = {}
        for language in languages():
            with speaking(language):
                reasons[language] = found.reason(place)
        told |= {"loss": round(turn.loss, 3), "reason": reasons[ENGLISH], "reasons": reasons}
    return told


def evened(game: Game, tick: Tick) -> Iterator[Game]:
    yield from_an_even_start(game)


def review(stored: Stored, tick: Tick) -> Iterator[dict[str, Any]]:
    game = stored.game()
    nodes = min(REVIEW_NODES, limits.REVIEW_NODES // max(len(game.turns()), 1))
    found, seats = GameReview(game, f"search:nodes={nodes}"), range(game.start.players)
    turns, told = list[dict[str, Any]](), time.monotonic()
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
