"""Shards played by Dask workers. A worker that shares the run's store writes them itself."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice

from tactrics import _native
from tactrics._util.threads import Tick
from tactrics.game import GameState
from tactrics.jobs.runner import Runner
from tactrics.selfplay._folder import keep
from tactrics.selfplay._header import Header
from tactrics.selfplay._plan import Plan
from tactrics.selfplay._playing import player_of
from tactrics.selfplay._stores import Store

_TASK_SECONDS = 20
"""Dask takes milliseconds of the client's time for a task, so a task has many shards."""


@dataclass(frozen=True)
class _Receipt:
    """What a worker sends back."""

    digests: list[bytes]
    unwritten: list[tuple[Header, list[GameState], dict[str, bytes]]]
    """The shards that the client must write, because the worker does not see the store."""
    seconds: float


def _play(plan: Plan, store: Store | None, task: tuple[list[Header], int], tick: Tick) -> _Receipt:
    (headers, halvings), clock = task, time.perf_counter()
    player, digests, unwritten = player_of(plan, 1), [], []
    for header in headers:
        games = player.play(header.first, header.end, tick)
        digests.append(games.digest(halvings, header.settings.is_random))
        if store and store.is_shared():
            keep(store, header, games)
        elif store:
            unwritten.append((header, games.starts(), games.columns()))
    return _Receipt(digests, unwritten, time.perf_counter() - clock)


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

    def tasks() -> Iterator[tuple[list[Header], int]]:
        for header in headers:
            # Towards the end the tasks shrink, so that all workers finish together.
            share = (games - header.end) // header.games_a_shard // (3 * cluster.width + 1)
            yield [header, *islice(headers, min(size - 1, share))], tally.halvings()

    for (bundle, _), receipt in cluster.results(partial(_play, plan, store), tasks(), tick):
        for header, starts, columns in receipt.unwritten:
            assert store is not None
            keep(store, header, _native.Games(starts, columns))
        for digest in receipt.digests:
            tally.absorb(digest)
        fitting = int(_TASK_SECONDS * len(bundle) / receipt.seconds)
        size = 1 if receipt.unwritten else max(fitting, 1)
