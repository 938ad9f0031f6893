"""Reading one Parquet shard of any version, whole or as a data tool has filtered it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from tactrics import _native
from tactrics._util.extras import extra
from tactrics.bots import Fingerprint, built_in
from tactrics.errors import DataError
from tactrics.game import Position, Reason
from tactrics.selfplay._arrow import array, numbers, words
from tactrics.selfplay._encoding import KEY, REASONS
from tactrics.selfplay._header import FORMAT, Header
from tactrics.selfplay._playing import COLUMNS
from tactrics.selfplay._settings import from_dict
from tactrics.selfplay._stores import Store

with extra("data"):
    import pyarrow as pa
    import pyarrow.parquet as pq

Columns = dict[str, Any]
Choice = Callable[[Any], Any]
"""From an array of games' numbers to a flag for each: whether it is wanted."""


FORMATS = range(1, FORMAT + 1)


class _Version(Struct):
    format: int


class _StoredHeader(_Version):
    settings: dict[str, Any]
    games_a_shard: Annotated[int, Meta(ge=1)]
    first: Annotated[int, Meta(ge=0)]
    games: Annotated[int, Meta(ge=0)]
    release: str
    releases: tuple[str, ...] = ()
    fingerprints: dict[str, Fingerprint] | None = None


def shard_name(first: int) -> str:
    return f"games-{first:012}.parquet"


@dataclass(frozen=True, eq=False)
class Shard:
    store: Store
    name: str
    header: Header
    rows: int
    columns: frozenset[str]

    def __str__(self) -> str:
        return self.store.called(self.name)

    def numbers(self) -> Any:
        with _opened(self.store, self.name) as file:
            return numbers(file.read(["game"], False)["game"].combine_chunks(), np.int64)

    def games(self, choice: Choice | None = None, *, targets: bool = True) -> _native.Games:
        """Without `targets`, the columns that only a learner needs are left unread."""
        wanted = {"game", "actions", "winner", "turns", "values", "reason", "yielded"}
        wanted |= {"start"} if self.header.settings.has_many_starts else set()
        wanted |= {"random", "policy"} if targets else set()
        with _opened(self.store, self.name) as file:
            read = file.read(sorted(wanted & self.columns), False)
            if choice:
                read = read.filter(array(choice(numbers(read["game"].combine_chunks(), np.int64))))
            if not read.num_rows:
                return _native.Games([], dict.fromkeys(COLUMNS, b""))
            return _games({n: read[n].combine_chunks() for n in read.column_names}, self.header)

    def damaged(self, cause: object) -> DataError:
        return _damaged(str(self), cause)


def read_shard(store: Store, name: str) -> Shard:
    """Reads its footer only."""
    with _opened(store, name) as file:
        header, names = _header(file, store.called(name)), frozenset(file.schema_arrow.names)
    needed = ["game", "actions", "winner", "turns"]
    if header.format >= 2:
        needed += ["reason", "yielded"]
    if header.settings.has_many_starts:
        needed.append("start")
    if lacking := [column for column in needed if column not in names]:
        raise DataError(f"{store.called(name)} lacks the column {lacking[0]}")
    return Shard(store, name, header, file.metadata.num_rows, names)


def _header(file: Any, path: str) -> Header:
    metadata = file.metadata.metadata or {}
    if KEY not in metadata:
        raise DataError(f"{path} is not a self-play shard: move it out of the folder")
    if (version := msgspec.json.decode(metadata[KEY], type=_Version).format) not in FORMATS:
        raise DataError(f"{path} has format {version}; this release reads 1 to {FORMAT}")
    stored = msgspec.json.decode(metadata[KEY], type=_StoredHeader)
    releases = tuple(dict.fromkeys([*stored.releases, stored.release]))
    counts = stored.games_a_shard, stored.first, stored.games
    return Header(from_dict(stored.settings), *counts, stored.fingerprints, version, releases)


def _endings(table: Columns, header: Header) -> Columns:
    if header.format >= 2:
        listed, places = words(table["reason"])
        reasons = np.array([REASONS.index(word) for word in listed])[places]
        return {"reasons": reasons, "yielded": numbers(table["yielded"], np.int8)}
    # A game of format 1 ended at home or at the cap, and nobody marked a bot's giving up.
    is_won = numbers(table["winner"], np.int8) >= 0
    reasons = np.where(is_won, REASONS.index(Reason.HOME), REASONS.index(Reason.CAP))
    specs = map(built_in, header.settings.bots)
    may_yield = header.settings.start.players > 1 and any(s and s.family == "search" for s in specs)
    yielded = np.full(len(is_won), -1 if may_yield else 0)
    return {"reasons": reasons, "yielded": yielded}


def _games(table: Columns, header: Header) -> _native.Games:
    settings = header.settings
    starts, places = [settings.start], np.zeros(len(table["game"]))
    if "start" in table:
        texts, places = words(table["start"])
        starts = list(map(Position, texts))
    columns = {
        "start_indices": places,
        "numbers": numbers(table["game"], np.int64),
        "actions": numbers(table["actions"].values, np.uint8),
        "ends": numbers(table["actions"].offsets, np.int32)[1:],
        "winners": numbers(table["winner"], np.int8),
        "turns": numbers(table["turns"], np.int32),
        **_endings(table, header),
    }
    if "values" in table:
        columns["chances"] = numbers(table["values"].values, np.float32, np.nan)
    if "random" in table:
        columns["random"] = numbers(table["random"].values, np.uint8)
    if "policy" in table:
        columns["targets"] = numbers(table["policy"].values.values, np.uint8)
    packed = {n: np.asarray(columns.get(n, []), code).tobytes() for n, code in COLUMNS.items()}
    try:
        return _native.Games(list(map(settings.rules.begin, starts)), packed)
    except DataError as error:
        raise ValueError(error) from None


def _damaged(path: str, cause: object) -> DataError:
    return DataError(f"{path} is damaged ({cause}); delete it, and the same run plays it again")


@contextmanager
def _opened(store: Store, name: str) -> Iterator[Any]:
    with store.open(name) as source:
        try:
            footer = pq.read_metadata(source)
            coded = [column for column in footer.schema.names if column in ("reason", "start")]
            yield pq.ParquetFile(
                source, metadata=footer, page_checksum_verification=True, read_dictionary=coded
            )
        except (
            pa.ArrowException,
            msgspec.MsgspecError,
            OSError,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
        ) as error:
            if "AWS Error" in str(error):  # The connection has failed, not the file.
                raise
            raise _damaged(store.called(name), str(error).strip()[:80]) from None
