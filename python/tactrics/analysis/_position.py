"""The best turns of one position."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from tactrics import _native
from tactrics._util.tables import arrow_table, html_table
from tactrics.bots import BotSpec, History, as_game, history, spec_of
from tactrics.errors import SettingError
from tactrics.game import SEATS, Action, Game, Position

ANALYSIS_BOT = "search:nodes=1000000"
"""Nodes limit it, and not time, so an analysis is the same every time and on any machine."""

_ROUNDS = range(10, 1001)
_LEAD_NODES = 5_000
_DECIDED = 29_000


def text_of(turn: list[Action]) -> str:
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
        return vars(self) | {"turns": list(map(text_of, self.turns))}


@dataclass(frozen=True)
class Proof:
    """What trying every reply has shown, between two seats. It is a fact, and no estimate."""

    winner: int | None = None
    turns: int | None = None
    """The `winner` wins within so many turns of its own, whatever the other seat plays."""
    held_turns: int | None = None
    """The mover has a held router, and has one again after each of its so many turns, if the
    other seat chooses from a table of so many `replies`."""
    replies: int | None = None

    def __str__(self) -> str:
        if self.winner is not None:
            return f"{SEATS[self.winner]} wins in {self.turns}, whatever is played."
        return (
            f"The hold stands for this round: all {self.held_turns:,} turns were tried, "
            f"and {self.replies:,} replies answer them."
        )


@dataclass(frozen=True, repr=False)
class Analysis:
    position: Position
    lines: list[Line]
    depth: int
    nodes: int
    is_held: bool
    """Whether the position is only a draw by holding, as far as the search sees."""
    proof: Proof | None = None

    def as_dict(self) -> dict[str, Any]:
        lines, proof = [line.as_dict() for line in self.lines], self.proof and vars(self.proof)
        return vars(self) | {"position": str(self.position), "lines": lines, "proof": proof}

    def __repr__(self) -> str:
        best = self.lines[0]
        return f"<Analysis to depth {self.depth}: {text_of(best.turns[0])}, lead {best.lead:.0%}>"

    def _repr_html_(self) -> str:
        rows = [
            [f"{n.lead:.0%}", f"{n.chance:.0%}", ", ".join(map(text_of, n.turns))]
            for n in self.lines
        ]
        table = html_table([["Lead", "Score", "Turns"], *rows], str(self.proof or ""))
        return self.position.svg(arrows=self.lines[0].turns[0]) + table

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with a row for each line."""
        chances = ("chance", "win", "draw", "loss", "lead")
        return arrow_table(
            turn=("string", [text_of(line.turns[0]) for line in self.lines]),
            line=("string", [", ".join(map(text_of, line.turns)) for line in self.lines]),
            value=("int64", [line.value for line in self.lines]),
            **{name: ("double", [getattr(line, name) for line in self.lines]) for name in chances},
        )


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


def searcher(bot: str | BotSpec, game: History) -> BotSpec:
    if (spec := spec_of(bot)).family != "search":
        raise SettingError("only the bot search can analyse, as in search:ms=500")
    if spec.option("patience") not in (None, "never"):
        raise SettingError("patience has no effect on an analysis, which never gives up a hold")
    spec.check(game.start)
    return spec


def stays_held(position: Position, line: Line) -> bool:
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
    bot: str | BotSpec = ANALYSIS_BOT,
    *,
    lines: int = 3,
    prove: bool = True,
    tick: Callable[[], object] | None = None,
) -> Analysis:
    """The best few turns, best first. `bot` sets the search's limits; `tick` is as for `Bot`.

    With `prove`, a win or a hold that the search sees is then checked against every reply, which
    can take a few tenths of a second.
    """
    game = as_game(game)
    spec, judged = searcher(bot, past := history(game)), as_judged(game)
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
    is_held = judged is not game and stays_held(game.position, best[0])
    proof = proof_of(game, best[0], tick) if prove else None
    return Analysis(game.position, best, found["depth"], found["nodes"], is_held, proof)


def proof_of(game: Game, best: Line, tick: Callable[[], object] | None) -> Proof | None:
    """It is only tried where the search has seen the end, or where the mover is held."""
    if abs(best.value) < _DECIDED and not stays_held(game.position, best):
        return None
    found = _native.prove(game.state, best.turns[0], tick)
    (winner, turns), (held, replies) = (found[kind] or (None, None) for kind in ("win", "hold"))
    return Proof(winner, turns, held, replies) if any(found.values()) else None
