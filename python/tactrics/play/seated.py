"""A game with its seats, which is what every front end shows. Sessions add their commands to it."""

from abc import ABC, abstractmethod

from tactrics._util.language import tr, translator
from tactrics._util.text import explain
from tactrics.bots import mark_yielded
from tactrics.errors import IllegalActionError, SettingError, TactricsError
from tactrics.game import SEATS, Action, Game, Outcome, Position
from tactrics.play import messages as message
from tactrics.play.draft import END, DraftGame
from tactrics.play.leaving import Leaving
from tactrics.play.messages import Command, Event, Move
from tactrics.play.notes import Notes
from tactrics.play.seats import HUMAN, Seat, called, tags_of
from tactrics.play.storage import Storage

STALLED_ROUNDS = 10
"""After so many rounds without progress, a game without a standoff rule counts as stalled."""


def legal(position: Position, action: Action | int | str) -> Action:
    """The action, or else its refusal in the language that is spoken."""
    translate = translator()
    if translate and not isinstance(action, int) and (cause := position.refusal(action, translate)):
        raise IllegalActionError(tr("{action} is illegal: {cause}", action=action, cause=cause))
    return position.action(action)


class SeatedGame(ABC):
    def __init__(self, game: Game, seats: list[Seat], storage: Storage | None = None) -> None:
        if len(seats) != game.start.players:
            raise SettingError(f"the game has {game.start.players} seats, not {len(seats)}")
        self.game, self.seats, self.storage = game, seats, storage
        self.people = [index for index, seat in enumerate(seats) if seat.who == HUMAN]
        self.notes = Notes.taken_from(game, self.people)
        self.draft = DraftGame(game, self.people, self.notes)
        self.save_error: str | None = None
        """Why the last save failed, if it did."""
        game.tags.update(tags_of(seats))

    @abstractmethod
    def apply(self, seat: int, command: Command) -> list[Event]:
        """Carries out a seat's command, or raises `IllegalActionError` and changes nothing."""

    # How things stand

    @property
    def position(self) -> Position:
        return self.game.position

    @property
    def unconfirmed(self) -> bool:
        """A person has used up a turn, and may still take it back."""
        return self.notes.is_unconfirmed

    @property
    def outcome(self) -> Outcome | None:
        """The game's outcome, once the turn that brought it is confirmed."""
        return None if self.unconfirmed else self.game.outcome

    @property
    def is_over(self) -> bool:
        return self.outcome is not None

    @property
    def is_stalled(self) -> bool:
        """Whether nobody makes progress, and no rule will ever end the game."""
        players = len(self.seats)
        is_endless = self.game.clock is None and players > 1 and not self.is_over
        return is_endless and self.game.stalled - self.unconfirmed >= STALLED_ROUNDS * players

    @property
    def seat_in_hand(self) -> int:
        """The mover, or the seat that has yet to confirm."""
        return (self.position.mover - self.unconfirmed) % len(self.seats)

    @property
    def awaits_person(self) -> bool:
        return not (self.is_over or self.leaving) and self.seat_in_hand in self.people

    @property
    def awaits_bot(self) -> bool:
        return not (self.is_over or self.leaving) and self.seat_in_hand not in self.people

    @property
    def leaving(self) -> Leaving | None:
        """The seat that was given up, while the people in its `undecided` have yet to answer."""
        return self.notes.leaving

    @property
    def turn_began(self) -> int:
        """The number of actions before the turn in hand."""
        turn = self.position.turn - self.unconfirmed
        firsts = (last.first for last in self.game.turns(1) if last.position.turn == turn)
        return next(firsts, self.game.action_count)

    @property
    def drafted(self) -> int:
        """The actions of the turn in hand."""
        return 0 if self.is_over else self.game.action_count - self.turn_began

    def called(self, seat: int) -> str:
        """The seat's name with its letter and colour, which tell five of one name apart."""
        return called(self.seats, seat)

    def cost(self, seat: int, action: Action) -> int:
        """The controllers that the action would spend. Raises if `seat` cannot play it now."""
        self.check_turn(seat)
        return self.position.cost(legal(self.position, action))

    def check_turn(self, seat: int, *, drafting: bool = True) -> None:
        self.check_not_over()
        if self.leaving:
            raise IllegalActionError(tr("The game waits until all have said whether they play on."))
        if seat != self.seat_in_hand:
            mover = self.seats[self.seat_in_hand]
            facts = {
                "name": mover.label,
                "seat": SEATS[self.seat_in_hand],
                "colour": tr(mover.colour),
            }
            raise IllegalActionError(tr("It is {name}'s turn ({seat}, {colour}).", **facts))
        if drafting and self.unconfirmed:
            raise IllegalActionError(tr("No actions left: confirm the turn, or undo."))

    def check_not_over(self) -> None:
        if self.is_over:
            raise IllegalActionError(tr("The game is over."))

    def mark_helped(self) -> None:
        """Notes that a person has had advice. Such a game is not rated."""
        self.notes.is_helped = True

    def reseat(self, number: int, seat: Seat) -> None:
        self.seats[number] = seat
        if seat.is_bot and number in self.people:
            self.people.remove(number)
        self.game.tags.update(tags_of(self.seats))

    # Moving

    def _move(self, seat: int, command: Move) -> list[Event]:
        match command:
            case message.Play(action, yielded):
                self.check_turn(seat)
                self.draft.play(action := legal(self.position, action))
                if yielded:
                    mark_yielded(self.game, seat)
                return [message.Played(seat, action)]
            case message.Confirm():
                self.check_turn(seat, drafting=False)
                played = [] if self.unconfirmed else self._move(seat, message.Play(END))
                self.notes.is_unconfirmed = False
                return [*played, message.Confirmed(seat)]
        if seat not in self.people:
            raise IllegalActionError(tr("Only a person can undo or redo."))
        if self.leaving:
            self.check_turn(seat)
        if isinstance(command, message.Redo):
            return [message.Played(*again) for again in self.draft.redo()]
        movers = self.draft.undo()
        if set(movers) - set(self.people):
            self.mark_helped()
        return [message.TakenBack(len(movers))]

    def _move_in_own_turn(self, seat: int, command: Move) -> list[Event]:
        """The same where people sit apart, so that `Undo` reaches no turn that was handed on."""
        if isinstance(command, message.Undo | message.Redo):
            self.check_turn(seat, drafting=False)
        if isinstance(command, message.Undo) and not self.drafted:
            raise IllegalActionError(tr("This turn has nothing to undo. Ask for a take-back."))
        return self._move(seat, command)

    # Keeping

    def tags(self) -> dict[str, str]:
        """Those of `record()`."""
        return self.game.tags | self.notes.tags()

    def record(self) -> Game:
        """A copy of the game from which a new session goes on exactly here."""
        record = self.game.copy()
        record.tags = self.tags()
        return record

    def save(self) -> list[Event]:
        """Gives the storage the game as it stands. A run of failures makes one event."""
        was_failing, self.save_error = self.save_error is not None, None
        try:
            if self.storage is not None:
                self.storage.keep(self.record())
        except (OSError, TactricsError) as error:
            self.save_error = explain(error)
            return [] if was_failing else [message.SaveFailed(self.save_error)]
        return []
