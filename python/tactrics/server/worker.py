"""The process in which bots think, so that they hold neither the server's GIL nor its memory.

Every job has a thread of its own, and so waits for no other. The process runs at a low priority,
and ends when its input does, which is also when the server is killed.
"""

import asyncio
import os
import pickle
import signal
import sys
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import count
from typing import Any, TypeVar

from tactrics._util.language import speaking, spoken
from tactrics._util.text import explain
from tactrics.errors import ServerError, SettingError, TactricsError

T = TypeVar("T")

_NICENESS = 10
"""Any lower a priority, and a bot all but stops while other programs keep the machine busy."""
_LENGTH = 4


def _framed(*items: object) -> bytes:
    frame = pickle.dumps(items)
    return len(frame).to_bytes(_LENGTH, "big") + frame


class Worker:
    """The server's end. The process starts with the first job, and again after it has died."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None
        self._starting, self._numbers = asyncio.Lock(), count()
        self._answers: dict[int, asyncio.Queue[tuple[str, Any]]] = {}

    async def run(self, job: Callable[..., Iterator[T]], *arguments: object) -> AsyncIterator[T]:
        """What `job(*arguments, tick)` yields, in the caller's language. Leaving cancels it."""
        async with self._starting:
            if self._process is None:
                self._process = await self._start()
                self._listener = asyncio.create_task(self._listen(self._process))
        pipe = self._process.stdin
        assert pipe
        answers = self._answers[number := next(self._numbers)] = asyncio.Queue()
        pipe.write(_framed(number, job, (spoken(), *arguments)))
        try:
            while (answer := await answers.get())[0] == "yields":
                yield answer[1]
            if answer[0] == "raises":
                raise answer[1]
        finally:
            del self._answers[number]
            if not pipe.is_closing():
                pipe.write(_framed(number, None, ()))

    async def result(self, job: Callable[..., Iterator[T]], *arguments: object) -> T:
        return [answer async for answer in self.run(job, *arguments)][-1]

    @staticmethod
    async def _start() -> asyncio.subprocess.Process:
        # It finds the package as the server did, whatever is in the working folder.
        code = f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import main; main()"
        pipe = asyncio.subprocess.PIPE
        try:
            return await asyncio.create_subprocess_exec(
                sys.executable, "-c", code, stdin=pipe, stdout=pipe
            )
        except OSError as error:
            raise ServerError(f"the bots' process cannot start: {explain(error)}") from None

    async def _listen(self, process: asyncio.subprocess.Process) -> None:
        pipe = process.stdout
        assert pipe
        with suppress(asyncio.IncompleteReadError):
            while True:
                length = int.from_bytes(await pipe.readexactly(_LENGTH), "big")
                number, *answer = pickle.loads(await pipe.readexactly(length))
                if number in self._answers:
                    self._answers[number].put_nowait(tuple(answer))
        self._process = None
        for answers in self._answers.values():
            answers.put_nowait(("raises", ServerError("the bots' process has died")))

    async def close(self) -> None:
        if process := self._process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
            await self._listener


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "win32":
        from tactrics._util import windows

        windows.lower_priority()
    else:
        os.nice(_NICENESS)
    # What a bot prints must not get into the answers.
    pipe = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    wanted, writing = set[int](), threading.Lock()

    def say(*items: object) -> None:
        with writing, suppress(OSError):
            pipe.write(_framed(*items))
            pipe.flush()

    def work(number: int, job: Callable[..., Iterator[object]], arguments: tuple[Any, ...]) -> None:
        def tick() -> None:
            if number not in wanted:
                raise CancelledError

        try:
            with speaking(arguments[0]):
                for answer in job(*arguments[1:], tick):
                    say(number, "yields", answer)
            say(number, "ends", None)
        except TactricsError as error:
            say(number, "raises", SettingError(str(error)))
        except BaseException as error:
            say(number, "raises", ServerError(f"{type(error).__name__}: {error}"))

    while length := sys.stdin.buffer.read(_LENGTH):
        number, job, arguments = pickle.loads(sys.stdin.buffer.read(int.from_bytes(length, "big")))
        if job is None:
            wanted.discard(number)
        else:
            wanted.add(number)
            threading.Thread(target=work, args=(number, job, arguments), daemon=True).start()
    os._exit(0)
