"""Which runner a job gets."""

from collections.abc import Iterable
from contextlib import closing

from tactrics._util import checks
from tactrics.bots import Entrant
from tactrics.errors import SettingError
from tactrics.jobs.runner import Runner, Threads


def running(threads: int, client: object = None) -> closing[Runner]:
    """A runner for the length of a block. `client` is a Dask client or a scheduler's address."""
    if client is not None:
        from tactrics.jobs.cluster import Cluster

        return closing(Cluster(client))
    return closing(Threads(threads) if threads > 1 else Runner())


def threads_for(threads: int | None, client: object, bots: Iterable[Entrant]) -> int:
    """How many games to play at a time. A user's bot gets one thread unless it is given more."""
    if threads is not None and client is not None:
        raise SettingError("threads has no effect, since a cluster's workers have their own")
    is_ours = all(bot.is_built_in or bot.is_program for bot in bots)
    return checks.threads(1 if threads is None and not is_ours else threads)
