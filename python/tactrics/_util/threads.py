"""Threads, signals, and the tick by which long work learns that it is to stop."""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TypeVar

from tactrics.errors import ResourceError

R = TypeVar("R")
Tick = Callable[[], object] | None
"""Long work calls it now and then, and gives up with any error that it raises."""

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
    stops = [signal.SIGINT, signal.SIGTERM] if is_main else []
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
