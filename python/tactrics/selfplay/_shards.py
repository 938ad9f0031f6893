"""One Parquet shard: from games to bytes, and back. docs/formats.md defines it."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tactrics import _native
from tactrics._extras import extra
from tactrics.errors import DataError
from tactrics.selfplay._settings import Settings, from_dict

with extra("data"):
    import pyarrow as pa
    import pyarrow.parquet as pq

FORMAT = 1
_KEY = b"tactrics"


class Header(NamedTuple):
    settings: Settings
    games_a_shard: int
    first: int
    games: int


def _lists(ends: Any, values: Any) -> Any:
    offsets = np.concatenate([[0], ends]).astype(np.int32)
    kind = pa.list_(pa.field("element", values.type, nullable=values.type != pa.uint8()))
    return pa.ListArray.from_arrays(_array(offsets), values, kind)


def _array(values: Any, valid: Any = None) -> Any:
    """Like `pa.array`, which would import pandas if it is there."""
    mask = None if valid is None else pa.py_buffer(np.packbits(valid, bitorder="little"))
    kind = pa.from_numpy_dtype(values.dtype)
    return pa.Array.from_buffers(kind, len(values), [mask, pa.py_buffer(values)])


def encode(games: _native.Games, header: Header) -> bytes:
    kinds = (np.uint8, np.int64, np.int8, np.int32, np.float32)
    actions, ends, winners, turns, chances = map(np.frombuffer, games.columns(), kinds)
    start = str(header.settings.start).encode()
    starts = [np.arange(len(games) + 1, dtype=np.int32) * len(start), start * len(games)]
    columns = {
        "game": _array(np.arange(header.first, header.first + len(games), dtype=np.int64)),
        "start": pa.Array.from_buffers(pa.string(), len(games), [None, *map(pa.py_buffer, starts)]),
        "actions": _lists(ends, _array(actions)),
        "winner": _array(winners, winners >= 0),
        "turns": _array(turns),
    }
    if header.settings.values:
        columns["values"] = _lists(turns.cumsum(), _array(chances, ~np.isnan(chances)))
    stored = header._asdict() | {"settings": header.settings.as_dict()}
    described = {"format": FORMAT, "release": _native.VERSION, **stored}
    table = pa.Table.from_arrays(
        [*columns.values()], [*columns], metadata={_KEY: json.dumps(described)}
    )
    sink = pa.BufferOutputStream()
    pq.write_table(
        # Arrow widens each chunk to 8 bytes an action. Small chunks leave the bots their caches.
        pa.Table.from_batches(table.to_batches(1024), table.schema),
        sink,
        compression="none",
        use_dictionary=["start", "winner", "turns"],
        column_encoding=dict.fromkeys(["game", "actions.list.element"], "DELTA_BINARY_PACKED"),
        write_statistics=["game", "winner", "turns"],
        write_page_checksum=True,
    )
    return bytes(sink.getvalue())


def _header(file: Any, path: Path) -> Header:
    metadata = file.schema_arrow.metadata or {}
    if _KEY not in metadata:
        raise DataError(f"{path} is not a self-play shard: move it out of the folder")
    stored = json.loads(metadata[_KEY])
    if stored["format"] != FORMAT:
        raise DataError(f"{path} has format {stored['format']}; this release reads {FORMAT}")
    counts = (int(stored[name]) for name in ("games_a_shard", "first", "games"))
    return Header(from_dict(stored["settings"]), *counts)


def _values(column: Any, kind: Any) -> Any:
    """A column's numbers, with -1 for null."""
    mask, data = column.buffers()
    values = np.frombuffer(data or b"", kind, len(column))
    if not column.null_count:
        return values
    valid = np.unpackbits(np.frombuffer(mask, np.uint8), count=len(column), bitorder="little")
    return np.where(valid, values, kind(-1))


def _games(file: Any, header: Header) -> _native.Games:
    table = file.read(use_threads=False)
    number, actions, winner, turns = (
        table[name].combine_chunks() for name in ("game", "actions", "winner", "turns")
    )
    if not np.array_equal(_values(number, np.int64) - header.first, np.arange(header.games)):
        raise ValueError("its games are not the ones that it lists")
    columns = (
        _values(actions.values, np.uint8),
        _values(actions.offsets, np.int32)[1:].astype(np.int64),
        _values(winner, np.int8),
        _values(turns, np.int32),
        b"",
    )
    try:
        return _native.Games(*map(bytes, columns))
    except DataError as error:
        raise ValueError(error) from None


def damaged(path: Path, cause: object) -> DataError:
    return DataError(f"{path} is damaged ({cause}); delete it, and the same run plays it again")


def read(path: Path, *, header_only: bool = False) -> tuple[Header, _native.Games]:
    """A shard's header and its games, or none of them with `header_only`."""
    with path.open("rb") as source:
        try:
            file = pq.ParquetFile(source, page_checksum_verification=True)
            header = _header(file, path)
            return header, _native.Games(*[b""] * 5) if header_only else _games(file, header)
        except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
            raise damaged(path, str(error).strip()[:80]) from None
