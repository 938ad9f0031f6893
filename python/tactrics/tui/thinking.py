"""Thinking off the screen's thread."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from textual.screen import Screen

T = TypeVar("T")
Tick = Callable[[], None]


class Thinker:
    """One job at a time; a new one cancels the last, whose answer then never arrives.

    Textual's own workers are waited for on the way out. These threads are not, so that quitting is
    instant even while a user's bot hangs.
    """

    def __init__(self, screen: Screen[T]) -> None:
        self._screen, self._cancelled = screen, threading.Event()

    def cancel(self) -> None:
        self._cancelled.set()

    def start(
        self,
        work: Callable[[Tick], T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] = lambda error: None,
    ) -> None:
        """Runs `work(tick)`, then `done` on the screen's thread. `tick` raises once cancelled."""
        self.cancel()
        self._cancelled = cancelled = threading.Event()

        def tick() -> None:
            if cancelled.is_set():
                raise CancelledError

        def deliver(answer: Callable[[], object]) -> None:
            if not cancelled.is_set():
                answer()

        def run() -> None:
            try:
                result = work(tick)
                answer: Callable[[], object] = partial(done, result)
            except Exception as error:
                answer = partial(failed, error)
            if not cancelled.is_set():
                with suppress(RuntimeError):  # the app has closed meanwhile
                    self._screen.call_later(deliver, answer)

        threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
