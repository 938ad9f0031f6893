"""Storage, memory and a cluster, each beside its baseline."""

import itertools
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import tactrics as tx
from measuring import COMMAND, chosen, heading, peak_megabytes, row, seconds, side_by_side, timed
from tactrics import _native, selfplay
from tactrics._util.seeds import chunks
from tactrics.bots import entrants
from tactrics.game import ruled_starts
from tactrics.jobs.placing import running
from tactrics.selfplay import _cluster
from tactrics.selfplay._header import Header
from tactrics.selfplay._stores import store_at

SCRATCH = tempfile.TemporaryDirectory()
FOLDERS = (Path(SCRATCH.name, str(number)) for number in itertools.count())
GAMES = 2**20


def rate(stored: bool, **options: Any) -> float:
    out = next(FOLDERS) if stored else None
    return selfplay.run(GAMES, "quick", out=out, **options).turns_per_second


def storage() -> None:
    for threads in (1, 2):
        ours, base = side_by_side(
            *(partial(rate, stored, threads=threads) for stored in (True, False)), rounds=5
        )
        row(
            f"`quick` with `--out` against without, threads: {threads}",
            f"{ours:,.0f} turns/s",
            f"{base:,.0f}",
            f"{ours / base:.2f}",
        )
    actions = selfplay.run(100_000, out=(folder := next(FOLDERS))).actions
    row(
        "bytes an action",
        f"{sum(path.stat().st_size for path in folder.iterdir()) / actions:.2f}",
        "",
        "",
    )


def memory() -> None:
    def peaks(games: int) -> list[float]:
        folder, played = next(FOLDERS), [*COMMAND, "selfplay", "--games", games]
        record = folder.with_suffix(".tgn")
        found = list(
            map(peak_megabytes, [played, [*played, "--out", folder], [*COMMAND, "report", folder]])
        )
        selfplay.Dataset(folder).export(record, games // 100)
        found.append(peak_megabytes([*COMMAND, "show", record, "--json"]))
        return [*found, seconds(lambda: sum(1 for _ in tx.read_games(record)))]

    works = [f"peak MB of `{work}`" for work in ("selfplay", "selfplay --out", "report", "show")]
    for work, large, small in zip(
        [*works, "seconds to read a record"], peaks(2_000_000), peaks(200_000), strict=True
    ):
        row(f"{work}, ten times the games", f"{large:.4g}", f"{small:.4g}", f"{large / small:.2f}")


@contextmanager
def local_cluster() -> Iterator[Any]:
    """Two workers. The client and the scheduler are this process."""
    import distributed

    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with (
        distributed.LocalCluster(dashboard_address=None, **options) as workers,
        distributed.Client(workers) as client,
    ):
        yield client


def cluster() -> None:
    with local_cluster() as client:
        ours, base = side_by_side(
            partial(rate, True, client=client), partial(rate, True, threads=2), rounds=5
        )
    row(
        "two Dask workers against two threads, both storing",
        f"{ours:,.0f} turns/s",
        f"{base:,.0f}",
        f"{ours / base:.2f}",
    )


def workers_fed() -> tuple[float, float, float]:
    """How many workers of `quick` one core keeps busy as client and scheduler, by a model.

    Real workers play tasks of one shard and of eight. That gives what a task and a shard cost the
    core beyond its idle load, in seconds, and the model has tasks of their usual length.
    """
    plan = selfplay.planned(entrants("quick"), *ruled_starts(None, {}), seed=0, epsilon=0)
    size, shards = plan.games_a_shard, 96
    with local_cluster() as client, running(1, client) as runner:

        def spent(work: Callable[[], object]) -> tuple[float, float]:
            busy = time.process_time()
            return seconds(work), time.process_time() - busy

        def play(bundle: int) -> None:
            # A run that has long been under way has left the games of its sample behind.
            firsts = range(100 * size, (100 + shards) * size, size)
            tasks = chunks((Header(plan.settings, size, k, size, None) for k in firsts), bundle)
            for _, receipt in runner.results(partial(_cluster._play, plan, store), tasks):
                for digest in receipt.digests:
                    tally.absorb(*digest)

        tally, store = _native.Tally(), store_at(next(FOLDERS))
        with store.claimed():
            runs = [spent(partial(play, bundle)) for bundle in (8, 1, 8)][1:]
        waited, idle = spent(partial(time.sleep, 5))
    single, bundled = (max(busy - idle * took / waited, 0) / shards for took, busy in runs)
    a_task = max(single - bundled, 0) * 8 / 7
    a_shard, played_in = max(single - a_task, 0), 2 * runs[1][0] / shards
    return (
        (1 - idle / waited) / (a_task / _cluster._TASK_SECONDS + a_shard / played_in),
        a_task,
        a_shard,
    )


def feeding() -> None:
    workers, a_task, a_shard = workers_fed()
    costs = f"{1000 * a_task:.2f} ms a task, {1000 * a_shard:.2f} ms a shard"
    row("workers that one client keeps busy", f"{workers:,.0f}", costs, "")


def balance() -> None:
    peak, took = timed(peak_megabytes, [*COMMAND, "balance", "--players", 5])
    row("`balance --players 5`", f"{took:.0f} s, {peak:.0f} MB at the peak", "", "")


if __name__ == "__main__":
    heading("Work", "Tactrics", "Baseline", "Ratio")
    with SCRATCH:
        chosen({part.__name__: part for part in (storage, memory, cluster, feeding, balance)})
