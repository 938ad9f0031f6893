"""Where a run's games come from: threads, a cluster, or a folder of stored self-play."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import Any

from tactrics import _native
from tactrics._players import derived_seed
from tactrics.selfplay import Dataset
from tactrics.training._plan import Job

_A_THREAD = 8
"""The games that a thread takes at a time."""


def _parts(numbers: range, size: int) -> Iterator[range]:
    return (numbers[first : first + size] for first in range(0, len(numbers), size))


def examples(job: Job, network: _native.Network, guidance: float, numbers: range) -> bytes:
    return job.recipe().play(network, guidance, (job.seed, numbers.start, numbers.stop), None)


def forecasts(job: Job, network: _native.Network | None, numbers: range) -> bytes:
    seed = derived_seed(job.seed, -1)
    return job.recipe().forecasts(network, (seed, numbers.start, numbers.stop), None)


def played(work: Callable[[range], bytes], numbers: range, pool: Executor, client: Any) -> bytes:
    """What `work` makes of the games `numbers`, in order, wherever they are played."""
    if client is None:
        return b"".join(pool.map(work, _parts(numbers, _A_THREAD)))
    from tactrics import _dask

    # Each task carries the network, so there are few.
    crew = _dask.Crew(client)
    size = max(-(-len(numbers) // max(crew.threads, 1)), 1)
    found = crew.results(work, _parts(numbers, size), None)
    return b"".join(result for _, result in sorted(found, key=lambda pair: pair[0].start))


def studied(
    data: Dataset,
    job: Job,
    network: _native.Network,
    guidance: float,
    numbers: range,
    pool: Executor,
) -> bytes:
    """The examples in the stored games that have these places in their folder."""
    found, first = list[bytes](), 0
    for shard, count in data._counts.items():
        if rows := range(max(numbers.start - first, 0), min(numbers.stop - first, count)):
            with data._opened(shard) as games:
                seed = derived_seed(job.seed, first)
                study = partial(job.recipe().study, network, guidance, games)
                parts = [(seed, part.start, part.stop) for part in _parts(rows, _A_THREAD)]
                found += pool.map(study, parts)
        first += count
    return b"".join(found)
