"""What the search thinks of a position, and of each turn of a game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tactrics import _native
from tactrics._util import checks
from tactrics.bots import BotSpec, History, as_game, history, spec_of
from tactrics.errors import SettingError
from tactrics.game import Action, Game, Position

__all__ = ["Analysis", "Line", "TurnReview", "analyse", "as_judged", "review", "turning_point"]

_VERDICTS = ((0.3, "blunder"), (0.2, "mistake"), (0.1, "inaccuracy"))
_NOTABLE_LOSS = 0.05
_ROUNDS = range(10, 1001)
_LEAD_NODES = 20_000
_DECIDED = 29_000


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
    win: float
    """The mover's chances of a win, of a game that nobody wins, and of another seat's win."""
    draw: float
    loss: float
    lead: float
    """Who is ahead: the mover's chance if a standstill went to the seat nearest to home."""

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"turns": list(map(_text, self.turns))}


@dataclass(frozen=True)
class Analysis:
    position: Position
    lines: list[Line]
    depth: int
    nodes: int
    is_held: bool
    """Whether the position is only a draw by holding, as far as the search sees."""

    def as_dict(self) -> dict[str, Any]:
        lines = [line.as_dict() for line in self.lines]
        return vars(self) | {"position": str(self.position), "lines": lines}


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


def as_judged(game: Game) -> Game:
    """The game under a rule `nearest` that it has not met, unless it has that rule already.

    Under any other rule the search takes nearly every position for a draw, and sees no mistake.
    """
    players = game.start.players
    rounds = max(game.longest_stall // players + 2, _ROUNDS[0])
    if game.rules.nearest_wins or players == 1 or rounds not in _ROUNDS:
        return game
    judged = Game(game.start, standoff=f"nearest:{rounds}")
    for action in game.actions:
        judged.play(action)
    return judged


def _searcher(bot: str | BotSpec, game: History) -> BotSpec:
    if (spec := spec_of(bot)).family != "search":
        raise SettingError("only the bot search can analyse, as in search:ms=500")
    if spec.option("patience") not in (None, "never"):
        raise SettingError("patience has no effect on an analysis, which never gives up a hold")
    spec.check(game.start)
    return spec


def _is_held(position: Position, line: Line) -> bool:
    """Whether each seat has a held router when its turn comes, through the line's next round."""
    if position.players < 2 or abs(line.value) > _DECIDED:
        return False
    checked = set[int]()
    for turn in [*line.turns[: position.players], []]:
        if not position.held(position.mover):
            return False
        checked.add(position.mover)
        for action in turn:
            position = position.play(action)
    return all(position.held(seat) for seat in set(range(position.players)) - checked)


def analyse(
    game: Game | Position,
    bot: str | BotSpec = "search:ms=1000",
    *,
    lines: int = 3,
    tick: Callable[[], object] | None = None,
) -> Analysis:
    """The best few turns, best first. `bot` sets the search's limits; `tick` is as for `Bot`."""
    game = as_game(game)
    spec, judged = _searcher(bot, past := history(game)), as_judged(game)
    found = _native.analyse(spec, past, lines, None, tick)
    best = [Line(**line, lead=line["chance"]) for line in found["lines"]]
    if judged is not game:
        brief = spec.with_option("ms", None).with_option("nodes", _LEAD_NODES)
        past = history(judged)
        rivals = (_native.analyse(brief, past, 1, line.turns[0], tick)["lines"] for line in best)
        best = [
            line if abs(line.value) > _DECIDED else replace(line, lead=seen[-1]["chance"])
            for line, seen in zip(best, rivals, strict=True)
        ]
    is_held = judged is not game and _is_held(game.position, best[0])
    return Analysis(game.position, best, found["depth"], found["nodes"], is_held)


def review(
    game: Game, bot: str | BotSpec = "search:ms=100", *, tick: Callable[[], object] | None = None
) -> Iterator[TurnReview]:
    """Each whole turn of a game beside the best one, both searched to the same depth.

    Its chances are those of `as_judged(game)`, so that they show who is ahead under any rule.
    A turn that keeps a sure win but puts it off has the verdict "slow".
    """
    judged, turns, end = (
        as_judged(checks.instance(game, Game, "game")),
        game.turns(),
        game.position,
    )
    spec = _searcher(bot, whole := history(judged))
    if turns and end.winner is None and end.turn == turns[-1].position.turn:
        turns.pop()
    return (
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
    is_held = can_draw and _is_held(at, played)
    return TurnReview(at.turn, at.mover, played, played if is_best else best, at.players, is_held)


def turning_point(turns: Sequence[TurnReview]) -> int | None:
    """The place of the turn that gave most away, whoever played it, if any gave much."""
    loss, place = max(((turn.weight, i) for i, turn in enumerate(turns)), default=(0, 0))
    return place if loss >= _NOTABLE_LOSS else None
