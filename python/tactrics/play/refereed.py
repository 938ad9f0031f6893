"""A session of people who sit apart: each is held to a clock, and to the turns handed on."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from tactrics._util.language import tr
from tactrics._util.text import printable
from tactrics.errors import IllegalActionError, SettingError
from tactrics.game import Game, Reason
from tactrics.play import endings
from tactrics.play import messages as message
from tactrics.play.clocks import Clocks
from tactrics.play.messages import Command, Ending, Event, Move
from tactrics.play.notes import date_game
from tactrics.play.seated import SeatedGame
from tactrics.play.seats import Seat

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


class RefereedSession(SeatedGame):
    """`Undo` reaches only the seat's own draft. To go further back, it asks the others.

    An offer can be made at any time, once in a turn. It stands until a seat that has not answered
    hands on a turn. People's clocks run from the second round; bots have none.
    """

    def __init__(self, game: Game, seats: list[Seat], clocks: Clocks | None = None) -> None:
        super().__init__(game, seats)
        self.clocks = clocks
        self.has_stand_in = True
        """Whether a bot can take a seat that a person gives up."""
        self.undecided: list[int] = []
        """The seats that have yet to answer the offer."""
        self._offer: Offer | None = None
        self._offered: set[Offer] = set()
        date_game(game, time.time())

    @property
    def turns_confirmed(self) -> int:
        return self.game.turns_played - self.unconfirmed

    @property
    def offer(self) -> Offer | None:
        """What the seats in `undecided` are to answer."""
        return self._offer if self.undecided else None

    def restore_offer(self, offer: Offer | None, undecided: list[int]) -> None:
        self._offer, self.undecided = offer, undecided

    @property
    def awaited_bot(self) -> int | None:
        """The seat of the bot that is to answer an offer, or else to move."""
        asked = [seat for seat in self.undecided if seat not in self.people]
        return next(iter(asked), self.seat_in_hand if self.awaits_bot else None)

    @property
    def awaited_person(self) -> int:
        """The person who is to answer a question, or else the one who moves next."""
        asked = self.leaving.undecided if self.leaving else self.undecided
        players = len(self.seats)
        coming = [(self.seat_in_hand + step) % players for step in range(players)]
        return next(seat for seat in [*asked, *coming] if seat in self.people)

    @property
    def loser(self) -> int | None:
        """The seat that gave up; of several that played to the end, the farthest from home."""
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
        endings.leave(self, self.seat_in_hand, Reason.TIME, self.has_stand_in)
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
        turns_before, was_leaving = self.turns_confirmed, self.leaving
        events = self._carry_out(seat, command)
        has_moved_on = seat in self.undecided or self.offer == (TAKE_BACK, seat)
        has_handed_on = self.turns_confirmed > turns_before
        if self.is_over or self.leaving != was_leaving or (has_handed_on and has_moved_on):
            self.undecided = []
        if self.turns_confirmed != turns_before:
            self._offered.clear()
        self._set_clocks()
        return events

    def _carry_out(self, seat: int, command: RefereedCommand) -> list[Event]:
        if isinstance(command, Move):
            return self._move_in_own_turn(seat, command)
        if isinstance(command, Ending):
            return endings.carry_out(self, seat, command, self.has_stand_in)
        match command:
            case Rename(name):
                old = self.seats[seat]
                self.reseat(
                    seat, Seat(old.who, checked_name(name) or old.colour.title(), old.colour)
                )
            case Help():
                if self.people != [seat]:
                    raise IllegalActionError(tr("Against other people the engine gives no advice."))
                self.check_turn(seat, drafting=False)
                self.mark_helped()
            case OfferTakeBack():
                self._last_turn_of(seat)
                self._open(Offer(TAKE_BACK, seat), self.people)
                return self._take_back_if_agreed(seat)
            case AnswerTakeBack(accept):
                asker = self._answer(TAKE_BACK, seat, accept).seat
                if accept:
                    return self._take_back_if_agreed(asker)
            case message.OfferDraw():
                if len(self.seats) == 1:
                    raise IllegalActionError(tr("There is nobody to offer a draw to."))
                self._open(Offer(DRAW, seat), list(range(len(self.seats))))
                return [message.DrawOffered(seat)]
            case message.AnswerDraw(accept):
                self._answer(DRAW, seat, accept)
                if not accept:
                    return [message.DrawDeclined(seat)]
                if not self.undecided:
                    endings.agree_draw(self)
        return []

    def _open(self, offer: Offer, asked: list[int]) -> None:
        self.check_not_over()
        if self.offer or self.leaving:
            raise IllegalActionError(tr("Another offer awaits its answer."))
        if offer in self._offered:
            raise IllegalActionError(tr("You have offered that in this turn already."))
        self._offered.add(offer)
        self.restore_offer(offer, [other for other in asked if other != offer.seat])

    def _answer(self, kind: str, seat: int, accept: bool) -> Offer:
        """Notes the seat's answer. One refusal ends the offer."""
        if not (offer := self.offer) or offer.kind != kind or seat not in self.undecided:
            raise IllegalActionError(tr("No such offer awaits this seat's answer."))
        self.undecided = [other for other in self.undecided if other != seat] if accept else []
        return offer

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
        self.draft.go_back(first)
        self.mark_helped()
        return [message.TakenBack(played - first)]
