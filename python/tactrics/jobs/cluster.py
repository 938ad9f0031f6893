"""The runner whose tasks go to the workers of a Dask cluster."""

import asyncio
import logging
import pickle
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from time import monotonic
from typing import Any

from tactrics import _native
from tactrics._util.extras import extra
from tactrics.errors import BotError, ClusterError, NotationError, TactricsError
from tactrics.jobs.runner import Pool, Result, Task, Work

with extra("cluster"):
    import distributed

_CONNECT_SECONDS = 4
_IDLE_SECONDS = 60
_FETCH_SECONDS = 2.0
_COUNT_SECONDS = 4


@contextmanager
def _connected(client: Any) -> Iterator[Any]:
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


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except TactricsError:
        raise
    except Exception as error:
        raise ClusterError(f"the cluster failed: {type(error).__name__}: {error}") from error


def _run(release: str, packed: bytes, task: object) -> object:
    """The work comes as plain bytes, so that a worker which lacks a bot can say so itself."""
    worker = f"the worker {distributed.get_worker().address}"
    if release != _native.VERSION:
        raise ClusterError(f"{worker} has tactrics {_native.VERSION}, and the client {release}")
    try:
        work = pickle.loads(packed)
    except (ImportError, AttributeError, NotationError, BotError) as error:
        raise ClusterError(
            f"{worker} cannot load a bot that the client can ({error}): "
            "put its module or its network on every worker; client.upload_file sends a module"
        ) from None
    return work(task, None)


class Cluster(Pool):
    """A task costs the client the same, however many workers there are. A dead worker's tasks go
    to others."""

    is_remote = True

    def __init__(self, client: object) -> None:
        self._patience, self._staffed = _FETCH_SECONDS, monotonic()
        self._packed: tuple[object, bytes] = None, b""
        self._futures: set[Any] = set()
        with ExitStack() as stack:
            self._client = stack.enter_context(_connected(client))
            self._count_threads()
            self._stack = stack.pop_all()

    def close(self) -> None:
        with self._stack:
            for future in self._futures:
                future.release()

    def submit(self, work: Work[Task, Result], task: Task) -> Future[Result]:
        with _failures():
            if self._packed[0] is not work:
                self._packed = work, distributed.protocol.pickle.dumps(work)
            sent = _native.VERSION, self._packed[1], task
            future: Future[Result] = self._client.submit(_run, *sent, pure=False)
        self._futures.add(future)
        return future

    def _count_threads(self) -> None:
        with _failures():
            self.width, self._counted = int(sum(self._client.nthreads().values())), monotonic()

    def _fetch(self, future: Any) -> tuple[Any] | None:
        """A result, unless it has gone with its worker: then it comes only if another redoes it."""
        with _failures():
            try:
                result = future.result(timeout=self._patience)
            except (TimeoutError, asyncio.TimeoutError):
                if future.status == "error":
                    raise
                self._patience *= 2 if future.status == "finished" else 1  # A slow network.
                return None

        self._futures.remove(future)
        future.release()
        return (result,)

    def _watch(self) -> None:
        if monotonic() > self._counted + _COUNT_SECONDS:
            self._count_threads()
        self._staffed = monotonic() if self.width else self._staffed
        if monotonic() > self._staffed + _IDLE_SECONDS:
            raise ClusterError(f"the scheduler has had no workers for {_IDLE_SECONDS} seconds")
