"""Work on a Dask cluster. Everything comes back to the client, so the workers need no disk."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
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
_POLL_SECONDS = 0.25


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


def threads(client: Any) -> int:
    with _failures():
        return int(sum(client.nthreads().values()))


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


def results(
    client: Any,
    work: Callable[[Task], Result],
    tasks: Iterator[Task],
    tick: Callable[[], object] | None,
) -> Iterator[tuple[Task, Result]]:
    """Each task with its result, as it is finished. A dead worker's tasks go to others."""
    pending: dict[Any, Task] = {}
    idle = 0.0
    try:
        with _failures():
            while True:
                count = threads(client)
                for task in islice(tasks, max(2 * count + 2 - len(pending), 0)):
                    pending[client.submit(_run, _native.VERSION, work, task, pure=False)] = task
                if not pending:
                    return
                try:
                    with client.as_current():
                        done = distributed.wait([*pending], _POLL_SECONDS, "FIRST_COMPLETED").done
                except distributed.TimeoutError:
                    done, idle = [], 0 if count else idle + _POLL_SECONDS
                if idle > _IDLE_SECONDS:
                    raise ClusterError(
                        f"the scheduler has had no workers for {_IDLE_SECONDS} seconds"
                    )
                for future in done:
                    result = future.result()
                    yield pending.pop(future), result
                if tick:
                    tick()
    finally:
        for future in pending:
            future.release()
