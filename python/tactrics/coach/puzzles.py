"""Puzzles: alone against par, and tactics for two, which a search finds in fresh games."""

import datetime
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

from tactrics import _native
from tactrics._native import distance
from tactrics._util.seeds import derived_seed
from tactrics._util.text import counted
from tactrics._util.threads import Tick
from tactrics.bots import Bot, play_on
from tactrics.coach.advice import after, can_win
from tactrics.game import Action, Game, Position

PARS = range(3, 31)
SOLITAIRE, TACTICS = "solitaire", "tactics"

_SOLVER = "search:nodes=5000"


@dataclass(frozen=True)
class _Tactic:
    goal: str
    is_posed: Callable[[Position], bool]
    is_met: Callable[[Position, Position], bool]
    """Of the start, and of the position after the turn."""


_TACTICS = {
    "win": _Tactic(
        "Win in this turn",
        lambda start: 1 < distance(start, start.mover) <= start.actions_left,
        lambda start, end: end.winner == start.mover,
    ),
    "threat": _Tactic(
        "Stop the other seat from winning in its next turn",
        lambda start: distance(start, 1 - start.mover) <= 4 and not can_win(start),
        lambda start, end: end.winner in (None, start.mover) and not can_win(end),
    ),
    "hold": _Tactic(
        "Free your held routers, and end the turn nearer to home",
        lambda start: bool(start.held(start.mover)),
        lambda start, end: (
            not end.held(start.mover)
            and end.winner in (None, start.mover)
            and distance(end, start.mover) < distance(start, start.mover)
        ),
    ),
}


def rotations(actions: list[Action]) -> int:
    return sum(action.tower is not None for action in actions)


@dataclass(frozen=True)
class Puzzle:
    start: Position
    kind: str = SOLITAIRE
    """Or one of the tactics: "win", "threat" or "hold"."""
    solution: tuple[Action, ...] = ()
    """Of a tactic. Any other turn that meets the goal counts too."""

    @property
    def goal(self) -> str:
        if self.kind == SOLITAIRE:
            return f"Get home in {counted(distance(self.start), 'action')}"
        return _TACTICS[self.kind].goal

    def verdict(self, game: Game) -> bool | None:
        """Whether a game from the start has solved the puzzle; None while it may still."""
        if self.kind == SOLITAIRE:
            is_par = game.winner == 0 and rotations(game.actions) <= distance(self.start)
            return is_par if game.outcome else None
        if not game.turns_played:
            return None
        return _TACTICS[self.kind].is_met(self.start, game.position)


def _positions(seed: int, tick: Tick) -> Iterator[Position]:
    """The starts of turns in one game after another."""
    for number in count():
        game, bot = Game(max_turns=60), Bot("level6", derived_seed(seed, number))
        yield from (position for position in play_on(game, bot, tick) if game.turns_played > 4)


def _tactic(kind: str, length: int, seed: int, tick: Tick) -> Puzzle:
    """The search's turn meets the goal, and the shortest that does has `length` rotations."""
    tactic, solver, racer = _TACTICS[kind], Bot(_SOLVER, 0), Bot("quick", 0)

    def meets(start: Position, turn: list[Action]) -> bool:
        return tactic.is_met(start, after(start, turn))

    def is_obvious(start: Position) -> bool:
        return (kind != "win" or length > 3) and meets(start, racer.choose(start))

    posed = (p for p in _positions(seed, tick) if tactic.is_posed(p) and not is_obvious(p))
    tried = ((start, solver.choose(start)) for start in posed)
    return next(
        Puzzle(start, kind, tuple(turn))
        for start, turn in tried
        if meets(start, turn) and _fewest(start, tactic, length) == length
    )


def _fewest(start: Position, tactic: _Tactic, most: int) -> int | None:
    """The fewest rotations that meet the goal, by trying all turns of up to `most`."""
    layer = {start}
    for length in range(1, most + 1):
        layer = {now.play(a) for now in layer for a in now.legal_actions() if a.tower}
        for now in layer:
            is_over = now.turn != start.turn or now.winner is not None
            if tactic.is_met(start, now if is_over else now.play("end")):
                return length
    return None


def make_puzzle(series: str, rank: int, seed: int, tick: Tick = None) -> Puzzle:
    """A puzzle of the series "solitaire" or "tactics". Each `rank`, from 0, is a little harder."""
    if series == SOLITAIRE:
        return Puzzle(_native.puzzle(PARS[min(rank, len(PARS) - 1)], seed))
    kind = list(_TACTICS)[rank % len(_TACTICS)]
    shortest = 1 if kind == "threat" else 2
    return _tactic(kind, shortest + min(rank // len(_TACTICS), 2), seed, tick)


def daily_puzzle(day: datetime.date, tick: Tick = None) -> Puzzle:
    """The same for everyone who has this release, since the date is its seed."""
    number = day.toordinal()
    return make_puzzle(*((TACTICS, 3 + number % 3) if number % 4 else (SOLITAIRE, 5)), number, tick)
