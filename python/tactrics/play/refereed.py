"""A session of people who sit apart: each is held to a clock, and to the turns handed on."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from tactrics._util.language import tr
from tactrics._util.text import printable
from tactrics.errors import IllegalActionError, SettingError
from tactrics.game import Game, Reason
from tactrics.play import messages as message
from tactrics.play.clocks import Clocks
from tactrics.play.messages import Command, Event
from tactrics.play.seats import Seat, tags_of
from tactrics.play.session import Session

DRAW, TAKE_BACK, STAND_IN = "draw", "take-back", "stand-in"
LONGEST_NAME = 40


@dataclass(frozen=True)
class OfferTakeBack:
    """Asks to play the seat's last turn again. Bots always agree."""


@dataclass(frozen=True)
class AnswerTakeBack:
    accept: bool


@dataclass(frozen=True)
class Rename:
    name: str


@dataclass(frozen=True)
class Help:
    """Says that the seat takes the engine's advice, which only a person among bots may."""


RefereedCommand = Command | OfferTakeBack | AnswerTakeBack | Rename | Help


class Offer(NamedTuple):
    kind: str
    seat: int


def checked_name(name: str) -> str:
    if len(name := " ".join(name.split())) > LONGEST_NAME:
        raise SettingError(tr("a name has at most {most} characters", most=LONGEST_NAME))
    return printable(name)


class RefereedSession(Session):
    """`Undo` reaches only the seat's own draft. To go further back, it asks the others.

    An offer can be made at any time, once in a turn. It stands until a seat that has not answered
    hands on a turn. People's clocks run from the second round; bots have none.
    """

    def __init__(self, game: Game, seats: list[Seat], clocks: Clocks | None = None) -> None:
        super().__init__(game, seats)
        self._offer: Offer | None = None
        self._offered: set[Offer] = set()
        self._turn_before = self.turns_confirmed
        self.clocks = clocks

    @property
    def turns_confirmed(self) -> int:
        return self.game.turns_played - self.unconfirmed

    @property
    def drafted(self) -> int:
        """The actions of the turn in hand, which `Undo` can take back."""
        return 0 if self.is_over else self.game.action_count - self.turn_began

    @property
    def offer(self) -> Offer | None:
        """What the seats in `undecided` are to answer."""
        return self._offer if self.undecided else None

    def restore_offer(self, offer: Offer | None, undecided: list[int]) -> None:
        self._offer, self.undecided = offer, undecided

    @property
    def loser(self) -> int | None:
        """The seat that gave up; in a crowd that played to the end, the farthest from home."""
        outcome, seats = self.outcome, range(len(self.seats))
        if outcome is None or len(seats) == 1:
            return None
        if outcome.winner is None or self.game.loser is not None:
            return self.game.loser
        return max((s for s in seats if s != outcome.winner), key=self.game.records.__getitem__)

    # Clocks

    @property
    def is_out_of_time(self) -> bool:
        clocks = self.clocks
        return bool(clocks and clocks.deadline is not None and clocks.now() >= clocks.deadline)

    def lose_on_time(self) -> None:
        self._leave(self.seat_in_hand, Reason.TIME)
        self.undecided = []
        self._set_clocks()

    def _set_clocks(self) -> None:
        if self.clocks and self.is_over:
            self.clocks.stop()
        elif self.clocks:
            self.clocks.follow(
                self.turns_confirmed, self.seat_in_hand if self.awaits_person else None
            )

    # Commands

    def apply(self, seat: int, command: RefereedCommand) -> list[Event]:
        self._turn_before = self.turns_confirmed
        any_command: Any = command
        events = super().apply(seat, any_command)
        if self.turns_confirmed != self._turn_before:
            self._offered.clear()
        self._set_clocks()
        return events

    @property
    def _has_handed_on(self) -> bool:
        return self.turns_confirmed > self._turn_before

    def _ends_offer(self, seat: int, command: Command) -> bool:
        has_moved_on = seat in self.undecided or self.offer == (TAKE_BACK, seat)
        return self.is_over or (self._has_handed_on and has_moved_on)

    def _carry_out(self, seat: int, command: RefereedCommand) -> list[Event]:
        match command:
            case Rename(name):
                old = self.seats[seat]
                self.seats[seat] = Seat(
                    old.who, checked_name(name) or old.colour.title(), old.colour
                )
                self.game.tags.update(tags_of(self.seats))
                return []
            case Help():
                if self.people != [seat]:
                    raise IllegalActionError(tr("Against other people the engine gives no advice."))
                self._check_turn(seat, drafting=False)
                self.mark_helped()
                return []
            case OfferTakeBack():
                self._last_turn_of(seat)
                self._open(Offer(TAKE_BACK, seat), self.people)
                return self._take_back_if_agreed(seat)
            case AnswerTakeBack(accept):
                asker = self._answered(TAKE_BACK, seat).seat
                self.undecided = [other for other in self.undecided if accept and other != seat]
                return self._take_back_if_agreed(asker) if accept else []
            case message.AnswerDraw():
                self._answered(DRAW, seat)
            case message.Undo() | message.Redo():
                self._check_turn(seat, drafting=False)
                if isinstance(command, message.Undo) and not self.drafted:
                    raise IllegalActionError(
                        tr("This turn has nothing to undo. Ask for a take-back.")
                    )
        return super()._carry_out(seat, command)

    def _offer_draw(self, seat: int) -> list[Event]:
        if len(self.seats) == 1:
            raise IllegalActionError(tr("There is nobody to offer a draw to."))
        self._open(Offer(DRAW, seat), list(range(len(self.seats))))
        return [message.DrawOffered(seat)]

    def _open(self, offer: Offer, asked: list[int]) -> None:
        if self.is_over:
            raise IllegalActionError(tr("The game is over."))
        if self.offer or self.leaving:
            raise IllegalActionError(tr("Another offer awaits its answer."))
        if offer in self._offered:
            raise IllegalActionError(tr("You have offered that in this turn already."))
        self._offered.add(offer)
        self.restore_offer(offer, [other for other in asked if other != offer.seat])

    def _answered(self, kind: str, seat: int) -> Offer:
        if not self.offer or self.offer.kind != kind or seat not in self.undecided:
            raise IllegalActionError(tr("No such offer awaits this seat's answer."))
        return self.offer

    def _last_turn_of(self, seat: int) -> int:
        """The number of actions before the last turn that the seat has handed on."""
        in_hand = self.position.turn - self.unconfirmed
        for turn in reversed(self.game.turns(len(self.seats) + 1)):
            if turn.position.mover == seat and turn.position.turn < in_hand:
                return turn.first
        raise IllegalActionError(tr("You have no turn to take back."))

    def _take_back_if_agreed(self, seat: int) -> list[Event]:
        if self.undecided:
            return []
        first, played = self._last_turn_of(seat), self.game.action_count
        self._draft.go_back(first)
        self.mark_helped()
        return [message.TakenBack(played - first)]
