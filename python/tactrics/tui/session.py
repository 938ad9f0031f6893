"""A game in hand: who may act, what can be taken back, and where it is kept. No widgets here."""

import os
import time
from pathlib import Path

import platformdirs

from tactrics._native import Action, Position
from tactrics._records.record import TERMINATION
from tactrics.errors import IllegalActionError
from tactrics.game import Game
from tactrics.tui.seats import HUMAN, Seat, harmless, seats_of, tags_of

_END = Action("end")
_UNCONFIRMED = "Unconfirmed"


def games_folder() -> Path:
    home = os.environ.get("TACTRICS_HOME") or platformdirs.user_data_dir("tactrics", False)
    return Path(home, "games")


def kept_games() -> list[Path]:
    """Autosaved games, the last played first."""
    try:
        return sorted(games_folder().glob("*.tgn"), key=os.path.getmtime, reverse=True)
    except OSError:
        return []


class Session:
    def __init__(
        self, game: Game, seats: list[Seat] | None = None, path: Path | None = None
    ) -> None:
        self.game, self.seats = game, seats or seats_of(game)
        self.game.tags.update(tags_of(self.seats))
        self.path = (
            path or games_folder() / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}.tgn"
        )
        self.max_turns: int | None = None
        self._future: list[Action] = []
        self.unconfirmed = game.tags.pop(_UNCONFIRMED, None) is not None and self._has_just_closed()
        """A person has used up a turn, and may still take it back."""

    @property
    def position(self) -> Position:
        return self.game.position

    @property
    def is_over(self) -> bool:
        return self.position.winner is not None or TERMINATION in self.game.tags

    @property
    def seat_in_hand(self) -> int:
        """The mover, or the seat that has yet to confirm."""
        return (self.position.mover - self.unconfirmed) % len(self.seats)

    @property
    def awaits_person(self) -> bool:
        return not self.is_over and self.seats[self.seat_in_hand].who == HUMAN

    @property
    def awaits_bot(self) -> bool:
        return not self.is_over and not self.awaits_person

    def _has_just_closed(self) -> bool:
        """Whether a person's last rotation used up a turn in a game with others."""
        if not self.game.actions or self.is_over or len(self.seats) == 1:
            return False
        by_person = self.seats[self.position.mover - 1].who == HUMAN
        return by_person and self.position.actions_used == 0 and self.game.actions[-1] != _END

    def outcome(self) -> str:
        """How the game ended, in words."""
        winner, reason = self.game.winner, harmless(self.game.tags.get(TERMINATION, ""), 200)
        if reason:
            return (
                reason[0].upper()
                + reason[1:]
                + ("." if winner is None else f": {self.seats[winner].label} wins.")
            )
        if winner is None:
            return "The game was stopped."
        if len(self.seats) == 1:
            return f"Solved in {self.rotations} actions."
        return f"{self.seats[winner].label} wins in turn {self.position.turn}."

    @property
    def rotations(self) -> int:
        return sum(action != _END for action in self.game.actions)

    def last_turn(self) -> tuple[Action, ...]:
        """The turn being played by a bot, or else the last turn before the seat in hand."""
        now = self.position.turn - self.unconfirmed
        before = [
            t for t in self.game.turns()[-2:] if t.position.turn < now or not self.awaits_person
        ]
        return before[-1].actions if before else ()

    def cost(self, action: Action) -> int:
        """The controllers that a person's action would spend. Raises if it cannot be played now."""
        if self.is_over:
            raise IllegalActionError("The game is over.")
        if self.awaits_bot:
            raise IllegalActionError(f"It is {self.seats[self.seat_in_hand].label}'s turn.")
        if self.unconfirmed:
            raise IllegalActionError("No actions left: confirm with Enter, or undo with u.")
        return self.position.cost(action)

    def play(self, action: Action) -> None:
        self.game.play(action)
        self._future.clear()
        self.unconfirmed = self._has_just_closed()
        self._check_cap()

    def confirm(self) -> None:
        if self.unconfirmed:
            self.unconfirmed = False
            self._check_cap()
        else:
            self.cost(_END)
            self.play(_END)

    def _check_cap(self) -> None:
        played = self.position.turn - self.game.start.turn
        if self.max_turns and played >= self.max_turns and not (self.unconfirmed or self.is_over):
            self.game.stop("the turn cap was reached")

    def undo(self) -> None:
        """Takes back a person's last rotation, and all that followed it."""
        played = zip(self.game.positions, self.game.actions, strict=False)
        own = [i for i, (at, action) in enumerate(played) if self._is_persons(at, action)]
        if not own:
            raise IllegalActionError("There is nothing to undo.")
        self._future += [self.game.undo() for _ in self.game.actions[own[-1] :]]
        self.unconfirmed = False

    def redo(self) -> None:
        if not self._future:
            raise IllegalActionError("There is nothing to redo.")
        self.game.play(self._future.pop())
        while self._future and not self._is_persons(self.position, self._future[-1]):
            self.game.play(self._future.pop())
        self.unconfirmed = not self._future and self._has_just_closed()

    def _is_persons(self, position: Position, action: Action) -> bool:
        return self.seats[position.mover].who == HUMAN and action != _END

    def resign(self) -> None:
        """For the person in hand, or else the first at the board."""
        people = [i for i, seat in enumerate(self.seats) if seat.who == HUMAN]
        seat = self.seat_in_hand if self.awaits_person or not people else people[0]
        self.game.stop(
            f"{self.seats[seat].label} resigned", 1 - seat if len(self.seats) == 2 else None
        )
        self.unconfirmed = False

    def save(self, path: Path) -> None:
        record = self.game.copy()
        if self.unconfirmed:
            record.tags[_UNCONFIRMED] = "yes"
        record.save(path)

    def autosave(self) -> None:
        if self.game.actions or self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.save(self.path)

    def rematch(self) -> "Session":
        """The same set-up. Everyone moves up a seat, so that another starts."""
        again = Session(Game(self.game.start), self.seats[1:] + self.seats[:1])
        again.max_turns = self.max_turns
        return again
