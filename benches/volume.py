"""Storage, memory and a cluster, each beside its baseline."""

import itertools
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import tactrics as tx
from measuring import COMMAND, chosen, heading, peak_megabytes, row, seconds, side_by_side, timed
from tactrics import selfplay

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


def cluster() -> None:
    import distributed

    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as workers, distributed.Client(workers) as client:
        ours, base = side_by_side(
            partial(rate, True, client=client), partial(rate, True, threads=2), rounds=5
        )
        began, busy = time.perf_counter(), time.process_time()
        selfplay.run(16 * GAMES, "quick", out=next(FOLDERS), client=client)
        worked, busy = 2 * (time.perf_counter() - began), time.process_time() - busy
    shards = 16 * GAMES / 32768
    row(
        "ms that a shard takes a worker, against one core of the Dask client and scheduler",
        f"{1000 * worked / shards:.0f}",
        f"{1000 * busy / shards:.2f}",
        f"{worked / busy:.0f}",
    )
    row(
        "two Dask workers against two threads, both storing",
        f"{ours:,.0f} turns/s",
        f"{base:,.0f}",
        f"{ours / base:.2f}",
    )


def balance() -> None:
    peak, took = timed(peak_megabytes, [*COMMAND, "balance", "--players", 5])
    row("`balance --players 5`", f"{took:.0f} s, {peak:.0f} MB at the peak", "", "")


if __name__ == "__main__":
    heading("Work", "Tactrics", "Baseline", "Ratio")
    with SCRATCH:
        chosen({part.__name__: part for part in (storage, memory, cluster, balance)})
