"""The server's SQLite file: its schema, reading and writing. See docs/code/formats.md."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from tactrics.errors import DataError, TactricsError
from tactrics.game import Game, time_control
from tactrics.play.clocks import Seconds
from tactrics.play.seats import HUMAN
from tactrics.server.stored import Change, Head, Stage, Stored, TableState, Time

FILE = "tables.sqlite3"
VERSION = 2
_APPLICATION = int.from_bytes(b"TACT", "big")
_OF_A_TABLE = "id text not null references tables on delete cascade"
_SCHEMA = [
    """create table tables (
        id text primary key, state text not null, stage text not null, due real,
        changed real not null
    )""",
    "create index by_due on tables (due) where due is not null",
    "create index unplayed on tables (changed) where stage = 'unplayed'",
    *(
        f"""create table {name} (
            {_OF_A_TABLE}, number integer not null, value text not null, primary key (id, number)
        ) without rowid"""
        for name in ("actions", "clocks")
    ),
    f"create table reviews ({_OF_A_TABLE} primary key, review text not null)",
    "create table server (uptime real not null, ballast blob)",
    "insert into server values (0, null)",
    f"pragma application_id = {_APPLICATION}",
    f"pragma user_version = {VERSION}",
]

Statement = tuple[str, tuple[object, ...]]


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def statements(change: Change) -> list[Statement]:
    """They touch only what has changed. A table that has been removed meanwhile stays removed."""
    row = _json(change.state), change.stage, change.due, time.time(), change.id
    found: list[Statement] = [
        ("insert into tables (state, stage, due, changed, id) values (?, ?, ?, ?, ?)", row)
        if change.is_new
        else ("update tables set state = ?, stage = ?, due = ?, changed = ? where id = ?", row)
    ]
    for name, kept, values in (
        ("actions", change.kept_actions, change.actions),
        ("clocks", change.kept_history, map(_json, change.history)),
    ):
        found.append((f"delete from {name} where id = ? and number >= ?", (change.id, kept)))
        insert = f"insert into {name} select id, ?, ? from tables where id = ?"
        found += ((insert, (number, value, change.id)) for number, value in enumerate(values, kept))
    return found


@contextmanager
def undamaged() -> Iterator[None]:
    try:
        yield
    except (TactricsError, msgspec.MsgspecError, ValueError, LookupError, TypeError) as error:
        raise DataError(f"this table is damaged in the database: {error}") from None


def read(database: sqlite3.Connection, id: str) -> Stored | None:
    def values(name: str) -> list[str]:
        query = f"select value from {name} where id = ? order by number"
        return [value for (value,) in database.execute(query, [id])]

    row = database.execute("select state, stage, due from tables where id = ?", [id]).fetchone()
    if row is None:
        return None
    with undamaged():
        history = msgspec.json.decode(f"[{','.join(values('clocks'))}]", type=list[Seconds])
        state = msgspec.json.decode(row[0], type=TableState)
        return Stored(id, state, row[1], row[2], values("actions"), history)


@contextmanager
def connected(path: Path, seconds: float = 2) -> Iterator[sqlite3.Connection]:
    """To a database of ours, of any schema that we know. A fault of SQLite is a `DataError`."""
    try:
        with closing(sqlite3.connect(path, seconds, check_same_thread=False)) as database:
            (application,) = database.execute("pragma application_id").fetchone()
            is_used = database.execute("select 1 from sqlite_master").fetchone()
            if is_used and application != _APPLICATION:
                raise DataError(f"{path} is another program's database")
            if (version := version_of(database)) > VERSION:
                raise DataError(f"{path} has schema {version}, which needs a later release")
            # Without `fullfsync`, macOS leaves a commit in the drive's cache.
            for setting in ("synchronous = full", "fullfsync = on", "foreign_keys = on"):
                database.execute(f"pragma {setting}")
            yield database
    except sqlite3.Error as error:
        raise DataError(f"{path} cannot be used: {error}") from None


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("pragma user_version").fetchone()[0])


def bring_up_to_date(database: sqlite3.Connection) -> None:
    """Makes the schema, or migrates an older one whole or not at all. No server may be using it."""
    if (version := version_of(database)) < VERSION:
        # So that the file shrinks when tables are removed.
        database.executescript("pragma auto_vacuum = full; vacuum")
        with database:
            database.execute("begin immediate")
            for name in ("tables", "reviews") if version else ():
                database.execute(f"alter table {name} rename to old_{name}")
            for statement in _SCHEMA:
                database.execute(statement)
            if version:
                _migrate(database)
    database.execute("pragma journal_mode = wal")


class _State1(msgspec.Struct):
    seats: list[tuple[str, str, str]]
    digests: list[str | None]
    commands: list[int]
    clock: str | None
    time_left: tuple[Seconds, float] | None
    offer: tuple[str, int] | None
    undecided: list[int]
    is_record: bool
    next: str | None


def _migrate(database: sqlite3.Connection) -> None:
    for id, record, state, changed in database.execute("select * from old_tables"):
        try:
            with undamaged():
                change = _from_schema_1(
                    id, Game.parse(record), msgspec.json.decode(state, type=_State1)
                )
                for statement in statements(change):
                    database.execute(*statement)
        except DataError:  # It stays as damaged as it was, with all that it held.
            row = id, _json({"record": record, "state": state}), changed
            database.execute("insert into tables values (?, ?, 'playing', null, ?)", row)
        else:  # An unplayed table has its full time to expire from now.
            query = "update tables set changed = ? where id = ? and stage != 'unplayed'"
            database.execute(query, (changed, id))
    database.execute(
        "insert into reviews select * from old_reviews where id in (select id from tables)"
    )
    database.execute("drop table old_tables")
    database.execute("drop table old_reviews")


def _from_schema_1(id: str, game: Game, old: _State1) -> Change:
    is_unconfirmed, players = "Unconfirmed" in game.tags, game.start.players
    is_over = old.is_record or (game.outcome is not None and not is_unconfirmed)
    turn, clock, due, history = game.turns_played - is_unconfirmed, None, None, list[Seconds]()
    if old.clock and old.time_left:
        seat, seconds = (game.start.mover + turn) % players, old.time_left[0]
        ticks = turn >= players and not is_over and old.seats[seat][0] == HUMAN
        clock = Time(seconds, 0, seat if ticks else None, turn >= players)
        due = seconds[seat] if ticks else None
        # Schema 1 kept no earlier clocks. Each turn is taken to have used just its increment.
        first = time_control(old.clock, players).seconds
        history = [first if k < min(turn, players) else seconds for k in range(turn + 1)]
    head = Head.of(game, game.tags)
    fields = old.clock, clock, old.offer, old.undecided, old.is_record, old.next
    state = TableState(head.encodable(), old.seats, old.digests, old.commands, *fields)
    stage: Stage = "finished" if is_over else "playing" if game.actions else "unplayed"
    return Change(id, state, stage, due, list(map(str, game.actions)), history, is_new=True)
