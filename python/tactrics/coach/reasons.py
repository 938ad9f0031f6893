"""Why a turn was a mistake, in one sentence that the board bears out.

The turn that was played and the better one are each followed by the best replies, up to the seat's
next turn. A reason is something that is true after the one and not after the other. If nothing
plain tells them apart, no reason is given.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from tactrics._native import distance, winning_turn
from tactrics._util.language import marked, tr, trn
from tactrics._util.threads import Tick
from tactrics.bots import Bot
from tactrics.game import SEATS, TOWERS, Action, Game, Position
from tactrics.play.sketch import Sketch

Turns = Sequence[Sequence[Action]]
_REPLIER = "search:nodes=3000"
_CLEAR_ACTIONS = 2
"""A difference in the race of so many actions is plain enough to come before one in the pips."""

THEMES = {
    "missed_win": marked("A missed win"),
    "loss": marked("Defence"),
    "held": marked("A held router"),
    "hold_lost": marked("A lost hold"),
    "locked": marked("A locked tower"),
    "missed_hold": marked("A missed hold"),
    "behind": marked("The race"),
    "race": marked("The race"),
    "nearest": marked("Nearest to home"),
}
"""Each kind of reason, with the theme of a puzzle that is made of such a mistake."""


class Cause(NamedTuple):
    kind: str
    rival: int = 0
    numbers: tuple[int, int] = (0, 0)
    tower: str = ""

    def __str__(self) -> str:
        seat, (first, second) = SEATS[self.rival], self.numbers
        match self.kind:
            case "missed_win":
                return tr("A win is missed: you could have got home in this turn.")
            case "loss":
                return tr("The game is lost at once: {seat} wins.", seat=seat)
            case "held":
                return trn(
                    "A router of yours is held: you can turn no tower next to it.",
                    "{count} of your routers are held: you can turn no tower next to them.",
                    first,
                )
            case "hold_lost":
                return tr("A hold is lost: a router of {seat} is free again.", seat=seat)
            case "locked":
                return tr("Tower {tower} is locked, and you need it to get on.", tower=self.tower)
            case "missed_hold":
                return tr("A hold is missed: you could have held a router of {seat}.", seat=seat)
            case "behind":
                return trn(
                    "You are {count} action behind: you need {own} to get home, {seat} {theirs}.",
                    "You are {count} actions behind: you need {own} to get home, {seat} {theirs}.",
                    first - second,
                    own=first,
                    theirs=second,
                    seat=seat,
                )
            case "race":
                return trn(
                    "The race stands {count} action worse for you than after the best turn.",
                    "The race stands {count} actions worse for you than after the best turn.",
                    first,
                )
        return tr(
            "{seat} leads if the game stands still, with {theirs} pips at best against your {own}.",
            seat=seat,
            own=first,
            theirs=second,
        )


@dataclass(frozen=True)
class Explanation:
    cause: Cause
    played: list[list[Action]]
    """The turn, and then the replies that punish it."""
    better: list[list[Action]]
    """The better turn, and the best replies to it."""

    @property
    def reply(self) -> list[Action]:
        return list(chain.from_iterable(self.played[1:]))


class _Round(NamedTuple):
    """A turn with its replies."""

    turns: list[list[Action]]
    after_turn: Position
    game: Game
    """After the replies."""

    @property
    def end(self) -> Position:
        return self.game.position


def _round(before: Game, line: Turns, tick: Tick) -> _Round:
    """Where the line stops short of the seat's next turn, a brief search finds the replies."""
    game, turns, after_turn = before.bare(), list[list[Action]](), before.position
    while not game.outcome and len(turns) < before.start.players:
        known = line[len(turns)] if len(turns) < len(line) else None
        if turns and (win := winning_turn(game.position)):
            known = win
        turns.append(list(known or Bot(_REPLIER, 0).choose(game, tick)))
        for action in turns[-1]:
            game.play(action)
        if len(turns) == 1:
            after_turn = game.position
    return _Round(turns, after_turn, game)


def _shortening_towers(position: Position) -> set[str]:
    """The towers whose rotation would bring the mover nearer to home, free or not."""
    seat, board = position.mover, Sketch.of(position)
    own = tuple(0 if owner == seat else None for owner in board.cells)
    goal = next((rule for rule in position.house.split(",") if rule.startswith("goal")), "")
    alone = Position(str(Sketch(own, position.targets[seat], ((),), 4, "off", goal)))
    turning = (action for action in alone.legal_actions() if action.tower)
    return {
        str(action.tower) for action in turning if distance(alone.play(action)) < distance(alone)
    }


def _open_ways(position: Position) -> set[str]:
    return {tower for tower in _shortening_towers(position) if position.is_legal(f"{tower}+")}


@dataclass(frozen=True)
class _Comparison:
    """Each method gives its kind of cause, if that tells the two rounds apart."""

    start: Position
    played: _Round
    better: _Round

    @property
    def seat(self) -> int:
        return self.start.mover

    @property
    def rivals(self) -> list[int]:
        return [other for other in range(self.start.players) if other != self.seat]

    def missed_win(self) -> Cause | None:
        is_missed = self.better.after_turn.winner == self.seat != self.played.after_turn.winner
        return Cause("missed_win") if is_missed else None

    def loss(self) -> Cause | None:
        winner = self.played.game.winner
        if winner is not None and winner != self.seat and self.better.game.winner != winner:
            return Cause("loss", winner)
        return None

    def held(self) -> Cause | None:
        count = len(self.played.end.held(self.seat))
        if count > len(self.better.end.held(self.seat)):
            return Cause("held", numbers=(count, 0))
        return None

    def _held_counts(self, rival: int) -> tuple[int, int, int]:
        """The rival's held routers at the start, after the played round and after the better."""
        start, played, better = self.start, self.played.end, self.better.end
        return len(start.held(rival)), len(played.held(rival)), len(better.held(rival))

    def hold_lost(self) -> Cause | None:
        for rival in self.rivals:
            at_first, played, better = self._held_counts(rival)
            if played < min(at_first, better):
                return Cause("hold_lost", rival)
        return None

    def missed_hold(self) -> Cause | None:
        for rival in self.rivals:
            _, played, better = self._held_counts(rival)
            if played < better and self.better.after_turn.held(rival):
                return Cause("missed_hold", rival)
        return None

    def locked(self) -> Cause | None:
        """Every tower that leads the seat on is locked, and after the better turn one is free."""
        if _open_ways(self.played.end) or not _open_ways(self.better.end):
            return None
        return Cause("locked", tower=min(_shortening_towers(self.played.end), key=TOWERS.index))

    def _race(self, position: Position) -> tuple[int, int, int]:
        """The seat's distance, its nearest rival's, and that rival."""
        theirs, rival = min((distance(position, rival), rival) for rival in self.rivals)
        return distance(position, self.seat), theirs, rival

    def race(self, least: int = 1) -> Cause | None:
        own, theirs, rival = self._race(self.played.end)
        best_own, best_theirs, _ = self._race(self.better.end)
        if (lost := (own - theirs) - (best_own - best_theirs)) < least:
            return None
        if own > theirs and best_own <= best_theirs:
            return Cause("behind", rival, (own, theirs))
        return Cause("race", rival, (lost, 0))

    def clear_race(self) -> Cause | None:
        return self.race(_CLEAR_ACTIONS)

    def nearest(self) -> Cause | None:
        game, leader = self.played.game, self.played.game.leader
        if leader is None or leader == self.seat or self.better.game.leader != self.seat:
            return None
        return Cause("nearest", leader, (game.records[self.seat], game.records[leader]))

    def cause(self) -> Cause | None:
        """The plainest that there is."""
        checks: list[Callable[[], Cause | None]] = [self.missed_win, self.loss]
        if not (self.played.game.outcome or self.better.game.outcome):
            checks += [self.held, self.hold_lost, self.locked, self.missed_hold]
            checks += [self.clear_race, self.nearest, self.race]
        return next(filter(None, (check() for check in checks)), None)


def explain(before: Game, played: Turns, better: Turns, tick: Tick = None) -> Explanation | None:
    """Why the first turn of `played` is worse than that of `better`, in a game with rivals.

    Each line begins where `before` stands, and may go on with the replies that a search expects.
    """
    if before.start.players < 2:
        return None
    rounds = _round(before, played, tick), _round(before, better, tick)
    cause = _Comparison(before.position, *rounds).cause()
    return cause and Explanation(cause, rounds[0].turns, rounds[1].turns)
