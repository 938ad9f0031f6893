"""What the search thinks of a position, and of each turn of a game."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tactrics import _checks, _native
from tactrics._native import Action, Position
from tactrics.bots import History, history
from tactrics.game import Game

__all__ = ["Analysis", "Line", "TurnReview", "analyse", "review"]

_VERDICTS = ((0.3, "blunder"), (0.2, "mistake"), (0.1, "inaccuracy"))


def _text(turn: list[Action]) -> str:
    return " ".join(map(str, turn))


@dataclass(frozen=True)
class Line:
    turns: list[list[Action]]
    """The mover's turn, then the turns that the search expects."""
    value: int
    """The search's own score, for ranking. Beyond 29,000 it has seen the game's end."""
    chance: float
    """The share of a win that the mover can expect. The seats share a game that nobody wins."""
    win: float = math.nan
    """The mover's chances of a win, of a game that nobody wins, and of another seat's win."""
    draw: float = math.nan
    loss: float = math.nan

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"turns": list(map(_text, self.turns))}


@dataclass(frozen=True)
class Analysis:
    position: Position
    lines: list[Line]
    depth: int
    nodes: int

    def as_dict(self) -> dict[str, Any]:
        lines = [line.as_dict() for line in self.lines]
        return vars(self) | {"position": str(self.position), "lines": lines}


@dataclass(frozen=True)
class TurnReview:
    turn: int
    seat: int
    played: Line
    best: Line

    @property
    def loss(self) -> float:
        """How much winning chance the turn gave away."""
        return self.best.chance - self.played.chance

    @property
    def _weight(self) -> float:
        return self.loss

    @property
    def verdict(self) -> str | None:
        """From a loss of 0.1, 0.2 and 0.3: "inaccuracy", "mistake" and "blunder"."""
        if self.best.chance == self.played.chance == 1 and self.best.value > self.played.value:
            return "slow"
        return next((name for least, name in _VERDICTS if self._weight >= least), None)

    def as_dict(self) -> dict[str, Any]:
        lines = {"played": self.played.as_dict(), "best": self.best.as_dict()}
        return vars(self) | lines | {"loss": self.loss, "verdict": self.verdict}


def analyse(
    game: Game | Position,
    bot: str = "search:ms=1000",
    *,
    lines: int = 3,
    tick: Callable[[], object] | None = None,
) -> Analysis:
    """The best few turns, best first. `bot` sets the search's limits; `tick` is as for `Bot`."""
    found = _native.analyse(bot, history(game), lines, None, tick)
    position = game.position if isinstance(game, Game) else game
    return Analysis(
        position, [Line(**line) for line in found["lines"]], found["depth"], found["nodes"]
    )


def review(
    game: Game, bot: str = "search:ms=100", *, tick: Callable[[], object] | None = None
) -> Iterator[TurnReview]:
    """Each whole turn of a game beside the best one, both searched to the same depth.

    A turn that keeps a sure win but puts it off has the verdict "slow".
    """
    whole, turns, end = history(_checks.instance(game, Game, "game")), game.turns(), game.position
    _native.check_bot(bot, whole.start)
    if turns and end.winner is None and end.turn == turns[-1].position.turn:
        turns.pop()

    return (
        _reviewed(whole._replace(actions=whole.actions[:first]), position, turn, bot, tick)
        for position, turn, first in turns
    )


def _reviewed(
    past: History, at: Position, turn: Sequence[Action], bot: str, tick: Callable[[], object] | None
) -> TurnReview:
    found = _native.analyse(bot, past, 1, list(turn), tick)["lines"]
    best, played = Line(**found[0]), Line(**found[-1])
    is_best = played.value >= best.value or played.turns[0] == best.turns[0]
    return TurnReview(at.turn, at.mover, played, played if is_best else best)
