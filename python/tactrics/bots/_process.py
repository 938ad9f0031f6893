"""A child process that is talked to in lines, and that cannot make its parent wait for ever."""

import os
import signal
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress

from tactrics._util.text import explain
from tactrics.errors import BotError

_LONGEST_LINE = 65_536
_MOST_OPTIONS = 1000
_POLL_SECONDS = 0.04
_QUIT_SECONDS = 0.5


class Process:
    def __init__(self, words: list[str]) -> None:
        try:
            self._child, kill_all = _started(words)
        except OSError as error:
            raise BotError(f"it cannot be started: {explain(error)}") from None
        self.kill = weakref.finalize(self, _kill, self._child, kill_all)

    def exchange(
        self, lines: list[str], last: str, seconds: float, tick: Callable[[], object] | None
    ) -> list[list[str]]:
        """Sends `lines`. Gives the words of the `option` lines that follow, and of the first line
        that begins with `last`. After any error the process is dead."""
        answer, deadline = Future[list[list[str]]](), time.monotonic() + seconds
        threading.Thread(target=_talk, args=(self._child, lines, last, answer), daemon=True).start()
        try:
            while not wait([answer], _POLL_SECONDS).done:
                if time.monotonic() > deadline:
                    raise BotError(f"it sent no {last} within {seconds:.1f} seconds")
                if tick:
                    tick()
            return answer.result()
        except BaseException:
            self.kill()
            raise

    def close(self) -> None:
        """Asks the program to quit, and then makes sure."""
        if self.kill.alive:
            with suppress(BotError):
                self.exchange(["quit"], "", _QUIT_SECONDS, None)
        self.kill()


def _talk(
    child: "subprocess.Popen[bytes]", lines: list[str], last: str, answer: Future[list[list[str]]]
) -> None:
    assert child.stdin is not None
    assert child.stdout is not None
    kept: list[list[str]] = []
    with suppress(OSError, ValueError):
        child.stdin.write("".join(f"{line}\n" for line in lines).encode())
        child.stdin.flush()
        while line := child.stdout.readline(_LONGEST_LINE):
            words = line.decode(errors="replace").split()
            if words[:1] == [last]:
                answer.set_result([*kept, words])
                return
            if words[:1] == ["option"] and len(kept) < _MOST_OPTIONS:
                kept.append(words[:3])
    with suppress(subprocess.TimeoutExpired):
        child.wait(_POLL_SECONDS)
    status = "" if child.returncode is None else f" with status {child.returncode}"
    answer.set_exception(BotError(f"it ended{status} before it sent {last}"))


def _started(words: list[str]) -> tuple["subprocess.Popen[bytes]", Callable[[], None]]:
    """The program, and a function that kills it with all its children."""
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    if sys.platform == "win32":
        from tactrics._util.windows import Job

        job = Job(words, stdin=pipe, stdout=pipe, stderr=nowhere)
        return job.child, job.close
    # A session of its own also keeps Ctrl-C from it.
    child = subprocess.Popen(words, stdin=pipe, stdout=pipe, stderr=nowhere, start_new_session=True)
    return child, lambda: os.killpg(child.pid, signal.SIGKILL)


def _kill(child: "subprocess.Popen[bytes]", kill_all: Callable[[], None]) -> None:
    with suppress(OSError):
        kill_all()
    child.wait()
