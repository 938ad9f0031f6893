"""The worker's review of a finished table. It is stored, so it has its texts in every language."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeVar

from tactrics._util.language import ENGLISH, languages, speaking
from tactrics._util.threads import Tick
from tactrics.analysis import REVIEW_NODES
from tactrics.coach.mistakes import Mistake
from tactrics.coach.reviewing import GameReview
from tactrics.game import Position
from tactrics.server import limits, views
from tactrics.server.stored import Stored

T = TypeVar("T")
_DRAFT_SECONDS = 0.4


def _in_each_language(say: Callable[[], T]) -> dict[str, T]:
    said = {}
    for language in languages():
        with speaking(language):
            said[language] = say()
    return said


def _judged(found: GameReview, place: int, start: Position) -> dict[str, Any]:
    turn = found.turns[place]
    told: dict[str, Any] = {"turn": turn.turn, "seat": turn.seat, "verdict": turn.verdict}
    if not turn.verdict:
        return told
    reasons = _in_each_language(partial(found.reason, place))
    told["better"] = views.line(start, turn.best.turns[0])
    told |= {"loss": round(turn.loss, 3), "reason": reasons[ENGLISH], "reasons": reasons}
    if why := found.explanations.get(place):
        told["why"] = _in_each_language(partial(str, why.cause))
        told["reply"] = views.line(start.play(why.played[0]), why.reply)
    return told


def _mistakes(found: GameReview, seat: int) -> list[Mistake]:
    return list(map(found.as_mistake, found.to_practise(seat)))


def review(stored: Stored, tick: Tick) -> Iterator[dict[str, Any]]:
    game = stored.game()
    starts = [turn.position for turn in game.turns()]
    nodes = min(REVIEW_NODES, limits.REVIEW_NODES // max(len(starts), 1))
    found, seats = GameReview(game, f"search:nodes={nodes}"), range(game.start.players)
    turns, told = list[dict[str, Any]](), time.monotonic()
    while not found.is_complete:
        if tick:
            tick()
        found.advance()
        for place in range(len(turns), len(found.turns)):
            turns.append(_judged(found, place, starts[place]))
        if found.is_complete or time.monotonic() - told > _DRAFT_SECONDS:
            told = time.monotonic()
            yield {
                "type": "review",
                "is_complete": found.is_complete,
                "turns": turns,
                "chances": [[c and round(c, 3) for c in found.chances(seat)] for seat in seats],
                "accuracy": list(map(found.accuracy, seats)),
                "tallies": _in_each_language(lambda: list(map(found.tally, seats))),
                "turning_point": found.turning_point(),
                "to_practise": [_mistakes(found, seat) for seat in seats if found.is_complete],
            }
