"""A table that is open: every change is saved, and only then told to its guests."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, Protocol

from tactrics._remote.protocol import Closing, Rematch, TableCommand, encoded, shared_length
from tactrics.errors import DataError, IllegalActionError, TactricsError
from tactrics.session import AnswerDraw, Command
from tactrics.session._refereed import DRAW, TAKE_BACK, AnswerTakeBack
from tactrics.web import jobs, limits, views
from tactrics.web.guest import Guest
from tactrics.web.limits import Limits, Refusal
from tactrics.web.sitting import Sitting
from tactrics.web.store import Row, Store
from tactrics.web.worker import Worker

_log = logging.getLogger("tactrics")
_RETRY_SECONDS = 1.0
_WATCHING_PACE = 1.5
"""The least seconds for a turn at a table of bots alone."""


class House(Protocol):
    """What all tables share."""

    store: Store
    worker: Worker
    limits: Limits

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]: ...

    def check_room(self) -> None: ...

    def close_if_idle(self, table: "Table") -> None: ...


class Table:
    def __init__(self, row: Row, house: House) -> None:
        self.sitting, self.saved, self._house = Sitting.of(row), row, house
        self.guests: list[Guest] = []
        self.visitors = 0
        """The sockets that hold the table open, seated or on their way."""
        self._lock = asyncio.Lock()
        self._told = self.sitting.session.game.actions
        self._alarm: asyncio.TimerHandle | None = None
        self._thinking: asyncio.Task[None] | None = None
        self._question: object = None

    @property
    def is_idle(self) -> bool:
        return not (self.visitors or self._alarm or self._lock.locked())

    def tell_all(self, text: str) -> None:
        for guest in self.guests:
            guest.tell(text)

    # Guests

    async def admit(self, token: str | None) -> Guest:
        async with self._lock:
            seat = None if token is None else self.sitting.seat_of(token)
            if token is not None and seat is None:
                raise Refusal(403, "this link opens no seat at this table")
            alike = [guest for guest in self.guests if guest.seat == seat and not guest.has_left]
            if seat is None and len(alike) >= (most := self._house.limits.watchers):
                raise Refusal(503, f"a table has room for {most} watchers")
            if seat is not None and len(alike) >= limits.SOCKETS_A_SEAT:
                alike[0].dismiss(Closing.REPLACED, "this seat is open in too many other windows")
            guest, others = Guest(seat), self.guests.copy()
            self.guests.append(guest)
            guest.tell(encoded(views.welcome(self.sitting, seat)))
            guest.tell(self._state(0))
            if others:
                text = self._state(len(self._told) + 1)
                for other in others:
                    other.tell(text)
            self._go_on()
            return guest

    async def see_off(self, guest: Guest) -> None:
        async with self._lock:
            self.guests.remove(guest)
            self._announce()

    # Changes

    async def obey(self, seat: int, number: int, command: TableCommand) -> None:
        """Carries out a seat's command with that number, unless that has been done before."""
        async with self._lock:
            await self._check_time()
            sitting, done = self.sitting, self.sitting.commands[seat]
            if number <= done:
                return
            if number > done + 1:
                raise IllegalActionError(f"This seat's next command has the number {done + 1}.")
            async with self._changing() as also:
                if isinstance(command, Rematch):
                    self._house.check_room()
                    also += filter(None, [sitting.want_rematch(seat)])
                else:
                    sitting.session.apply(seat, command)
                sitting.commands[seat] = number
            self._announce(self._notice(seat, command))

    @asynccontextmanager
    async def _changing(self) -> AsyncIterator[list[Sitting]]:
        """Saves what the block does, with the tables that it adds to the list; or undoes it."""
        also, left = list[Sitting](), self.sitting.session.time_left
        yield also
        rows = [sitting.row() for sitting in (self.sitting, *also)]
        try:
            await self._house.store.keep(*rows)
        except DataError as error:
            _log.error("%s", error)
            self.sitting = Sitting.of(self.saved)
            self.sitting.session.time_left = left
            raise
        self.saved = rows[0]

    def _notice(self, seat: int, command: TableCommand) -> str:
        if isinstance(command, AnswerDraw | AnswerTakeBack) and not command.accept:
            kind = DRAW if isinstance(command, AnswerDraw) else TAKE_BACK
            return f"{self.sitting.session.called(seat)} declines the {kind}."
        return ""

    def _state(self, first: int, notice: str = "") -> str:
        return encoded(views.state(self.sitting, first, [g.seat for g in self.guests], notice))

    def _announce(self, notice: str = "") -> None:
        told, self._told = self._told, self.sitting.session.game.actions
        if self.guests:
            self.tell_all(self._state(shared_length(told, self._told) + 1, notice))
        self._go_on()

    def _go_on(self) -> None:
        """Sets the alarm for the running clock, and lets a bot think while anybody is here."""
        session, house = self.sitting.session, self._house
        self._set_alarm(session.deadline)
        think = session.thinking() if self.guests and not self.sitting.is_record else None
        question = think and (think.seat, think.bot.name if think.bot else None, think.game.actions)
        if question != self._question:
            if self._thinking:
                self._thinking.cancel()
            self._question = question
            self._thinking = house.spawn(self._think(*question[:2])) if question else None

    # Clocks

    def _set_alarm(self, seconds: float | None) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = None
        if seconds is not None:
            self._alarm = asyncio.get_running_loop().call_later(
                seconds + 0.002, lambda: self._house.spawn(self._wake())
            )

    async def _wake(self) -> None:
        async with self._lock:
            try:
                await self._check_time()
                self._go_on()
            except DataError:
                self._set_alarm(_RETRY_SECONDS)
        self._house.close_if_idle(self)

    async def _check_time(self) -> None:
        if self.sitting.session.deadline == 0:
            async with self._changing():
                self.sitting.session.check_time()
            self._announce()

    async def keep_time(self) -> None:
        """For a server that stops: the running clock is saved as it stands."""
        async with self._lock:
            if self.sitting.session.ticking is not None:
                with suppress(DataError):
                    await self._house.store.keep(self.sitting.row())

    # Bots

    async def _think(self, seat: int, level: str | None) -> None:
        question = self._question
        await asyncio.sleep(0 if self.sitting.session.people else _WATCHING_PACE)
        while self._question is question:
            try:
                thought = await self._house.worker.result(
                    jobs.think, self.saved.record, seat, level
                )
                # A change that has begun must be finished, whoever cancels this task.
                await asyncio.shield(self._house.spawn(self._play(question, *thought)))
            except TactricsError as error:
                _log.error("%s", error)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _play(self, question: object, seat: int, commands: list[Command]) -> None:
        async with self._lock:
            with suppress(DataError, IllegalActionError):
                await self._check_time()
                if self._question is question:
                    async with self._changing():
                        for command in commands:
                            self.sitting.session.apply(seat, command)
                    self._announce(self._notice(seat, commands[-1]))
        self._house.close_if_idle(self)
