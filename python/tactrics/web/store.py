"""The tables on disk, in SQLite. docs/formats.md defines the schema."""

import asyncio
import sqlite3
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from tactrics._files import locked
from tactrics.errors import DataError

FILE = "tables.sqlite3"
_APPLICATION, _VERSION = int.from_bytes(b"TACT", "big"), 1
_SCHEMA = f"""
    begin;
    create table tables (
        id text primary key, record text not null, state text not null, changed real not null
    );
    create table reviews (id text primary key, review text not null);
    pragma application_id = {_APPLICATION};
    pragma user_version = {_VERSION};
    commit;
"""
_KEEP = """
    insert into tables values (?, ?, ?, ?) on conflict (id)
    do update set record = excluded.record, state = excluded.state, changed = excluded.changed
"""

_Statement = tuple[str, tuple[object, ...]]


class Row(NamedTuple):
    id: str
    record: str
    state: str


class Store:
    """One thread writes. What comes while it waits for the disk shares the next transaction."""

    def __init__(
        self, reader: sqlite3.Connection, writer: sqlite3.Connection, thread: ThreadPoolExecutor
    ) -> None:
        self._reader, self._writer, self._thread = reader, writer, thread
        self._waiting: list[tuple[list[_Statement], asyncio.Future[None]]] = []
        self._writing: asyncio.Task[None] | None = None

    def _one(self, query: str, *values: str) -> tuple[Any, ...] | None:
        try:
            found: tuple[Any, ...] | None = self._reader.execute(query, values).fetchone()
        except sqlite3.Error as error:
            raise DataError(f"the database cannot be read: {error}") from None
        return found

    def row(self, id: str) -> Row | None:
        found = self._one("select id, record, state from tables where id = ?", id)
        return Row(*found) if found else None

    def review(self, id: str) -> str | None:
        found = self._one("select review from reviews where id = ?", id)
        return str(found[0]) if found else None

    @property
    def megabytes(self) -> float:
        size = self._one("select page_count * page_size from pragma_page_count, pragma_page_size")
        return float(size[0]) / 1e6 if size else 0

    async def keep(self, *rows: Row) -> None:
        """Returns once all are on the disk, or raises `DataError` with none of them there."""
        await self._write([(_KEEP, (*row, time.time())) for row in rows])

    async def keep_review(self, id: str, review: str) -> None:
        await self._write([("insert or replace into reviews values (?, ?)", (id, review))])

    async def _write(self, statements: list[_Statement]) -> None:
        self._waiting.append((statements, done := asyncio.get_running_loop().create_future()))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_all())
        await done

    async def _write_all(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            statements = [statement for some, _ in batch for statement in some]
            failure = await asyncio.wrap_future(self._thread.submit(self._commit, statements))
            for _, done in batch:
                if done.cancelled():
                    continue
                if failure:
                    done.set_exception(DataError(f"the server cannot save the game: {failure}"))
                else:
                    done.set_result(None)

    def _commit(self, statements: list[_Statement]) -> str | None:
        try:
            with self._writer:
                for statement in statements:
                    self._writer.execute(*statement)
        except sqlite3.Error as error:
            return str(error)
        return None


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    application, version, tables = (
        database.execute(query).fetchone()[0]
        for query in (
            "pragma application_id",
            "pragma user_version",
            "select count(*) from sqlite_master",
        )
    )
    if tables and application != _APPLICATION:
        raise DataError(f"{path} is another program's database")
    if version > _VERSION:
        raise DataError(f"{path} has schema {version}, which needs a later release of tactrics")
    database.executescript("pragma journal_mode = wal; pragma synchronous = full")
    if not tables:
        database.executescript(_SCHEMA)


@contextmanager
def opened(folder: Path) -> Iterator[Store]:
    """The folder's store, for this server alone."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / FILE
    with locked(path.with_suffix(".lock"), path), ExitStack() as stack:
        path.touch(0o600)
        try:
            writer = sqlite3.connect(path, timeout=2, check_same_thread=False)
            _prepare(stack.enter_context(closing(writer)), path)
            reader = stack.enter_context(closing(sqlite3.connect(path, timeout=0.1)))
        except sqlite3.Error as error:
            raise DataError(f"{path} cannot be used: {error}") from None
        yield Store(reader, writer, stack.enter_context(ThreadPoolExecutor(1)))
