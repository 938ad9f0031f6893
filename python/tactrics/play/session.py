"""A game at one keyboard: its people, its bots and its offers of a draw."""

import time
from collections.abc import Callable

from tactrics._util import checks
from tactrics._util.language import tr
from tactrics.errors import IllegalActionError, NotationError, SettingError
from tactrics.game import SEATS, Game
from tactrics.play import endings
from tactrics.play import messages as message
from tactrics.play.even import again
from tactrics.play.messages import Command, Ending, Event, Move
from tactrics.play.notes import date_game
from tactrics.play.pondering import Answers, Pondering, ponderer
from tactrics.play.seated import SeatedGame
from tactrics.play.seats import Seat, seats_of
from tactrics.play.storage import Storage
from tactrics.play.thinking import Thinking


def _check_bots(game: Game, seats: list[Seat]) -> None:
    """Makes each bot, and sees that it can play this game."""
    for letter, seat in zip(SEATS, seats, strict=False):
        try:
            if seat.bot and seat.bot.spec.is_built_in:
                seat.bot.spec.check(game.first_state, strict=not seat.is_from_file)
        except (NotationError, SettingError) as error:
            if not seat.is_from_file:
                raise
            raise SettingError(
                f"seat {letter} cannot play on: {error}; "
                "say who plays each seat, as in tactrics play FILE --seats human level3"
            ) from None


class Session(SeatedGame):
    """A game, its seats, and an offer of a draw. Only `apply` changes them.

    Without `seats`, they are the ones that the game's tags name. `storage` gets the game after
    every action, and `now` is the clock that dates a new game.
    """

    def __init__(
        self,
        game: Game,
        seats: list[Seat] | None = None,
        storage: Storage | None = None,
        now: Callable[[], float] = time.time,
    ) -> None:
        checks.instance(game, Game, "game")
        seats = list(seats or seats_of(game))
        if not game.outcome:
            _check_bots(game, seats)
        super().__init__(game, seats, storage)
        self.undecided: list[int] = []
        """The seats that have yet to answer an offer of a draw."""
        self._now = now
        self._prepared: Answers = {}
        date_game(game, now())

    def apply(self, seat: int, command: Command) -> list[Event]:
        """Carries out a seat's command, or raises `IllegalActionError` and changes nothing."""
        seat = checks.whole(seat, "seat", 0, len(self.seats) - 1)
        before, was_stalled = self._stage(), self.is_stalled
        events = self._carry_out(seat, command)
        if not isinstance(command, message.OfferDraw | message.AnswerDraw):
            self.undecided = []
        if self.is_stalled and not was_stalled:
            events.append(message.Stalled(self.game.stalled // len(self.seats)))
        if outcome := self.outcome:
            events.append(message.Ended(outcome))
        if self._stage() != before:
            events += self.save()
        return events

    def _stage(self) -> object:
        """It is saved at every action, since a window that is closed gives no time to do so."""
        return self.position, self.unconfirmed, self.outcome, self.leaving

    def _carry_out(self, seat: int, command: Command) -> list[Event]:
        if isinstance(command, Move):
            return self._move(seat, command)
        if isinstance(command, Ending):
            return endings.carry_out(self, seat, command, has_stand_in=True)
        if isinstance(command, message.OfferDraw):
            return self._offer_draw(seat)
        if isinstance(command, message.AnswerDraw):
            return self._answer_draw(seat, command.accept)
        raise TypeError(f"expected a command, not {type(command).__name__}")

    def _offer_draw(self, seat: int) -> list[Event]:
        self.check_turn(seat)
        if len(self.seats) == 1:
            raise IllegalActionError(tr("There is nobody to offer a draw to."))
        self.undecided = [other for other in range(len(self.seats)) if other != seat]
        return [message.DrawOffered(seat)]

    def _answer_draw(self, seat: int, accept: bool) -> list[Event]:
        if seat not in self.undecided:
            raise IllegalActionError(tr("No offer of a draw awaits this seat's answer."))
        if not accept:
            self.undecided = []
            return [message.DrawDeclined(seat)]
        self.undecided = [other for other in self.undecided if other != seat]
        if not self.undecided:
            endings.agree_draw(self)
        return []

    # Bots

    def thinking(self) -> Thinking | None:
        """If a bot is to move or to answer: a function that does its thinking, on any thread.

        Its thought is stale, and must be dropped, if a command is applied in the meantime.
        """
        if (seat := self.awaited_bot) is None:
            return None
        bot = None if seat in self.undecided else self.seats[seat].bot
        return Thinking(seat, bot, self.game.copy(), self._prepared.get(self.position, ()))

    def pondering(self) -> Pondering | None:
        """Work for any thread, by which the bot that moves next may answer sooner and better."""
        self._prepared = {}
        who = ponderer(self)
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

    def rematch(self, storage: Storage | None = None) -> "Session":
        """The same set-up and rules. Everyone moves up a seat, so that another starts."""
        return Session(again(self.game), self.seats[1:] + self.seats[:1], storage, self._now)
