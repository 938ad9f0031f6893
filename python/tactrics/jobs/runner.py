"""The one runner of tasks: in the caller's thread, on threads of its own, or on a cluster."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from tactrics._util.threads import Tick, starting_threads

Task = TypeVar("Task")
Result = TypeVar("Result")
Work = Callable[[Task, Tick], Result]
"""Its tick raises once nobody waits for the result."""

_POLL_SECONDS = 0.1
_GRACE_SECONDS = 0.5


class Runner:
    """It does each task at once, in the caller's thread. `width` tasks can run at a time."""

    width, is_remote = 1, False

    def submit(self, work: Work[Task, Result], task: Task) -> Future[Result]:
        done = Future[Result]()
        done.set_result(work(task, None))
        return done

    def results(
        self, work: Work[Task, Result], tasks: Iterable[Task], progress: Tick = None
    ) -> Iterator[tuple[Task, Result]]:
        """Each task with its result, as it is finished. `progress` is called now and then."""
        return ((task, work(task, progress)) for task in tasks)

    def close(self) -> None:
        """Cancels all that is not finished."""


class Pool(Runner):
    """A runner whose tasks finish later, in any order."""

    def _fetch(self, future: Future[Result]) -> tuple[Result] | None:
        return (future.result(),)

    def _watch(self) -> None:
        """Raises if the tasks will never finish."""

    def results(
        self, work: Work[Task, Result], tasks: Iterable[Task], progress: Tick = None
    ) -> Iterator[tuple[Task, Result]]:
        pending, finished = dict[Future[Result], Task](), SimpleQueue[Future[Result]]()
        rest = iter(tasks)
        while True:
            for task in islice(rest, max(2 * self.width + 2 - len(pending), 0)):
                pending[future := self.submit(work, task)] = task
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
                else:
                    finished.put(future)
            self._watch()
            if progress:
                progress()


class Threads(Pool):
    """They are daemons, so that a user's bot which hangs cannot keep the process alive."""

    def __init__(self, width: int) -> None:
        self.width, self._stopping = width, threading.Event()
        self._queue = SimpleQueue[tuple[Work[Any, Any], object, Future[Any]] | None]()
        self._threads: list[threading.Thread] = []

    def _tick(self) -> None:
        if self._stopping.is_set():
            raise CancelledError

    def _serve(self) -> None:
        while (job := self._queue.get()) and not self._stopping.is_set():
            work, task, done = job
            try:
                done.set_result(work(task, self._tick))
            except BaseException as error:
                done.set_exception(error)

    def submit(self, work: Work[Task, Result], task: Task) -> Future[Result]:
        if len(self._threads) < self.width:
            with starting_threads():
                (thread := threading.Thread(target=self._serve, daemon=True)).start()
            self._threads.append(thread)
        self._queue.put((work, task, done := Future[Result]()))
        return done

    def close(self) -> None:
        self._stopping.set()
        for _ in self._threads:
            self._queue.put(None)
        deadline = time.monotonic() + _GRACE_SECONDS
        for thread in self._threads:
            thread.join(max(deadline - time.monotonic(), 0))
