"""Shards played by Dask workers. Everything comes back to the client, so they need no disk."""

import logging
import pickle
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from tactrics import _native
from tactrics._entrants import Entrant, entrants
from tactrics._extras import extra
from tactrics.bots import Tick
from tactrics.errors import ClusterError, NotationError, TactricsError
from tactrics.selfplay._header import Header
from tactrics.selfplay._playing import runner

with extra("cluster"):
    import distributed

from tactrics.selfplay._shards import encode

_CONNECT_SECONDS = 4
_IDLE_SECONDS = 60
_POLL_SECONDS = 0.25


def _play(header: Header, packed: bytes, stored: bool, release: str) -> tuple[_native.Games, bytes]:
    if release != _native.VERSION:
        raise ClusterError(f"a worker has tactrics {_native.VERSION}, and the client {release}")
    games = runner(header.settings, _unpacked(packed), 1).play(header.first, header.end, None)
    return games, encode(games, header) if stored else b""


def _unpacked(packed: bytes) -> list[Entrant]:
    """The client's bots on a worker, which must have the same ones."""
    worker = f"the worker {distributed.get_worker().address}"
    try:
        theirs: list[Entrant] = pickle.loads(packed)
        ours = entrants([bot.given for bot in theirs])
    except (ImportError, AttributeError, NotationError) as error:
        raise ClusterError(
            f"{worker} cannot load a bot that the client can ({error}): "
            "install its module on every worker, or send it with client.upload_file"
        ) from None
    for here, there in zip(ours, theirs, strict=True):
        if here.name != there.name:
            raise ClusterError(f"{worker} has the bot {here.name}, and the client {there.name}")
    return ours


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
        # As plain bytes, so that a worker that lacks a bot's module can say so itself.
        packed = distributed.protocol.pickle.dumps(bots)
        while True:
            threads = sum(client.nthreads().values())
            for header in islice(headers, max(2 * threads + 2 - len(pending), 0)):
                task = client.submit(_play, header, packed, stored, _native.VERSION, pure=False)
                pending[task] = header
            if not pending:
                return
            try:
                with client.as_current():
                    done = distributed.wait(list(pending), _POLL_SECONDS, "FIRST_COMPLETED").done
            except distributed.TimeoutError:
                done, idle = [], 0 if threads else idle + _POLL_SECONDS
            if idle > _IDLE_SECONDS:
                raise ClusterError(f"the scheduler has had no workers for {_IDLE_SECONDS} seconds")
            for task in done:
                games, data = task.result()
                yield pending.pop(task), games, data
            if tick:
                tick()
    except TactricsError:
        raise
    except Exception as error:
        raise ClusterError(f"the cluster failed: {type(error).__name__}: {error}") from error
    finally:
        for task in pending:
            task.release()
