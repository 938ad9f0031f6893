"""Which tables are open, and whether there is room for more."""

import asyncio
import secrets
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from tactrics._remote.protocol import Message, encoded
from tactrics.errors import DataError, IllegalActionError, TactricsError
from tactrics.web import jobs
from tactrics.web.guest import Guest
from tactrics.web.limits import Limits, Refusal
from tactrics.web.setups import Setup
from tactrics.web.sitting import Sitting
from tactrics.web.store import Row, Store
from tactrics.web.table import Table
from tactrics.web.worker import Worker


class Lobby:
    """A table is in memory only while somebody is at it, or its clock runs."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self.store, self.limits, self.worker = store, limits, Worker()
        self._tables: dict[str, Table] = {}
        self._with_bots: set[Table] = set()
        self._reviews: dict[str, asyncio.Task[None]] = {}
        self._readings = 0
        self._tasks: set[asyncio.Task[None]] = set()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        return task

    async def close(self) -> None:
        await asyncio.gather(*(table.keep_time() for table in self._tables.values()))
        for task in self._tasks:
            task.cancel()
        await self.worker.close()

    # Room

    def check_room(self) -> None:
        if self.store.megabytes >= self.limits.megabytes:
            raise Refusal(503, f"the server's database has its {self.limits.megabytes:,} MB")

    def _check_open(self, sitting: Sitting) -> None:
        if len(self._tables) >= self.limits.tables:
            raise Refusal(503, f"the server is full: it has room for {self.limits.tables:,} tables")
        if sitting.has_bots:
            self._with_bots = {table for table in self._with_bots if table.sitting.has_bots}
            if len(self._with_bots) >= (most := self.limits.bot_tables):
                raise Refusal(503, f"the bots are busy: they play at {most} tables at a time")

    def _check_reviews(self) -> None:
        if len(self._reviews) + self._readings >= (most := self.limits.reviews):
            raise Refusal(503, f"the server reviews {most} games at a time: try again soon")

    # Tables

    async def make(self, setup: Setup) -> Message:
        tokens = [None if seat.bot else secrets.token_hex(16) for seat in setup.seats]
        sitting = Sitting.begun(setup, tokens)
        self.check_room()
        self._check_open(sitting)
        await self.store.keep(sitting.row())
        return {"table": sitting.id, "tokens": tokens}

    async def make_of_record(self, file: bytes, number: int | None) -> Message:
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

    def row(self, id: str) -> Row:
        if not (found := id.isascii() and self.store.row(id)):
            raise Refusal(404, "there is no such table")
        return found

    @contextmanager
    def visiting(self, id: str) -> Iterator[Table]:
        if (table := self._tables.get(id)) is None:
            table = Table(self.row(id), self)
            self._check_open(table.sitting)
            self._tables[id] = table
            if table.sitting.has_bots:
                self._with_bots.add(table)
        table.visitors += 1
        try:
            yield table
        finally:
            table.visitors -= 1
            self.close_if_idle(table)

    def close_if_idle(self, table: Table) -> None:
        if table.is_idle and self._tables.get(id := table.sitting.id) is table:
            del self._tables[id]
            self._with_bots.discard(table)
            if reviewing := self._reviews.pop(id, None):
                reviewing.cancel()

    # Reviews

    def review(self, table: Table, guest: Guest) -> None:
        sitting = table.sitting
        if not (sitting.session.is_over or sitting.is_record):
            raise IllegalActionError("A game is reviewed once it is over.")
        if kept := self.store.review(sitting.id):
            guest.tell(kept)
        elif sitting.id not in self._reviews:
            self._check_reviews()
            self._reviews[sitting.id] = self.spawn(self._review(table))

    async def _review(self, table: Table) -> None:
        id = table.sitting.id
        try:
            async for found in self.worker.run(jobs.review, table.saved.record):
                if found["is_complete"]:
                    with suppress(DataError):
                        await self.store.keep_review(id, encoded(found))
                    del self._reviews[id]
                table.tell_all(encoded(found))
        except TactricsError as error:
            self._reviews.pop(id, None)
            table.tell_all(encoded({"type": "refused", "n": None, "why": str(error)}))
