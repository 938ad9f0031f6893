"""The search's advice to a person: a hint with its reason, and the chances."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from tactrics._native import distance
from tactrics._util.text import counted
from tactrics._util.threads import Tick
from tactrics.analysis import analyse, as_judged
from tactrics.bots import Bot
from tactrics.game import SEATS, Action, Game, Position


def after(position: Position, actions: Sequence[Action]) -> Position:
    return reduce(Position.play, actions, position)


def can_win(position: Position) -> bool:
    """Whether the mover has a winning turn. `greedy` never misses one."""
    if position.winner is not None:
        return False
    return after(position, Bot("greedy", 0).choose(position)).winner == position.mover


def reason_for(position: Position, turn: Sequence[Action]) -> str:
    """What a whole turn achieves, in a few words."""
    seat, end = position.mover, after(position, turn)
    if end.winner == seat:
        return "wins"
    rivals, gain = set(range(end.players)) - {seat}, distance(position, seat) - distance(end, seat)
    if rivals and can_win(after(position, Bot("quick", 0).choose(position))) and not can_win(end):
        return f"stops {SEATS[end.mover]} from winning"
    facts = [f"gains {counted(gain, 'step')}"] * (gain > 0)
    facts += ["frees a router"] * (len(end.held(seat)) < len(position.held(seat)))
    facts += [f"{a.kind}s tower {a.places[1]}" for a in turn if a.kind in ("claim", "capture")]
    for rival in sorted(rivals):
        if len(end.held(rival)) > len(position.held(rival)):
            facts.append(f"holds a router of {SEATS[rival]}")
        elif (loss := distance(end, rival) - distance(position, rival)) > 0:
            facts.append(f"costs {SEATS[rival]} {counted(loss, 'step')}")
    return " and ".join(facts[:2]) or "keeps your position"


@dataclass(frozen=True)
class Hint:
    past: list[Action]
    """The game's actions before the hint."""
    turn: list[Action]
    reason: str

    def rest(self, game: Game) -> list[Action] | None:
        """What is left of the hint, or None if the game has gone another way."""
        played, planned = game.actions, self.past + self.turn
        follows = len(played) >= len(self.past) and played == planned[: len(played)]
        return planned[len(played) :] if follows else None


def hint(game: Game, tick: Tick = None, bot: str = "search:ms=300") -> Hint:
    """The best rest of the mover's turn."""
    turn = analyse(as_judged(game), bot, lines=1, tick=tick).lines[0].turns[0]
    return Hint(game.actions, turn, reason_for(game.position, turn))
