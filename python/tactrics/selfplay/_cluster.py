"""Shards played by Dask workers. A worker that shares the run's store writes them itself, and
checks and counts those of a run that goes on."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from tactrics import _native
from tactrics._util.seeds import chunks
from tactrics._util.threads import Tick
from tactrics.game import GameState
from tactrics.jobs.runner import Runner
from tactrics.selfplay._folder import keep, whole
from tactrics.selfplay._header import Header
from tactrics.selfplay._plan import Plan
from tactrics.selfplay._playing import player_of
from tactrics.selfplay._shards import Shard
from tactrics.selfplay._stores import Store

_TASK_SECONDS = 20
"""Dask takes milliseconds of the client's time for a task, so a task has many shards."""
_MOST_CHECKED = 256
"""The stored shards of one task."""


@dataclass(frozen=True)
class _Receipt:
    """What a worker sends back."""

    digests: list[list[bytes]]
    unwritten: list[tuple[Header, list[GameState], dict[str, bytes]]]
    """The shards that the client must write, because the worker does not see the store."""
    seconds: float


def _play(plan: Plan, store: Store | None, headers: list[Header], tick: Tick) -> _Receipt:
    clock = time.perf_counter()
    player, digests, unwritten = player_of(plan, 1), [], []
    for header in headers:
        games = player.play(header.first, header.end, tick)
        digests.append(games.digest(header.settings.is_random))
        if store and store.is_shared():
            keep(store, header, games)
        elif store:
            unwritten.append((header, games.starts(), games.columns()))
    return _Receipt(digests, unwritten, time.perf_counter() - clock)


def _check(shards: list[Shard], _: Tick) -> list[list[bytes]] | None:
    if not shards[0].store.is_shared():
        return None
    return [whole(shard).digest(shard.header.settings.is_random) for shard in shards]


def count(cluster: Runner, stored: list[Shard], tally: _native.Tally) -> list[Shard]:
    """Counts stored shards into `tally`, and gives back those that their worker did not see."""
    size, unseen = min(1 + len(stored) // (3 * cluster.width + 1), _MOST_CHECKED), []
    for shards, digests in cluster.results(_check, chunks(stored, size)):
        unseen += shards if digests is None else []
        for digest in digests or ():
            tally.absorb(*digest)
    return unseen


def play(
    cluster: Runner,
    plan: Plan,
    headers: Iterator[Header],
    games: int,
    store: Store | None,
    tally: _native.Tally,
    tick: Tick,
) -> None:
    """Plays the shards of a run of `games` games, and counts them into `tally`."""
    size = 1

    def tasks() -> Iterator[list[Header]]:
        for header in headers:
            # Towards the end the tasks shrink, so that all workers finish together.
            share = (games - header.end) // header.games_a_shard // (3 * cluster.width + 1)
            yield [header, *islice(headers, min(size - 1, share))]

    for bundle, receipt in cluster.results(partial(_play, plan, store), tasks(), tick):
        for header, starts, columns in receipt.unwritten:
            assert store is not None
            keep(store, header, _native.Games(starts, columns))
        for digest in receipt.digests:
            tally.absorb(*digest)
        fitting = int(_TASK_SECONDS * len(bundle) / receipt.seconds)
        size = 1 if receipt.unwritten else max(fitting, 1)
