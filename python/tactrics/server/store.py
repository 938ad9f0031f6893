"""The database as a running server uses it: reads at once, and writes on a thread of their own."""

import asyncio
import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tactrics._util.files import locked
from tactrics.errors import DataError
from tactrics.server import database
from tactrics.server.database import Statement
from tactrics.server.stored import Change, Stored
from tactrics.server.uptime import Uptime

_BALLAST = 1 << 16
"""After a failure, so many bytes must be written to show that there is room for a move again."""
_EXPIRED_AT_ONCE = 200


class Store:
    """What comes while the writer waits for the disk shares its next transaction."""

    def __init__(
        self, reader: sqlite3.Connection, writer: sqlite3.Connection, thread: ThreadPoolExecutor
    ) -> None:
        self._reader, self._writer, self._thread = reader, writer, thread
        self._waiting: list[tuple[list[Statement], asyncio.Future[None]]] = []
        self._writing: asyncio.Task[None] | None = None
        self.uptime = Uptime(self._column("select uptime from server")[0])

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection]:
        try:
            yield self._reader
        except sqlite3.Error as error:
            raise DataError(f"the database cannot be read: {error}") from None

    def _column(self, query: str, *values: object) -> list[Any]:
        with self._reading() as reader:
            return [row[0] for row in reader.execute(query, values)]

    def table(self, id: str) -> Stored | None:
        with self._reading() as reader:
            return database.read(reader, id)

    def has(self, id: str) -> bool:
        return bool(self._column("select 1 from tables where id = ?", id))

    def review(self, id: str) -> str | None:
        return next(iter(self._column("select review from reviews where id = ?", id)), None)

    def due(self) -> list[str]:
        """The tables at which a clock has run out, or a bot holds a timed game up."""
        return self._column("select id from tables where due <= ?", self.uptime())

    def next_due(self) -> float | None:
        """The seconds until another clock runs out, if any runs."""
        (due,) = self._column("select min(due) from tables where due > ?", now := self.uptime())
        return None if due is None else float(due - now)

    @property
    def megabytes(self) -> float:
        """Without free pages, which new tables can use."""
        pages = "pragma_page_count, pragma_freelist_count, pragma_page_size"
        return (
            float(self._column(f"select (page_count - freelist_count) * page_size from {pages}")[0])
            / 1e6
        )

    async def keep(self, *changes: Change) -> None:
        """Returns once all are on the disk, or raises `DataError` with none of them there."""
        await self._write([line for change in changes for line in database.statements(change)])

    async def keep_review(self, id: str, review: str) -> None:
        query = "insert or replace into reviews select id, ? from tables where id = ?"
        await self._write([(query, (review, id))])

    async def beat(self) -> None:
        """Lets the uptime run on, if the disk takes a write."""
        ballast: Statement = ("update server set ballast = randomblob(?)", (_BALLAST,))
        await self._write([ballast] if self.uptime.is_stopped else [])

    async def never_due(self, id: str) -> None:
        await self._write([("update tables set due = null where id = ?", (id,))])

    async def expire(self, hours: float, spared: set[str]) -> bool:
        """Removes some tables that have lain unplayed for so long, and says whether it did."""
        query = "select id from tables where stage = 'unplayed' and changed < ? limit ?"
        found = self._column(query, time.time() - 3600 * hours, _EXPIRED_AT_ONCE + len(spared))
        if old := set(found) - spared:
            await self._write([("delete from tables where id = ?", (id,)) for id in old])
        return bool(old)

    async def _write(self, statements: list[Statement]) -> None:
        self._waiting.append((statements, done := asyncio.get_running_loop().create_future()))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())
        await done

    async def _write_all(self) -> None:
        while self._waiting:
            batch, self._waiting, now = self._waiting, [], self.uptime()
            statements: list[Statement] = [("update server set uptime = ?, ballast = null", (now,))]
            statements += (statement for some, _ in batch for statement in some)
            failure = await asyncio.wrap_future(self._thread.submit(self._commit, statements))
            (self.uptime.stop if failure else self.uptime.renew)(now)
            for _, done in batch:
                if done.cancelled():
                    continue
                if failure:
                    done.set_exception(DataError(f"the server cannot save the game: {failure}"))
                else:
                    done.set_result(None)

    def _commit(self, statements: list[Statement]) -> str | None:
        try:
            with self._writer:
                for statement in statements:
                    self._writer.execute(*statement)
        except sqlite3.Error as error:
            return str(error)
        return None


@contextmanager
def opened(folder: Path) -> Iterator[Store]:
    """The folder's store, for this server alone."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / database.FILE
    with locked(path.with_suffix(".lock"), path):
        path.touch(0o600)
        with database.connected(path) as writer:
            database.bring_up_to_date(writer)
            with database.connected(path, 0.1) as reader, ThreadPoolExecutor(1) as thread:
                yield Store(reader, writer, thread)
