"""Counting, exporting, removing and backing up a server's tables, also while it serves."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tactrics._util.files import (
    StrPath,
    check_not_a_shard,
    check_writable,
    is_stream,
    locked,
    replacing,
)
from tactrics.errors import DataError, SettingError
from tactrics.game import Game, write_games
from tactrics.server import database

_REMOVED_AT_ONCE = 100
"""So few that a running server's own writes hardly wait."""


def _file_in(folder: Path) -> Path:
    if not (path := folder / database.FILE).is_file():
        raise DataError(f"{folder} holds no server's database")
    return path


def _check_target(folder: Path, target: StrPath) -> None:
    check_not_a_shard(target)
    check_writable(target)
    if os.path.realpath(target).startswith(os.path.realpath(folder / database.FILE)):
        raise SettingError(f"{target} is the server's own database: name another file")


def back_up(folder: Path, target: StrPath) -> None:
    """One file with all that has been saved, including what is still in the `-wal` file."""
    path = _file_in(folder)
    _check_target(folder, target)
    if is_stream(target):
        raise SettingError(f"{target} is no ordinary file, and a database must be one")
    with database.connected(path, 30) as source, replacing(target) as file:
        os.chmod(file.name, 0o600)
        source.execute("vacuum into ?", [file.name])


class Upkeep:
    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self._folder, self._database = folder, connection

    def counts(self) -> dict[str, int]:
        found = dict(self._database.execute("select stage, count(*) from tables group by stage"))
        return {stage: found.get(stage, 0) for stage in ("finished", "playing", "unplayed")}

    def chosen(self, days: float, unfinished: bool) -> list[str]:
        """The tables that have not changed for so many days, oldest first."""
        query = "select id from tables where changed <= ? and (? or stage = 'finished') "
        query += "order by changed"
        return [
            id for (id,) in self._database.execute(query, (time.time() - 86400 * days, unfinished))
        ]

    def export(self, ids: list[str], target: StrPath) -> int:
        def games() -> Iterator[Game]:
            for id in ids:
                try:
                    with self._database:
                        self._database.execute("begin")  # Its parts must be of one moment.
                        stored = database.read(self._database, id)
                    with database.undamaged():
                        game = stored and stored.game()
                except DataError as error:
                    raise DataError(f"table {id}: {error}") from None
                yield from filter(None, [game])

        _check_target(self._folder, target)
        if os.path.isfile(target) and os.path.getsize(target):
            raise SettingError(
                f"{target} exists, and may hold games that were removed: name another"
            )
        return write_games(target, games())

    def remove(self, ids: list[str]) -> None:
        for first in range(0, len(ids), _REMOVED_AT_ONCE):
            with self._database:
                some = ([id] for id in ids[first : first + _REMOVED_AT_ONCE])
                self._database.executemany("delete from tables where id = ?", some)
            time.sleep(0.02)
        self._database.execute("pragma busy_timeout = 200")
        self._database.execute("pragma wal_checkpoint(truncate)")


@contextmanager
def opened(folder: Path, alone: bool) -> Iterator[Upkeep]:
    """If `alone`, or to migrate an older schema, no server may be using the folder."""
    path = _file_in(folder)
    with database.connected(path, 30) as connection, ExitStack() as stack:
        if alone or database.version_of(connection) < database.VERSION:
            try:
                stack.enter_context(locked(path.with_suffix(".lock"), path))
            except DataError:
                raise DataError(f"a server is using {folder}: stop it for this") from None
            database.bring_up_to_date(connection)
        yield Upkeep(folder, connection)
