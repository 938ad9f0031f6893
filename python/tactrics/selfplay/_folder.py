"""A stored run: which shards it has, which it lacks, and how one is added."""

from collections.abc import Iterable, Iterator

import numpy as np

from tactrics import _native
from tactrics.bots import fingerprints
from tactrics.errors import DataError
from tactrics.jobs.resuming import check_same_players, check_same_settings
from tactrics.selfplay._encoding import encode
from tactrics.selfplay._header import Header
from tactrics.selfplay._plan import Plan
from tactrics.selfplay._settings import Settings
from tactrics.selfplay._shards import Shard, read_shard, shard_name
from tactrics.selfplay._stores import Store


def _check_same_run(shard: Shard, settings: Settings) -> None:
    check_same_settings(shard, shard.header.settings.as_dict(), settings.as_dict())


def survey(store: Store) -> list[Shard]:
    """The shards in order. They must be of one run, and none may be there twice."""
    found: dict[int, Shard] = {}
    for name in sorted(store.names()):
        if name.endswith(".parquet") and not name.startswith("."):
            shard = read_shard(store, name)
            first = shard.header.first
            _check_same_run(shard, next(iter(found.values()), shard).header.settings)
            if (twin := found.setdefault(first, shard)) is not shard:
                kept, copy = (shard, twin) if name == shard_name(first) else (twin, shard)
                raise DataError(f"{copy} is a copy of {kept.name}: move one out of the folder")
    return [found[first] for first in sorted(found)]


def gaps(headers: Iterable[Header]) -> list[range]:
    """The numbers of the games that are missing before the last stored one."""
    found, end = [], 0
    for header in headers:
        if header.first > end:
            found.append(range(end, header.first))
        end = header.end
    return found


def releases(headers: Iterable[Header]) -> list[str]:
    return list(dict.fromkeys(release for header in headers for release in header.releases))


def whole(shard: Shard) -> _native.Games:
    """The games of a shard that a run can go on from."""
    header, games = shard.header, shard.games(targets=False)
    if shard.name != (name := shard_name(header.first)):
        raise DataError(f"{shard} is a copy or was renamed: it should be {name}")
    stored = np.frombuffer(games.columns()["numbers"], np.int64)
    if not np.array_equal(stored, np.arange(header.first, header.end)):
        raise DataError(
            f"{shard} was filtered or sorted, so a run cannot go on from it; "
            "move it away, and the same run plays it again"
        )
    return games


def resume(store: Store, plan: Plan, games: int) -> tuple[list[Shard], Iterator[Header]]:
    """The stored shards, of which only the footers are read, and those that are still to play."""
    found, settings, size = survey(store), plan.settings, plan.games_a_shard
    players = fingerprints(plan.bots)
    if found:
        _check_same_run(found[0], settings)
        if (most := found[-1].header.end) > games:
            raise DataError(f"{store} has games up to number {most:,}: ask for at least that many")
        stored = ((r, shard.header.fingerprints) for shard in found for r in shard.header.releases)
        check_same_players(store, stored, players, sum(s.header.games for s in found) < games)
        size = found[0].header.games_a_shard
    ends = {shard.header.first: shard.header.end for shard in found}
    spans = ((ends.get(first, first), min(first + size, games)) for first in range(0, games, size))
    return found, (
        Header(settings, size, first, end - first, players) for first, end in spans if first < end
    )


def keep(store: Store, header: Header, games: _native.Games) -> None:
    """Writes `games`. They are added to a short shard that they continue."""
    name = shard_name(header.first - header.first % header.games_a_shard)
    if header.first % header.games_a_shard:
        short = read_shard(store, name)
        if short.header.end > header.first:  # A worker wrote them, and died before it could say so.
            return
        games = short.games().joined(games)
        header = short.header._replace(games=len(games))
    store.write(name, encode(games, header))
