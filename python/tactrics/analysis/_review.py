"""Each turn of a game beside the best one."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from tactrics import _native
from tactrics._util.tables import arrow_table, html_table
from tactrics._util.text import counted
from tactrics.analysis._position import Line, as_judged, searcher, stays_held, text_of
from tactrics.bots import BotSpec, History, history
from tactrics.game import GLYPHS, SEATS, Action, Game, Node, Position

_VERDICTS = ((0.3, "blunder"), (0.2, "mistake"), (0.1, "inaccuracy"))
MARKS = {"slow": "?!", "inaccuracy": "?!", "mistake": "?", "blunder": "??"}
_NOTABLE_LOSS = 0.05
_VERDICT_TEXT = re.compile(
    r" ?(?:(inaccuracy|mistake|blunder): the chance falls from \d+% to \d+%"
    r"|(slow): there is a quicker win)"
)

REVIEW_NODES = 30_000
REVIEW_BOT = f"search:nodes={REVIEW_NODES}"
"""Nodes limit it, and not time, so a game's review is the same every time and on any machine."""


@dataclass(frozen=True)
class TurnReview:
    turn: int
    seat: int
    played: Line
    best: Line
    players: int
    is_held: bool
    """Whether the turn left only a draw by holding, as far as the search sees."""

    @property
    def loss(self) -> float:
        """How much winning chance the turn gave away."""
        return self.best.chance - self.played.chance

    @property
    def weight(self) -> float:
        """The loss, as between two seats. Among six, shares are a third, so it counts thrice."""
        return self.loss * max(self.players, 2) / 2

    @property
    def verdict(self) -> str | None:
        """From a weight of 0.1, 0.2 and 0.3: "inaccuracy", "mistake" and "blunder"."""
        if self.best.chance == self.played.chance == 1 and self.best.value > self.played.value:
            return "slow"
        return next((name for least, name in _VERDICTS if self.weight >= least), None)

    def as_dict(self) -> dict[str, Any]:
        lines = {"played": self.played.as_dict(), "best": self.best.as_dict()}
        return vars(self) | lines | {"loss": self.loss, "verdict": self.verdict}


class Review(Iterator[TurnReview]):
    """A game's turns, each analysed when it is first asked for. It is an iterator, and `turns`
    keeps all that it has given."""

    def __init__(self, game: Game, coming: Iterator[TurnReview]) -> None:
        self._game, self._coming, self._given = game.copy(), coming, list[TurnReview]()

    def __next__(self) -> TurnReview:
        self._given.append(next(self._coming))
        return self._given[-1]

    @property
    def turns(self) -> list[TurnReview]:
        """All of them. Those that are still to come are analysed now."""
        self._given += self._coming
        return self._given

    def annotated(self) -> Game:
        """A copy of the game with a glyph on each fault, and the better turn as a variation.

        Its verdicts take the place of those of an earlier review.
        """
        game = self._game.copy()
        nodes = [game.root, *game.root.line()]
        for found, (_, actions, first) in zip(self.turns, game.turns(), strict=False):
            last = nodes[first + len(actions)]
            _forget_verdict(last)
            if found.verdict:
                if not last.nags & {*GLYPHS.values()}:
                    last.nags |= {GLYPHS[MARKS[found.verdict]]}
                last.comment = f"{last.comment} {_verdict_text(found)}".strip()
                nodes[first].add_variation(_playable(nodes[first], found.best))
        return game

    def __repr__(self) -> str:
        return f"<Review: {counted(len(self._given), 'turn')} analysed>"

    def _repr_html_(self) -> str:
        rows = [
            [str(t.turn), SEATS[t.seat], text_of(t.played.turns[0]), f"{t.played.chance:.0%}"]
            + ([t.verdict, text_of(t.best.turns[0])] if t.verdict else ["", ""])
            for t in self.turns
        ]
        return html_table([["Turn", "Seat", "Played", "Its chance", "Verdict", "Better"], *rows])

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with a row for each turn."""
        turns = self.turns
        return arrow_table(
            turn=("int64", [t.turn for t in turns]),
            seat=("int64", [t.seat for t in turns]),
            played=("string", [text_of(t.played.turns[0]) for t in turns]),
            chance=("double", [t.played.chance for t in turns]),
            best=("string", [text_of(t.best.turns[0]) for t in turns]),
            loss=("double", [t.loss for t in turns]),
            verdict=("string", [t.verdict for t in turns]),
        )


def _verdict_text(found: TurnReview) -> str:
    if found.verdict == "slow":
        return "slow: there is a quicker win"
    before, after = found.best.chance, found.played.chance
    return f"{found.verdict}: the chance falls from {before:.0%} to {after:.0%}"


def _forget_verdict(node: Node) -> None:
    for earlier in _VERDICT_TEXT.finditer(node.comment):
        node.nags -= {GLYPHS[MARKS[earlier[1] or earlier[2]]]}
        node.comment = node.comment.replace(earlier[0], "").strip()


def _playable(node: Node, line: Line) -> list[Action]:
    """The line's actions, as far as the game's own standoff rule and turn cap let it go."""
    state, actions = node.state, list[Action]()
    for action in chain.from_iterable(line.turns):
        if not state.outcome:
            state = state.play(action)
            actions.append(action)
    return actions


def review_of(game: Game, bot: str | BotSpec, tick: Callable[[], object] | None) -> Review:
    judged, turns, end = (as_judged(game), game.turns(), game.position)
    spec = searcher(bot, whole := history(judged))
    if turns and end.winner is None and end.turn == turns[-1].position.turn:
        turns.pop()
    coming = (
        reviewed(
            whole._replace(actions=whole.actions[:first]),
            position,
            turn,
            spec,
            judged is not game,
            tick,
        )
        for position, turn, first in turns
    )
    return Review(game, coming)


def reviewed(
    past: History,
    at: Position,
    turn: Sequence[Action],
    bot: BotSpec,
    can_draw: bool,
    tick: Callable[[], object] | None,
) -> TurnReview:
    """One whole turn from `at`, where `past` has led. `can_draw` if holds make a draw there."""
    found = _native.analyse(bot, past, 1, list(turn), tick)["lines"]
    best, played = (Line(**line, lead=line["chance"]) for line in (found[0], found[-1]))
    is_best = played.value >= best.value or played.turns[0] == best.turns[0]
    is_held = can_draw and stays_held(at, played)
    return TurnReview(at.turn, at.mover, played, played if is_best else best, at.players, is_held)


def turning_point(turns: Sequence[TurnReview]) -> int | None:
    """The place of the turn that gave most away, whoever played it, if any gave much."""
    loss, place = max(((turn.weight, i) for i, turn in enumerate(turns)), default=(0, 0))
    return place if loss >= _NOTABLE_LOSS else None
