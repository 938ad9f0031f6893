"""Thinking off the screen's thread."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from textual.message_pump import MessagePump

from tactrics._util.threads import Tick

T = TypeVar("T")


class Thinker:
    """One job at a time; a new one cancels the last, whose answer then never arrives.

    Textual's own workers are waited for on the way out. These threads are not, so that quitting is
    instant even while a user's bot hangs.
    """

    def __init__(self, owner: MessagePump) -> None:
        self._owner, self._cancelled = owner, threading.Event()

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
                    self._owner.call_later(deliver, answer)

        threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
