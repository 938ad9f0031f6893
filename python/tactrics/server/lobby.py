"""Which tables are open, and whether there is room for more."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from tactrics._util.language import tr
from tactrics.errors import DataError, IllegalActionError, TactricsError
from tactrics.play.protocol import Refused, encoded
from tactrics.server import jobs, reviews, views
from tactrics.server.database import undamaged
from tactrics.server.guest import Guest
from tactrics.server.hosted import HostedBots
from tactrics.server.limits import Limits, Refusal
from tactrics.server.pacing import replayed
from tactrics.server.seating import Seating
from tactrics.server.sitting import Sitting, digest
from tactrics.server.store import Store
from tactrics.server.stored import Stored
from tactrics.server.table import Table
from tactrics.server.uptime import BEAT_SECONDS
from tactrics.server.worker import Worker

T = TypeVar("T")
_RECONNECT_SECONDS = 1
"""After a start, the clocks wait as long as a client waits before it connects again."""
_SWEEP_SECONDS = 600


class Lobby:
    """A table is in memory only while somebody is at it, or something happens there."""

    def __init__(self, store: Store, limits: Limits, bots: HostedBots | None = None) -> None:
        self.store, self.limits, self.worker = store, limits, Worker()
        self.bots = bots or {}
        self._tables: dict[str, Table] = {}
        self.thinkers = asyncio.Semaphore(limits.bot_tables)
        self._reviews: dict[str, asyncio.Task[None]] = {}
        self._readings = self._studies = self._switches = 0
        self.ponderer = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    def open(self) -> None:
        self._timekeeper = self.spawn(self._keep_time())
        self.spawn(self._sweep())

    async def stop_clocks(self) -> None:
        """Before the players are sent away."""
        self._timekeeper.cancel()
        with suppress(DataError):
            await self.store.beat()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await self.worker.close()

    # Time

    async def _keep_time(self) -> None:
        await asyncio.sleep(_RECONNECT_SECONDS)
        while True:
            await asyncio.sleep(await self.tick())

    async def tick(self) -> float:
        """The one alarm for all clocks, at open tables or not. Gives the seconds until the next."""
        store, wait = self.store, BEAT_SECONDS
        with suppress(DataError):
            if store.next_due() is not None or store.uptime.is_stopped:
                await store.beat()
            for id in store.due():
                self.spawn(self._wake(id))
                await asyncio.sleep(0)
            wait = min(wait, (store.next_due() or wait) + 0.01)
        if self._switches != store.uptime.switches:
            self._switches = store.uptime.switches
            for table in self._tables.values():
                self.spawn(table.tell_time())
        return wait

    async def _wake(self, id: str) -> None:
        try:
            with self.visiting(id, is_guest=False) as table:
                await table.wake()
        except (DataError, Refusal):
            with suppress(DataError):
                await self.store.never_due(id)

    async def _sweep(self) -> None:
        while True:
            with suppress(DataError):
                while await self.store.expire(self.limits.unplayed_hours, set(self._tables)):
                    pass
            await asyncio.sleep(_SWEEP_SECONDS)

    # Room

    def check_room(self) -> None:
        if self.store.megabytes >= self.limits.megabytes:
            raise Refusal(503, f"the server's database has its {self.limits.megabytes:,} MB")

    def _check_open(self) -> None:
        if len(self._tables) >= self.limits.tables:
            raise Refusal(
                503,
                tr(
                    "the server is full: it has room for {most} tables",
                    most=f"{self.limits.tables:,}",
                ),
            )

    def _check_reviews(self) -> None:
        if len(self._reviews) + self._readings >= (most := self.limits.reviews):
            raise Refusal(
                503, tr("the server reviews {most} games at a time: try again soon", most=most)
            )

    # Tables

    async def make(self, seating: Seating) -> dict[str, Any]:
        people = [number for number, seat in enumerate(seating.seats) if not seat.is_bot]
        if len(people) < len(seating.seats) and not self.limits.bot_tables:
            raise Refusal(503, tr("this server seats no bots"))
        guests = people[1:] if seating.invites else []
        holders = people[:1] if seating.invites or seating.is_shared else people
        tokens = [
            secrets.token_hex(16) if s in holders else None for s in range(len(seating.seats))
        ]
        sitting = Sitting.begun(seating, tokens, self.store.uptime)
        invitation = secrets.token_hex(12) if guests else None
        sitting.invitation, sitting.open = invitation and digest(invitation), guests
        self.check_room()
        self._check_open()
        await self.store.keep(sitting.change(None))
        return {"table": sitting.id, "tokens": tokens, "invitation": invitation}

    async def sitting(self, id: str) -> Sitting:
        """A table as it was last saved, only to be looked at."""
        game = await replayed(stored := self.stored(id))
        with undamaged():
            return Sitting.of(stored, game, self.store.uptime)

    async def summary(self, id: str) -> dict[str, Any] | None:
        """How a table stands, if it is still there."""
        with suppress(Refusal, DataError):
            return views.summary(await self.sitting(id))
        return None

    async def study(self, job: Callable[..., Iterator[T]], *arguments: object) -> T:
        """Work for one who learns or analyses. It is refused rather than made to wait."""
        if self._studies >= self.limits.studies:
            raise Refusal(503, tr("the engine is busy: try again soon"))
        self._studies += 1
        try:
            return await self.worker.result(job, *arguments)
        finally:
            self._studies -= 1

    async def make_of_record(self, file: bytes, number: int | None) -> dict[str, Any]:
        self.check_room()
        self._check_reviews()
        self._readings += 1
        try:
            found = await self.worker.result(jobs.read, file, number)
        finally:
            self._readings -= 1
        if isinstance(found, list):
            return {"games": found}
        await self.store.keep(found)
        return {"table": found.id}

    def stored(self, id: str) -> Stored:
        if not (found := id.isascii() and self.store.table(id)):
            raise Refusal(404, tr("there is no such table"))
        return found

    @contextmanager
    def visiting(self, id: str, is_guest: bool = True) -> Iterator[Table]:
        if (table := self._tables.get(id)) is None:
            table = Table(self.stored(id), self)
            if is_guest:
                self._check_open()
            self._tables[id] = table
        table.visitors += 1
        try:
            yield table
        finally:
            table.visitors -= 1
            self.close_if_idle(table)

    def close_if_idle(self, table: Table) -> None:
        if table.is_idle and self._tables.get(id := table.saved.id) is table:
            del self._tables[id]
            if reviewing := self._reviews.pop(id, None):
                reviewing.cancel()

    # Reviews

    def review(self, table: Table, guest: Guest) -> None:
        sitting = table.sitting
        if not (sitting.session.is_over or sitting.is_record):
            raise IllegalActionError(tr("A game is reviewed once it is over."))
        if kept := self.store.review(sitting.id):
            guest.tell(kept)
        elif sitting.id not in self._reviews:
            self._check_reviews()
            self._reviews[sitting.id] = self.spawn(self._review(table))

    async def _review(self, table: Table) -> None:
        id = table.sitting.id
        try:
            async for found in self.worker.run(reviews.review, table.saved):
                if found["is_complete"]:
                    with suppress(DataError):
                        await self.store.keep_review(id, encoded(found))
                    del self._reviews[id]
                table.tell_all(encoded(found))
        except TactricsError as error:
            self._reviews.pop(id, None)
            table.tell_all(encoded(Refused(None, str(error))))
