"""A served table's session, as one seat or a watcher has it."""

import asyncio
import time
from collections.abc import Callable
from typing import Any

from tactrics._util.language import tr
from tactrics.client.connection import Connection, Link
from tactrics.errors import IllegalActionError
from tactrics.game import Action, Game, Outcome, Position, TimeLeft
from tactrics.play.clocks import Clocks
from tactrics.play.messages import Event, Move
from tactrics.play.protocol import (
    Done,
    Refused,
    ServerMessage,
    State,
    Step,
    TableCommand,
    Welcome,
    decoded,
    shared_length,
)
from tactrics.play.seated import SeatedGame
from tactrics.play.seats import HUMAN, is_servable, make_seats, tags_of


class Mirror(SeatedGame):
    """The seat's own actions show at once. Whenever the server has answered them all, its state
    replaces this one. `people` holds only the seat that is played from here."""

    def __init__(self, link: Link, welcome: Welcome, state: State) -> None:
        start = Position(welcome.start)
        game = Game(start, standoff=welcome.standoff, max_turns=welcome.max_turns)
        super().__init__(game, make_seats(start.players, [HUMAN] * start.players))
        self._has_seat = welcome.seat is not None
        self.people[:] = [] if welcome.seat is None else [welcome.seat]
        self.is_record = welcome.is_record
        self.connection = Connection(link, self._receive)
        self.is_connected = True
        self.clocks: Clocks | None = None
        self.listen: Callable[[ServerMessage | None], object] = lambda message: None
        """It gets each message once the session has taken it in."""
        self._served: list[Action] = []
        self._receive(state)

    @staticmethod
    async def of(link: Link) -> "Mirror":
        """Looks at the table once. `connection.keep_up()` then follows it."""
        heard: list[Any] = []
        await Connection(link, heard.append).converse(once=True)
        return Mirror(link, *heard)

    @staticmethod
    def fetched(link: Link) -> "Mirror":
        return asyncio.run(Mirror.of(link))

    def apply(self, seat: int, command: TableCommand) -> list[Event]:
        if seat not in self.people:
            raise IllegalActionError(tr("You are watching this game."))
        events = []
        if isinstance(command, Move):
            events = self._move_in_own_turn(seat, command)
        self.connection.send(command)
        return events

    def _receive(self, message: ServerMessage | None) -> None:
        self.is_connected = message is not None
        if isinstance(message, State):
            self.state, self._heard_at = message, time.monotonic()
            names = (decoded(step, Step).action for step in message.steps)
            self._served[max(message.first - 1, 0) :] = [Action(name) for name in names if name]
        if isinstance(message, State | Done | Refused) and not self.connection.waiting:
            self._follow(self.state)
        self.listen(message)

    def _follow(self, state: State) -> None:
        game, common = self.game, shared_length(self.game.actions, self._served)
        if game.actions != self._served:
            self.draft.go_back(common)
            for action in self._served[common:]:
                game.play(action)
        game.resume()
        if (outcome := state.outcome) and not game.outcome:
            game.declare(
                Outcome(outcome.winner, outcome.reason), outcome.loser, outcome.termination
            )
        self.notes.is_unconfirmed = state.unconfirmed
        self.seats = make_seats(
            len(state.seats),
            [seat.who if is_servable(seat.who) else HUMAN for seat in state.seats],
            [seat.name for seat in state.seats],
            [seat.colour for seat in state.seats],
        )
        if state.acting is not None and self._has_seat:
            self.people[:] = [state.acting]
        self.people[:] = [seat for seat in self.people if not self.seats[seat].is_bot]
        game.tags.update(tags_of(self.seats))
        self.clocks = None
        if times := state.time:
            left = TimeLeft(times.seconds, times.increment)
            self.clocks = Clocks(left, time.monotonic, self._heard_at, times.ticking)
