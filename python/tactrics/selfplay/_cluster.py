"""Shards played by Dask workers. Everything comes back to the client, so they need no disk."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from tactrics import _native
from tactrics._extras import extra
from tactrics._players import Entrant
from tactrics.errors import ClusterError, TactricsError
from tactrics.selfplay._playing import Tick, runner

with extra("cluster"):
    import distributed

from tactrics.selfplay._shards import Header, encode

_CONNECT_SECONDS = 4
_IDLE_SECONDS = 60


def _play(header: Header, bots: Sequence[Entrant], stored: bool, release: str) -> Any:
    if release != _native.VERSION:
        raise ClusterError(f"a worker has tactrics {_native.VERSION}, and the client {release}")
    games = runner(header.settings, bots, 1).play(header.first, header.first + header.games, None)
    return games.columns(), encode(games, header) if stored else b""


@contextmanager
def connected(client: Any) -> Iterator[Any]:
    """The client given, or one for a scheduler's address that closes afterwards."""
    if isinstance(client, distributed.Client):
        yield client
        return
    if not isinstance(client, str):
        raise TypeError(f"client must be a Dask client or an address, not {type(client).__name__}")
    log = logging.getLogger("distributed")
    level = log.level
    log.setLevel(logging.CRITICAL)
    try:
        try:
            own: Any = distributed.Client(client, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ClusterError(f"cannot reach a Dask scheduler at {client}: {error}") from None
        with own:
            yield own
    finally:
        log.setLevel(level)


def shards(
    client: Any, headers: Iterator[Header], bots: Sequence[Entrant], stored: bool, tick: Tick
) -> Iterator[tuple[Header, _native.Games, bytes]]:
    """Each shard as it is finished. A dead worker's shards are played again by others."""
    pending: dict[Any, Header] = {}
    idle = 0.0
    try:
        while True:
            threads = sum(client.nthreads().values())
            for header in islice(headers, max(2 * threads + 2 - len(pending), 0)):
                task = client.submit(_play, header, bots, stored, _native.VERSION, pure=False)
                pending[task] = header
            if not pending:
                return
            try:
                with client.as_current():
                    done = distributed.wait(list(pending), 0.25, "FIRST_COMPLETED").done
            except distributed.TimeoutError:
                done, idle = [], 0 if threads else idle + 0.25
            if idle > _IDLE_SECONDS:
                raise ClusterError(f"the scheduler has had no workers for {_IDLE_SECONDS} seconds")
            for task in done:
                columns, data = task.result()
                yield pending.pop(task), _native.Games(*columns), data
            if tick:
                tick()
    except TactricsError:
        raise
    except Exception as error:
        raise ClusterError(f"the cluster failed: {type(error).__name__}: {error}") from error
    finally:
        for task in pending:
            task.release()
