"""Games played side by side, by threads that a bot which hangs cannot keep the process in."""

import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager
from itertools import islice
from queue import SimpleQueue
from typing import TypeVar

from tactrics.errors import ResourceError

T = TypeVar("T")
R = TypeVar("R")
Tick = Callable[[], None]

_AHEAD = 16
"""How many games for each thread may be begun while an earlier one is still played."""
_GRACE_SECONDS = 0.5
_POLL_SECONDS = 0.1


@contextmanager
def starting_threads() -> Iterator[None]:
    """Python reports a thread that the system refuses as a `RuntimeError`."""
    try:
        yield
    except RuntimeError as error:
        if "can't start new thread" not in str(error):
            raise
        raise ResourceError("the system refuses so many threads: use fewer") from None


def awaited(future: Future[R]) -> R:
    """Its result. A plain wait sleeps through a Ctrl-C that the system gives to another thread."""
    while not wait([future], _POLL_SECONDS).done:
        pass
    return future.result()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C and `kill` back until the block ends. Only the main thread ever gets them."""
    is_main = threading.current_thread() is threading.main_thread()
    stops = [signal.SIGINT, signal.SIGTERM] * is_main
    handlers = {stop: handler for stop in stops if callable(handler := signal.getsignal(stop))}
    caught: list[int] = []
    try:
        for stop in handlers:
            signal.signal(stop, lambda number, _: caught.append(number))
        yield
    finally:
        for stop, handler in handlers.items():
            signal.signal(stop, handler)
        for number in caught:
            signal.raise_signal(number)


def in_order(
    work: Callable[[T, Tick], R], items: Iterator[T], threads: int
) -> Generator[R, None, None]:
    """The result of `work` on each item. Its tick raises once nobody waits for the result."""
    stopping = threading.Event()

    def tick() -> None:
        if stopping.is_set():
            raise CancelledError

    if threads == 1:
        yield from (work(item, tick) for item in items)
        return
    queue, pending = SimpleQueue[tuple[T, Future[R]] | None](), deque[Future[R]]()

    def serve() -> None:
        while (task := queue.get()) and not stopping.is_set():
            try:
                task[1].set_result(work(task[0], tick))
            except BaseException as error:
                task[1].set_exception(error)

    workers = [threading.Thread(target=serve, daemon=True) for _ in range(threads)]
    try:
        with starting_threads():
            for worker in workers:
                worker.start()
        while True:
            for item in islice(items, _AHEAD * threads - len(pending)):
                pending.append(Future())
                queue.put((item, pending[-1]))
            if not pending:
                return
            yield awaited(pending.popleft())
    finally:
        stopping.set()
        for _ in workers:
            queue.put(None)
        deadline = time.monotonic() + _GRACE_SECONDS
        for worker in filter(threading.Thread.is_alive, workers):
            worker.join(max(deadline - time.monotonic(), 0))
