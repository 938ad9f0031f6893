"""One Parquet shard: from games to bytes, and back. docs/formats.md defines it."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from tactrics import _native
from tactrics._extras import extra
from tactrics.errors import DataError
from tactrics.game import Reason
from tactrics.selfplay._arrow import array, codes, lists, numbers, strings
from tactrics.selfplay._header import Header
from tactrics.selfplay._playing import COLUMNS
from tactrics.selfplay._settings import from_dict

with extra("data"):
    import pyarrow as pa
    import pyarrow.parquet as pq

_KEY = b"tactrics"
_REASONS = [reason.value for reason in Reason]

Columns = dict[str, Any]


def encode(games: _native.Games, header: Header) -> bytes:
    core = {name: np.frombuffer(data, COLUMNS[name]) for name, data in games.columns().items()}
    winners, turns, chances = core["winners"], core["turns"], core["chances"]
    columns = {
        "game": array(np.arange(header.first, header.end, dtype=np.int64)),
        "start": strings([str(header.settings.start)], np.zeros(len(games))),
        "actions": lists(core["ends"], array(core["actions"])),
        "winner": array(winners, winners >= 0),
        "turns": array(turns),
    }
    if header.settings.values:
        columns["values"] = lists(turns.cumsum(), array(chances, ~np.isnan(chances)))
    if header.format >= 2:
        columns["reason"] = strings(_REASONS, core["reasons"])
        columns["yielded"] = array(core["yielded"] > 0, core["yielded"] >= 0)
    stored = {"release": header.releases[-1], "settings": header.settings.as_dict()}
    table = pa.Table.from_arrays([*columns.values()], [*columns])
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        table.schema,
        compression="none",
        use_dictionary=["start", "winner", "turns", "reason"],
        column_encoding=dict.fromkeys(["game", "actions.list.element"], "DELTA_BINARY_PACKED"),
        write_statistics=["game", "winner", "turns"],
        write_page_checksum=True,
        store_schema=False,  # so that other readers see words as plain strings
    ) as writer:
        # Arrow widens each chunk to 8 bytes an action. Small chunks leave the bots their caches.
        writer.write_table(pa.Table.from_batches(table.to_batches(1024), table.schema))
        writer.add_key_value_metadata({_KEY: json.dumps(header._asdict() | stored)})
    return bytes(sink.getvalue())


def _endings_1(table: Columns, header: Header) -> Columns:
    """A game of format 1 ended at home or at the cap, and nobody marked a bot's giving up."""
    is_won = numbers(table["winner"], np.int8) >= 0
    reasons = np.where(is_won, _REASONS.index(Reason.HOME), _REASONS.index(Reason.CAP))
    yielded = np.full(header.games, -1 if header.settings._may_yield else 0)
    return {"reasons": reasons, "yielded": yielded}


def _endings_2(table: Columns, header: Header) -> Columns:
    reasons = codes(table["reason"], _REASONS)
    return {"reasons": reasons, "yielded": numbers(table["yielded"], np.int8)}


_READERS: dict[int, Callable[[Columns, Header], Columns]] = {1: _endings_1, 2: _endings_2}
"""For each version of the format, how its games' endings are read."""


def _header(file: Any, path: Path) -> Header:
    metadata = file.metadata.metadata or {}
    if _KEY not in metadata:
        raise DataError(f"{path} is not a self-play shard: move it out of the folder")
    stored = json.loads(metadata[_KEY])
    if stored["format"] not in _READERS:
        known = " and ".join(map(str, _READERS))
        raise DataError(f"{path} has format {stored['format']}; this release reads {known}")
    return Header(
        settings=from_dict(stored["settings"]),
        games_a_shard=int(stored["games_a_shard"]),
        first=int(stored["first"]),
        games=int(stored["games"]),
        format=stored["format"],
        releases=tuple(dict.fromkeys(map(str, [*stored.get("releases", []), stored["release"]]))),
    )


def _games(file: Any, header: Header) -> _native.Games:
    read = file.read([name for name in file.schema_arrow.names if name != "start"], False)
    table = {name: read[name].combine_chunks() for name in read.column_names}
    if not np.array_equal(numbers(table["game"], np.int64), np.arange(header.first, header.end)):
        raise ValueError("its games are not the ones that it lists")
    has_values = header.settings.values
    columns = {
        "actions": numbers(table["actions"].values, np.uint8),
        "ends": numbers(table["actions"].offsets, np.int32)[1:],
        "winners": numbers(table["winner"], np.int8),
        "turns": numbers(table["turns"], np.int32),
        "chances": numbers(table["values"].values, np.float32, np.nan) if has_values else [],
        **_READERS[header.format](table, header),
    }
    try:
        return _native.Games({k: np.asarray(v, COLUMNS[k]).tobytes() for k, v in columns.items()})
    except DataError as error:
        raise ValueError(error) from None


def damaged(path: Path, cause: object) -> DataError:
    return DataError(f"{path} is damaged ({cause}); delete it, and the same run plays it again")


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    with path.open("rb") as source:
        try:
            footer = pq.read_metadata(source)
            words = [name for name in footer.schema.names if name == "reason"]
            yield pq.ParquetFile(
                source, metadata=footer, page_checksum_verification=True, read_dictionary=words
            )
        except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
            raise damaged(path, str(error).strip()[:80]) from None


def read_header(path: Path) -> Header:
    with _opened(path) as file:
        return _header(file, path)


def read_games(path: Path) -> _native.Games:
    with _opened(path) as file:
        return _games(file, _header(file, path))
