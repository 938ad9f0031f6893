"""Who may do what in a game in hand, and what follows from it."""

import time
from collections.abc import Callable

from tactrics._util import checks
from tactrics._util.language import marked, tr, translator
from tactrics._util.text import explain
from tactrics.bots import mark_yielded
from tactrics.errors import IllegalActionError, NotationError, SettingError, TactricsError
from tactrics.game import SEATS, Action, Game, Outcome, Position, Reason
from tactrics.play import messages as message
from tactrics.play.draft import END, DraftGame
from tactrics.play.even import again
from tactrics.play.leaving import REPLACED, STAND_IN, Leaving
from tactrics.play.messages import Command, Event
from tactrics.play.pondering import Answers, Pondering, gains_by_pondering
from tactrics.play.seats import HUMAN, Seat, called, seats_of, tags_of
from tactrics.play.storage import Storage
from tactrics.play.thinking import Thinking

STALLED_ROUNDS = 10
"""After so many rounds without progress, a game without a standoff rule counts as stalled."""
HELPED = "Helped"
"""The tag of a game in which a person took advice, or took a bot's turn back."""
GIVING_UP = {
    Reason.RESIGNATION: marked("{name} resigned"),
    Reason.TIME: marked("{name} loses on time"),
}


def legal(position: Position, action: Action | int | str) -> Action:
    """The action, or else its refusal in the language that is spoken."""
    translate = translator()
    if translate and not isinstance(action, int) and (cause := position.refusal(action, translate)):
        raise IllegalActionError(tr("{action} is illegal: {cause}", action=action, cause=cause))
    return position.action(action)


class Session:
    """A game, its seats, and an offer of a draw. Only `apply` changes them.

    Without `seats`, they are the ones that the game's tags name. `storage` gets the game after
    every turn, and `now` is the clock that dates a new game.
    """

    seats_bots = True
    """Whether a bot can stand in for a person."""

    def __init__(
        self,
        game: Game,
        seats: list[Seat] | None = None,
        storage: Storage | None = None,
        now: Callable[[], float] = time.time,
    ) -> None:
        self.game = checks.instance(game, Game, "game")
        self.seats = list(seats or seats_of(game))
        if len(self.seats) != game.start.players:
            raise SettingError(f"the game has {game.start.players} seats, not {len(self.seats)}")
        for letter, seat in zip(SEATS, self.seats if not game.outcome else (), strict=False):
            try:
                if seat.bot and seat.bot.spec.is_built_in:
                    seat.bot.spec.check(game.first_state, strict=not seat.is_from_file)
            except (NotationError, SettingError) as error:
                if not seat.is_from_file:
                    raise
                raise SettingError(
                    f"seat {letter} cannot play on: {error}; "
                    "say who plays each seat, as in tactrics play FILE --seats human casual"
                ) from None
        self.people = [index for index, seat in enumerate(self.seats) if seat.who == HUMAN]
        self.storage, self._now = storage, now
        self.save_error: str | None = None
        """Why the last save failed, if it did."""
        self.undecided: list[int] = []
        """The seats that have yet to answer an offer of a draw."""
        self._draft = DraftGame(game, self.people)
        self._prepared: Answers = {}
        game.tags.update(tags_of(self.seats))
        if not game.actions:
            game.tags.setdefault("Date", time.strftime("%Y-%m-%d", time.localtime(now())))

    # How things stand

    @property
    def position(self) -> Position:
        return self.game.position

    @property
    def unconfirmed(self) -> bool:
        """A person has used up a turn, and may still take it back."""
        return self._draft.unconfirmed

    @property
    def outcome(self) -> Outcome | None:
        """The game's outcome, once the turn that brought it is confirmed."""
        return None if self.unconfirmed else self.game.outcome

    @property
    def is_over(self) -> bool:
        return self.outcome is not None

    @property
    def is_stalled(self) -> bool:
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
        return Leaving.of(self.game, self.people)

    def could_be_replaced(self, seat: int) -> bool:
        """Whether the others will be asked to play on if that seat is given up."""
        has_company = seat in self.people and len(self.people) > 1 and len(self.seats) > 2
        return self.seats_bots and has_company and not self.leaving

    def called(self, seat: int) -> str:
        """The seat's name with its letter and colour, which tell five of one name apart."""
        return called(self.seats, seat)

    def cost(self, seat: int, action: Action) -> int:
        """The controllers that the action would spend. Raises if `seat` cannot play it now."""
        self._check_turn(seat)
        return self.position.cost(legal(self.position, action))

    def _check_turn(self, seat: int, *, drafting: bool = True) -> None:
        if self.is_over:
            raise IllegalActionError(tr("The game is over."))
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

    # Commands

    def apply(self, seat: int, command: Command) -> list[Event]:
        """Carries out a seat's command, or raises `IllegalActionError` and changes nothing."""
        seat = checks.whole(seat, "seat", 0, len(self.seats) - 1)
        before, was_stalled = self._stage(), self.is_stalled
        events = self._carry_out(seat, command)
        if self._ends_offer(seat, command):
            self.undecided = []
        if self.is_stalled and not was_stalled:
            events.append(message.Stalled(self.game.stalled // len(self.seats)))
        if outcome := self.outcome:
            events.append(message.Ended(outcome))
        return events + (self.save() if self._stage() != before else [])

    def _ends_offer(self, seat: int, command: Command) -> bool:
        return not isinstance(command, message.OfferDraw | message.AnswerDraw)

    def _stage(self) -> object:
        """It is saved at every action, since a window that is closed gives no time to do so."""
        return self.position, self.unconfirmed, self.outcome, self.leaving

    def _carry_out(self, seat: int, command: Command) -> list[Event]:
        match command:
            case message.Play(action, yielded):
                self._check_turn(seat)
                self._draft.play(action := legal(self.position, action))
                if yielded:
                    mark_yielded(self.game, seat)
                return [message.Played(seat, action)]
            case message.Confirm():
                self._check_turn(seat, drafting=False)
                played = [] if self.unconfirmed else self._carry_out(seat, message.Play(END))
                self._draft.unconfirmed = False
                return [*played, message.Confirmed(seat)]
            case message.Undo() | message.Redo() if seat not in self.people:
                raise IllegalActionError(tr("Only a person can undo or redo."))
            case message.Undo() | message.Redo() if self.leaving:
                self._check_turn(seat)
            case message.Undo():
                movers = self._draft.undo()
                if set(movers) - set(self.people):
                    self.mark_helped()
                return [message.TakenBack(len(movers))]
            case message.Redo():
                return [message.Played(*again) for again in self._draft.redo()]
            case message.Resign():
                return self._leave(seat, Reason.RESIGNATION)
            case message.AnswerStandIn(accept):
                return self._answer_stand_in(seat, accept)
            case message.Forfeit(cause):
                return self._give_up(
                    seat, Reason.FORFEIT, f"{self.seats[seat].short_name} forfeits: {cause[:500]}"
                )
            case message.OfferDraw():
                return self._offer_draw(seat)
            case message.AnswerDraw(accept):
                return self._answer_draw(seat, accept)
        raise TypeError(f"expected a command, not {type(command).__name__}")

    def _give_up(self, seat: int, reason: Reason, text: str) -> list[Event]:
        if self.is_over:
            raise IllegalActionError(tr("The game is over."))
        self._draft.settle()
        self.game.concede(seat, reason, text)
        return []

    def _leave(self, seat: int, reason: Reason) -> list[Event]:
        if leaving := self.leaving:
            if seat == leaving.seat:
                raise IllegalActionError(tr("You have given your seat up already."))
            leaving._replace(undecided=[]).keep(self.game)
            reason, seat, _ = leaving
        elif not self.is_over and self.could_be_replaced(seat):
            if seat == self.seat_in_hand:
                self._draft.settle()
            if not self.game.outcome:
                self.undecided = []
                Leaving(reason, seat, [other for other in self.people if other != seat]).keep(
                    self.game
                )
                return [message.Left(seat)]
        return self._give_up(
            seat, reason, GIVING_UP[reason].format(name=self.seats[seat].short_name)
        )

    def _answer_stand_in(self, seat: int, accept: bool) -> list[Event]:
        if not (leaving := self.leaving) or seat not in leaving.undecided:
            raise IllegalActionError(tr("No question awaits this seat's answer."))
        if not accept:
            return self._leave(seat, leaving.reason)
        leaving.undecided.remove(seat)
        leaving.keep(self.game)
        if leaving.undecided:
            return []
        old, tags = self.seats[leaving.seat], self.game.tags
        how = GIVING_UP[leaving.reason].format(name=f"{SEATS[leaving.seat]} ({old.short_name})")
        said = f"{how} in turn {self.position.turn - self.unconfirmed}, and {STAND_IN} plays on"
        tags[REPLACED] = "; ".join(filter(None, [tags.get(REPLACED), said]))
        self.seats[leaving.seat] = Seat(STAND_IN, STAND_IN, old.colour)
        self.people.remove(leaving.seat)
        tags.update(tags_of(self.seats))
        return [message.Replaced(leaving.seat)]

    def _offer_draw(self, seat: int) -> list[Event]:
        self._check_turn(seat)
        if len(self.seats) == 1:
            raise IllegalActionError(tr("There is nobody to offer a draw to."))
        self.undecided = [other for other in range(len(self.seats)) if other != seat]
        return [message.DrawOffered(seat)]

    def _answer_draw(self, seat: int, accept: bool) -> list[Event]:
        if seat not in self.undecided:
            raise IllegalActionError(tr("No offer of a draw awaits this seat's answer."))
        self.undecided = [other for other in self.undecided if accept and other != seat]
        if not accept:
            return [message.DrawDeclined(seat)]
        if not self.undecided:
            self._draft.settle()
            self.game.stop(Reason.AGREEMENT)
        return []

    def mark_helped(self) -> None:
        """Notes that a person has had advice. Such a game is not rated."""
        self.game.tags[HELPED] = "yes"

    # Bots

    def thinking(self) -> Thinking | None:
        """If a bot is to move or to answer: a function that does its thinking, on any thread.

        Its thought is stale, and must be dropped, if a command is applied in the meantime.
        """
        if (seat := self.awaited_bot) is None:
            return None
        bot = None if seat in self.undecided else self.seats[seat].bot
        return Thinking(seat, bot, self.game.copy(), self._prepared.get(self.position, ()))

    @property
    def ponderer(self) -> str | None:
        """The bot that moves after the person in hand, if it can use the person's time."""
        following = self.seats[(self.seat_in_hand + 1) % len(self.seats)]
        can_think = self.awaits_person and following.is_bot
        return following.who if can_think and gains_by_pondering(following.who) else None

    @property
    def turn_began(self) -> int:
        """The number of actions before the turn in hand."""
        turn = self.position.turn - self.unconfirmed
        firsts = (last.first for last in self.game.turns(1) if last.position.turn == turn)
        return next(firsts, self.game.action_count)

    def pondering(self) -> Pondering | None:
        """Work for any thread, by which the `ponderer` may answer sooner and better."""
        self._prepared = {}
        who = self.ponderer
        return Pondering(who, self.game.until(self.turn_began), self._prepared) if who else None

    @property
    def awaited_bot(self) -> int | None:
        """The seat of the bot that is to answer an offer, or else to move."""
        asked = [seat for seat in self.undecided if seat not in self.people]
        return next(iter(asked), self.seat_in_hand if self.awaits_bot else None)

    def let_bots_play(self) -> list[Event]:
        """Thinks for the bots, here and now, until a person is awaited or the game is over.

        A fault of a bot in this process raises `BotError`. Another program forfeits the game.
        """
        events = []
        while think := self.thinking():
            seat, commands = think(None)
            for command in commands:
                events += self.apply(seat, command)
        return events

    # Keeping

    def record(self) -> Game:
        """A copy of the game from which a new session goes on exactly here."""
        record = self.game.copy()
        record.tags = self.tags()
        return record

    def tags(self) -> dict[str, str]:
        """Those of `record()`."""
        return self._draft.tags()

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

    def rematch(self, storage: Storage | None = None) -> "Session":
        """The same set-up and rules. Everyone moves up a seat, so that another starts."""
        return Session(again(self.game), self.seats[1:] + self.seats[:1], storage, self._now)
