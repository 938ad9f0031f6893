"""Work on a Dask cluster."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from queue import Empty, SimpleQueue
from time import monotonic
from typing import Any, TypeVar

from tactrics import _native
from tactrics._extras import extra
from tactrics.errors import ClusterError, TactricsError

with extra("cluster"):
    import distributed

Task = TypeVar("Task")
Result = TypeVar("Result")

_CONNECT_SECONDS = 4
_IDLE_SECONDS = 60
_POLL_SECONDS = 0.5
_COUNT_SECONDS = 4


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


def worker() -> str:
    return f"the worker {distributed.get_worker().address}"


def pickled(value: object) -> bytes:
    with _failures():
        packed: bytes = distributed.protocol.pickle.dumps(value)
    return packed


@contextmanager
def _failures() -> Iterator[None]:
    try:
        yield
    except TactricsError:
        raise
    except Exception as error:
        raise ClusterError(f"the cluster failed: {type(error).__name__}: {error}") from error


def _run(release: str, work: Callable[[Task], Result], task: Task) -> Result:
    if release != _native.VERSION:
        raise ClusterError(f"a worker has tactrics {_native.VERSION}, and the client {release}")
    return work(task)


class Crew:
    """A cluster's workers. A task costs the client the same, however many there are."""

    def __init__(self, client: Any) -> None:
        self._client, self._patience = client, 4 * _POLL_SECONDS
        self._count_threads()

    def _count_threads(self) -> None:
        with _failures():
            self.threads, self._counted = int(sum(self._client.nthreads().values())), monotonic()

    def _fetch(self, future: Any) -> tuple[Any] | None:
        """A result, unless it has gone with its worker: then it comes only if another redoes it."""
        with _failures():
            try:
                return (future.result(timeout=self._patience),)
            except (TimeoutError, asyncio.TimeoutError):
                if future.status == "error":
                    raise
                self._patience *= 2 if future.status == "finished" else 1  # A slow network.
                return None

    def results(
        self,
        work: Callable[[Task], Result],
        tasks: Iterator[Task],
        tick: Callable[[], object] | None,
    ) -> Iterator[tuple[Task, Result]]:
        """Each task with its result, as it is finished. A dead worker's tasks go to others."""
        pending: dict[Any, Task] = {}
        finished, staffed = SimpleQueue[Any](), monotonic()
        try:
            while True:
                for task in islice(tasks, max(2 * self.threads + 2 - len(pending), 0)):
                    with _failures():
                        future = self._client.submit(_run, _native.VERSION, work, task, pure=False)
                        pending[future] = task
                        future.add_done_callback(finished.put)
                if not pending:
                    return
                try:
                    future = finished.get(timeout=_POLL_SECONDS)
                except Empty:
                    pass
                else:
                    if fetched := self._fetch(future):
                        yield pending.pop(future), fetched[0]
                        future.release()
                    else:
                        finished.put(future)
                if monotonic() > self._counted + _COUNT_SECONDS:
                    self._count_threads()
                staffed = monotonic() if self.threads else staffed
                if monotonic() > staffed + _IDLE_SECONDS:
                    raise ClusterError(
                        f"the scheduler has had no workers for {_IDLE_SECONDS} seconds"
                    )
                if tick:
                    tick()
        finally:
            for future in pending:
                future.release()
