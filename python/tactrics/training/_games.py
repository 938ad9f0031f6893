"""Where a run's games come from: threads, a cluster, or a folder of stored self-play."""

from functools import partial

from tactrics._native import Games, Network
from tactrics._util.seeds import derived_seed, spans
from tactrics._util.threads import Tick
from tactrics.jobs.runner import Runner, Work
from tactrics.selfplay import Dataset
from tactrics.training._plan import Job

_A_THREAD = 8
"""The games that a thread takes at a time."""


def examples(job: Job, network: Network, guidance: float, numbers: range, tick: Tick) -> bytes:
    return job.recipe().play(network, guidance, (job.seed, numbers.start, numbers.stop), tick)


def forecasts(job: Job, network: Network | None, numbers: range, tick: Tick) -> bytes:
    seed = derived_seed(job.seed, -1)
    return job.recipe().forecasts(network, (seed, numbers.start, numbers.stop), tick)


def played(work: Work[range, bytes], numbers: range, runner: Runner) -> bytes:
    """What `work` makes of the games `numbers`, in order, wherever they are played."""
    # Each task for a cluster carries the network, so there are few.
    size = -(-len(numbers) // max(runner.width, 1)) if runner.is_remote else _A_THREAD
    found = runner.results(work, spans(numbers, max(size, 1)))
    return b"".join(result for _, result in sorted(found, key=lambda pair: pair[0].start))


def _study(
    job: Job, network: Network, guidance: float, games: Games, seed: int, rows: range, _: Tick
) -> bytes:
    return job.recipe().study(network, guidance, games, (seed, rows.start, rows.stop))


def studied(
    data: Dataset, job: Job, network: Network, guidance: float, numbers: range, runner: Runner
) -> bytes:
    """The examples in the stored games that have these places in their folder."""
    found, first = list[bytes](), 0
    for shard, count in data.shards.items():
        if rows := range(max(numbers.start - first, 0), min(numbers.stop - first, count)):
            with data.opened(shard) as games:
                work = partial(_study, job, network, guidance, games, derived_seed(job.seed, first))
                found.append(played(work, rows, runner))
        first += count
    return b"".join(found)
