"""Puzzles: alone against par, and tactics for two from the book, which `composing` makes."""

import datetime
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import accumulate, pairwise
from typing import NamedTuple

from tactrics import _native
from tactrics._native import distance
from tactrics._util.language import marked, tr, trn
from tactrics._util.threads import Tick
from tactrics.coach.advice import can_win
from tactrics.coach.reasons import explain
from tactrics.game import Action, Game, Position

PARS = range(3, 31)
GRADES = range(1, 5)
SOLITAIRE, TACTICS = "solitaire", "tactics"


class Tactic(NamedTuple):
    goal: str
    is_met: Callable[[Position, Position], bool]
    """Of the start, and of the position after the turn."""


KINDS = {
    "win": Tactic(marked("Win in this turn"), lambda start, end: end.winner == start.mover),
    "threat": Tactic(
        marked("Stop the other seat from winning in its next turn"),
        lambda start, end: end.winner in (None, start.mover) and not can_win(end),
    ),
    "hold": Tactic(
        marked("Free your held routers, and end the turn nearer to home"),
        lambda start, end: (
            not end.held(start.mover)
            and end.winner in (None, start.mover)
            and distance(end, start.mover) < distance(start, start.mover)
        ),
    ),
}
THEMES = {
    TACTICS: marked("Mixed tactics"),
    "win": marked("Win in one turn"),
    "threat": marked("Defence"),
    "hold": marked("Break a hold"),
    SOLITAIRE: marked("The shortest way, alone"),
}
"""The series of puzzles. All but the first have one kind each."""


class Refutation(NamedTuple):
    """Why a try has failed, and the reply that shows it, if there is one."""

    text: str
    reply: list[Action]


def rotations(actions: list[Action]) -> int:
    return sum(action.tower is not None for action in actions)


@dataclass(frozen=True)
class Puzzle:
    """A position with a goal: to get home in par, or a tactic for one turn."""

    start: Position
    kind: str = SOLITAIRE
    """Or one of the tactics: "win", "threat" or "hold"."""
    solution: tuple[Action, ...] = ()
    """Of a tactic. Only the turns that lead to the same position meet the goal."""

    @property
    def grade(self) -> int:
        """Of a tactic: the actions that it takes, which are all that the turn has left."""
        return len(self.solution)

    @property
    def theme(self) -> str:
        return tr(THEMES[self.kind])

    @property
    def rating(self) -> int:
        """A guess at how hard it is, on the scale of the levels. No person's results are in it.

        It rises with the turns to choose from, and with each action that gains no step.
        """
        if self.kind == SOLITAIRE:
            return 300 + 100 * distance(self.start)
        seat = self.start.mover
        boards = accumulate(self.solution, Position.play, initial=self.start)
        quiet = sum(distance(b, seat) >= distance(a, seat) for a, b in pairwise(boards))
        return 50 * round(4 + 2.5 * math.log2(len(self.start.legal_turns())) + 3 * quiet)

    @property
    def goal(self) -> str:
        if self.kind == SOLITAIRE:
            return trn(
                "Get home in {count} action", "Get home in {count} actions", distance(self.start)
            )
        return tr(KINDS[self.kind].goal)

    def verdict(self, game: Game) -> bool | None:
        """Whether a game from the start has solved the puzzle; None while it may still."""
        if self.kind == SOLITAIRE:
            is_par = game.winner == 0 and rotations(game.actions) <= distance(self.start)
            return is_par if game.outcome else None
        if not game.turns_played:
            return None
        if self.solution:
            return game.position == self.start.play(self.solution)
        return KINDS[self.kind].is_met(self.start, game.position)

    def refutation(self, game: Game, tick: Tick = None) -> Refutation | None:
        """Why a game from the start has not solved the puzzle, if that is sure."""
        if self.kind == SOLITAIRE:
            return _first_detour(game)
        seat, end = self.start.mover, game.position
        if self.kind == "hold" and end.winner is None:
            if end.held(seat):
                return Refutation(tr("A router of yours is still held."), [])
            return Refutation(tr("Your routers are free, but no nearer to home."), [])
        why = explain(game.until(0), [game.actions], [self.solution], tick)
        return Refutation(str(why.cause), why.reply) if why else None


def _first_detour(game: Game) -> Refutation | None:
    rotated = [step for step in map(game.step, range(game.action_count)) if step[1].tower]
    for number, (position, action) in enumerate(rotated, 1):
        if distance(position.play(action)) >= distance(position):
            said = tr(
                "Action {number}, {action}, brought you no nearer to home.",
                number=number,
                action=action,
            )
            return Refutation(said, [])
    return None


@cache
def book() -> list[Puzzle]:
    lines = files(__package__).joinpath("puzzles.txt").read_text("utf-8").splitlines()
    fields = (line.split(" | ") for line in lines)
    return [
        Puzzle(Position(at), kind, tuple(map(Action, turn.split()))) for kind, at, turn in fields
    ]


def make_puzzle(series: str, rank: int, seed: int, tick: Tick = None) -> Puzzle:
    """A puzzle of the series "solitaire", "tactics", "win", "threat" or "hold".

    Each `rank`, from 0, is a little harder.
    """
    if series == SOLITAIRE:
        return Puzzle(_native.puzzle(PARS[min(rank, len(PARS) - 1)], seed))
    kind = series if series in KINDS else list(KINDS)[rank % len(KINDS)]
    grade = GRADES[min(rank // len(KINDS), len(GRADES) - 1)]
    return random.Random(seed).choice([p for p in book() if (p.kind, p.grade) == (kind, grade)])


def daily_puzzle(day: datetime.date, tick: Tick = None) -> Puzzle:
    """The same for everyone who has this release. None comes again before all have been."""
    fitting = [puzzle for puzzle in book() if puzzle.grade > GRADES[0]]
    random.Random(0).shuffle(fitting)
    return fitting[day.toordinal() % len(fitting)]
