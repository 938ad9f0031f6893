"""A table that is open: every change is saved, and only then told to its guests."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, suppress
from typing import Any, Protocol, TypeVar

import msgspec

from tactrics._util.language import speaking, spoken, tr
from tactrics.coach.advice import danger, may_be_near
from tactrics.errors import DataError, IllegalActionError, TactricsError
from tactrics.play.messages import Command, Confirm, Play
from tactrics.play.pondering import ponderer
from tactrics.play.protocol import Closing, Rematch, TableCommand, encoded
from tactrics.server import jobs, limits, thinking, views
from tactrics.server.database import undamaged
from tactrics.server.guest import Guest
from tactrics.server.hosted import HostedBots
from tactrics.server.limits import Limits, Refusal
from tactrics.server.pacing import paced, replayed
from tactrics.server.sitting import Sitting, seat_of
from tactrics.server.store import Store
from tactrics.server.stored import Stored
from tactrics.server.worker import Worker

T = TypeVar("T")
Cause = tuple[int, TableCommand] | None
"""The seat and the command that have changed a table."""

_log = logging.getLogger("tactrics")
_RETRY_SECONDS = 1.0
_WATCHING_PACE = 1.5
"""The least seconds for a turn at a table of bots alone."""


class Host(Protocol):
    """What all tables share."""

    store: Store
    worker: Worker
    limits: Limits
    bots: HostedBots
    thinkers: asyncio.Semaphore
    ponderer: asyncio.Lock

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]: ...

    def check_room(self) -> None: ...

    async def study(self, job: Callable[..., Iterator[T]], *arguments: object) -> T: ...

    def close_if_idle(self, table: "Table") -> None: ...


class Table:
    sitting: Sitting
    """It is there once the table has been loaded, which admitting a guest does."""

    def __init__(self, saved: Stored, host: Host) -> None:
        self.saved, self._host = saved, host
        self.guests: list[Guest] = []
        self.visitors = 0
        """The sockets that hold the table open, seated or on their way."""
        self._lock = asyncio.Lock()
        self._steps: list[msgspec.Raw] = []
        self._thinking: asyncio.Task[None] | None = None
        self._question: object = None
        self._pondering: tuple[object, asyncio.Task[None]] | None = None

    @property
    def is_idle(self) -> bool:
        return not (self.visitors or self._question or self._lock.locked())

    async def _restore(self) -> None:
        """Makes the table what was last saved."""
        store, game = self._host.store, await replayed(self.saved)
        with undamaged():
            self.sitting = Sitting.of(self.saved, game, store.uptime)
        self.sitting.session.has_stand_in = self._host.limits.bot_tables > 0
        if self.sitting.next and not store.has(self.sitting.next):
            self.sitting.next = None
        self._steps = self._steps or await paced(views.steps(game, 0))

    def tell_all(self, text: str) -> None:
        for guest in self.guests:
            guest.tell(text)

    # Guests

    async def admit(self, token: str | None) -> Guest:
        async with self._lock:
            seat = None if token is None else seat_of(token, self.saved.state.digests)
            if token is not None and seat is None:
                raise Refusal(403, tr("this link opens no seat at this table"))
            alike = [guest for guest in self.guests if guest.seat == seat and not guest.has_left]
            if seat is None and len(alike) >= (most := self._host.limits.watchers):
                raise Refusal(503, tr("a table has room for {most} watchers", most=most))
            if seat is not None and len(alike) >= limits.SOCKETS_A_SEAT:
                alike[0].dismiss(
                    Closing.REPLACED, tr("this seat is open in too many other windows")
                )
            if not self._steps:
                await self._restore()
            guest, others = Guest(seat, spoken()), self.guests.copy()
            self.guests.append(guest)
            guest.tell(encoded(views.welcome(self.sitting, seat)))
            guest.tell(self._state(0))
            self._tell(others, len(self._steps), None)
            self._go_on()
            return guest

    async def invite(self, invitation: str, token: str, name: str) -> int:
        async with self._lock:
            if not self._steps:
                await self._restore()
            async with self._changing():
                seat = self.sitting.seat_guest(invitation, token, name)
        return seat

    async def see_off(self, guest: Guest) -> None:
        async with self._lock:
            self.guests.remove(guest)
            present = [other.seat for other in self.guests]
            self.sitting.rematch = [seat for seat in self.sitting.rematch if seat in present]
            self._announce()

    # Changes

    async def warning(self, seat: int, number: int, command: TableCommand) -> str | None:
        """Why a command that is due would lose the game at once, if it would."""
        session = self.sitting.session
        end, is_due = session.position, number == self.sitting.commands[seat] + 1
        seat = self.sitting.actor(seat, command)
        if not (is_due and session.awaits_person and seat == session.seat_in_hand):
            return None
        with suppress(TactricsError):  # What is wrong with the command is told when it is obeyed.
            if isinstance(command, Play) and not session.unconfirmed:
                end = end.play(command.action)
                return None if end.winner is None else danger(end, seat)
            if isinstance(command, Confirm) and not session.game.outcome:
                end = end if session.unconfirmed else end.play("end")
                if may_be_near(end):
                    return await self._host.study(jobs.warn, end, seat)
        return None

    async def obey(self, seat: int, number: int, command: TableCommand) -> None:
        """Carries out a seat's command with that number, unless that has been done before."""
        async with self._lock:
            await self._check_time()
            sitting, done = self.sitting, self.sitting.commands[seat]
            if number <= done:
                return
            if number > done + 1:
                raise IllegalActionError(f"This seat's next command has the number {done + 1}.")
            if (actor := sitting.actor(seat, command)) not in sitting.session.people:
                raise IllegalActionError(tr("You are watching this game."))
            async with self._changing((actor, command)) as also:
                if isinstance(command, Rematch):
                    self._host.check_room()
                    also += filter(None, [sitting.want_rematch(seat, self._host.store.uptime)])
                else:
                    sitting.session.apply(actor, command)
                sitting.commands[seat] = number

    @asynccontextmanager
    async def _changing(self, cause: Cause = None) -> AsyncIterator[list[Sitting]]:
        """Saves and tells what the block does, with the tables that it adds; or else undoes it."""
        also, wishes = list[Sitting](), self.sitting.rematch
        yield also
        change = self.sitting.change(self.saved)
        try:
            await self._host.store.keep(change, *(sitting.change(None) for sitting in also))
        except DataError as error:
            _log.error("%s", error)
            await self._restore()
            self.sitting.rematch = wishes
            self._announce()
            raise
        change.apply_to(self.saved)
        first = change.kept_actions + 1
        self._steps[first:] = views.steps(self.sitting.session.game, first)
        self._announce(cause, first)

    def _present_bots(self) -> list[int]:
        """A bot that the server's owner no longer seats is away, and its game waits for it."""
        seats = enumerate(self.sitting.session.seats)
        return [
            number
            for number, seat in seats
            if seat.is_bot and (not seat.hosted_name or seat.who in self._host.bots)
        ]

    def _state(self, first: int, cause: Cause = None) -> str:
        notice = views.notice(self.sitting.session, *cause) if cause else ""
        is_stopped = self._host.store.uptime.is_stopped
        if is_stopped and self.sitting.session.clocks:
            notice = tr("The server cannot save moves, so the clocks stand until it can.")
        present = [*(guest.seat for guest in self.guests), *self._present_bots()]
        return encoded(views.state(self.sitting, present, is_stopped, first, self._steps, notice))

    def _tell(self, guests: list[Guest], first: int, cause: Cause) -> None:
        """The state is put into words once for each language."""
        texts = dict[str, str]()
        for guest in guests:
            if guest.language not in texts:
                with speaking(guest.language):
                    texts[guest.language] = self._state(first, cause)
            guest.tell(texts[guest.language])

    def _announce(self, cause: Cause = None, first: int | None = None) -> None:
        self._tell(self.guests, len(self._steps) if first is None else first, cause)
        self._go_on()

    def _go_on(self) -> None:
        """Lets a bot think while anybody is here, or while it holds a timed game up."""
        sitting, session = self.sitting, self.sitting.session
        is_wanted = (self.guests or sitting.awaits_timed_bot) and not sitting.is_record
        seat = session.awaited_bot if is_wanted else None
        question: tuple[int, str | None, str] | None = None
        if seat is not None:
            who, moves = session.seats[seat].who, " ".join([*self.saved.actions, ""])
            if seat in session.undecided:
                question = seat, None, moves
            elif seat in self._present_bots():
                question = seat, self._host.bots.get(who, who), moves
        if question != self._question:
            if self._thinking:
                self._thinking.cancel()
            self._question = question
            self._thinking = question and self._host.spawn(self._think(*question))
        self._let_ponder(ponderer(session) if self.guests and not sitting.is_record else None)

    def _let_ponder(self, level: str | None) -> None:
        asked = level and (
            level,
            " ".join([*self.saved.actions[: self.sitting.session.turn_began], ""]),
        )
        if self._pondering and self._pondering[0] != asked:
            self._pondering[1].cancel()
            self._pondering = None
        if asked and not self._pondering:
            self._pondering = asked, self._host.spawn(self._ponder(*asked))

    async def _ponder(self, level: str, moves: str) -> None:
        """One table at a time does, so that it takes little from the bots that are to move."""
        host, saved = self._host, self.saved
        if not host.ponderer.locked():
            with suppress(TactricsError):
                async with host.ponderer:
                    await host.worker.result(
                        thinking.ponder, saved.id, saved.state.head, moves, level
                    )

    # Clocks

    async def wake(self) -> None:
        """Ends the game if a clock has run out, and lets a bot move, though nobody be here."""
        async with self._lock:
            if not self._steps:
                await self._restore()
            with suppress(DataError):
                await self._check_time()
            self._go_on()

    async def tell_time(self) -> None:
        """For when the server's clocks have stopped, or run again."""
        async with self._lock:
            if self.guests and self.sitting.session.clocks:
                self._announce()

    async def _check_time(self) -> None:
        if self.sitting.session.is_out_of_time:
            async with self._changing():
                self.sitting.session.lose_on_time()

    # Bots

    async def _think(self, seat: int, bot: str | None, moves: str) -> None:
        host, question, saved = self._host, self._question, self.saved
        await asyncio.sleep(0 if self.sitting.session.people else _WATCHING_PACE)
        while self._question is question:
            try:
                async with host.thinkers:
                    asked = saved.id, saved.state.head, moves, seat, bot
                    thought = await host.worker.result(thinking.think, *asked)
                # A change that has begun must be finished, whoever cancels this task.
                await asyncio.shield(host.spawn(self._play(question, *thought)))
            except TactricsError as error:
                _log.error("%s", error)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _play(self, question: object, seat: int, commands: list[Command]) -> None:
        async with self._lock:
            with suppress(DataError, IllegalActionError):
                await self._check_time()
                if self._question is question:
                    async with self._changing((seat, commands[-1])):
                        for command in commands:
                            self.sitting.session.apply(seat, command)
        self._host.close_if_idle(self)
