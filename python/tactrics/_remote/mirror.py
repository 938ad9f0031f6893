"""A served table's session, as one seat or a watcher has it."""

import asyncio
import time
from collections.abc import Callable

from tactrics._native import Action, Outcome, Position
from tactrics._remote.connection import Connection, Link
from tactrics._remote.protocol import Message, TableCommand, message_of, shared_length
from tactrics._time_control import TimeLeft
from tactrics.bots import LEVELS
from tactrics.errors import IllegalActionError
from tactrics.game import Game
from tactrics.session import HUMAN, Confirm, Event, Play, Redo, Undo, make_seats
from tactrics.session._clocks import Clocks
from tactrics.session._refereed import Offer, RefereedSession
from tactrics.session._seats import tags_of


class Mirror(RefereedSession):
    """The seat's own actions show at once. Whenever the server has answered them all, its state
    replaces this one. `people` holds only the seat that is played from here."""

    def __init__(self, link: Link, welcome: Message, state: Message) -> None:
        start, cap = Position(welcome["start"]), welcome["max_turns"]
        game = Game(start, standoff=welcome["standoff"], max_turns=cap)
        super().__init__(game, make_seats(start.players, [HUMAN] * start.players))
        self.people = [] if welcome["seat"] is None else [welcome["seat"]]
        self.is_record: bool = welcome["is_record"]
        self.connection = Connection(link, self._receive)
        self.is_connected = True
        self.listen: Callable[[Message], object] = lambda message: None
        """It gets each message once the session has taken it in."""
        self._served: list[Action] = []
        self._receive(state)

    @staticmethod
    async def of(link: Link) -> "Mirror":
        """Looks at the table once. `connection.keep_up()` then follows it."""
        heard: list[Message] = []
        await Connection(link, heard.append).converse(once=True)
        return Mirror(link, *heard)

    @staticmethod
    def fetched(link: Link) -> "Mirror":
        return asyncio.run(Mirror.of(link))

    def thinking(self) -> None:
        """The server thinks for the bots."""

    def _set_clocks(self) -> None:
        """The server keeps the time."""

    def apply(self, seat: int, command: TableCommand) -> list[Event]:
        if seat not in self.people:
            raise IllegalActionError("You are watching this game.")
        events = []
        if isinstance(command, Play | Confirm | Undo | Redo):
            events = super().apply(seat, command)
        self.connection.send(message_of(command))
        return events

    def _receive(self, message: Message) -> None:
        self.is_connected = message["type"] != "dropped"
        if message["type"] == "state":
            self.state, steps, self._heard_at = message, message["steps"], time.monotonic()
            played = [Action(step["action"]) for step in steps if step["action"]]
            self._served[max(message["first"] - 1, 0) :] = played
        if message["type"] in ("state", "done", "refused") and not self.connection.waiting:
            self._follow(self.state)
        self.listen(message)

    def _follow(self, state: Message) -> None:
        game, common = self.game, shared_length(self.game.actions, self._served)
        if game.actions != self._served:
            self._draft.go_back(common)
            for action in self._served[common:]:
                game.play(action)
        game.resume()
        if (outcome := state["outcome"]) and not game.outcome:
            ending = Outcome(outcome["winner"], outcome["reason"])
            game.declare(ending, outcome.get("loser"), outcome["termination"])
        self._draft.unconfirmed = state["unconfirmed"]
        seats = state["seats"]
        whos = [seat["who"] if seat["who"] in LEVELS else HUMAN for seat in seats]
        names, colours = ([seat[key] for seat in seats] for key in ("name", "colour"))
        self.seats = make_seats(len(seats), whos, names, colours)
        game.tags.update(tags_of(self.seats))
        offer, times = state["offer"], state["time"]
        self.restore_offer(
            offer and Offer(offer["kind"], offer["seat"]), offer["undecided"] if offer else []
        )
        self.clocks = times and Clocks(
            TimeLeft(tuple(times["seconds"]), times["increment"]),
            time.monotonic,
            self._heard_at,
            times["ticking"],
        )
