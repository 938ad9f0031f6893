"""How soon things answer: the game in a real pseudo-terminal, a timed search, and Ctrl-C."""

import os
import pty
import re
import select
import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import tactrics as tx
from measuring import COMMAND, heading, row, seconds

BOARD = "234;220;189"
"""The colour of an empty cell, as a terminal is told it."""
READY = "Confirm"
"""A button, which shows once the game takes keys."""


@contextmanager
def terminal(size: tuple[int, int], *words: str, **env: str) -> Iterator[int]:
    ours, theirs = pty.openpty()
    with tempfile.TemporaryDirectory() as home:
        env |= {
            "TACTRICS_HOME": home,
            "COLUMNS": str(size[0]),
            "LINES": str(size[1]),
            "COLORTERM": "truecolor",
            "PYTHONDONTWRITEBYTECODE": "",  # An installed package has its bytecode.
        }
        process = subprocess.Popen(
            [*COMMAND, *words], stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | env
        )
        try:
            yield ours
        finally:
            process.kill()
            process.wait()
            os.close(ours)
            os.close(theirs)


def read(screen: int) -> bytes:
    if not select.select([screen], [], [], 10)[0]:
        raise TimeoutError("the game shows nothing more")
    return os.read(screen, 1 << 16)


def wait_for(screen: int, text: str) -> None:
    seen = b""
    while text.encode() not in seen:
        seen += read(screen)


def settle(screen: int) -> None:
    while select.select([screen], [], [], 0.15)[0]:
        os.read(screen, 1 << 16)


def report(work: str, times: list[float]) -> None:
    row(work, f"{1000 * statistics.median(times):.1f}", f"{1000 * max(times):.1f}", len(times))


def first_minute() -> list[float]:
    """With an empty cache, the times to the first picture, to the game, and to a bot's turn."""
    with tempfile.TemporaryDirectory() as empty:
        clock, times = time.perf_counter(), []
        with terminal(
            (80, 24), "play", "--seats", "level2", "human", TACTRICS_CACHE=empty
        ) as screen:
            seen = b""
            for text in (r"\(a\)|Turn 1", READY, "Turn 2"):
                while not re.search(text.encode(), seen):
                    seen += read(screen)
                times.append(time.perf_counter() - clock)
        return times


def keys(size: tuple[int, int]) -> Iterator[float]:
    """From a key to the board drawn anew: choosing, turning, undoing and confirming."""
    with terminal(size, "play", "--seats", "human", "human") as screen:
        wait_for(screen, READY)
        for key in "hi+u-u+\rlk+u+-u+\r" + "hi+u-u" * 4:
            settle(screen)
            os.write(screen, key.encode())
            yield seconds(partial(wait_for, screen, BOARD))


def keys_while_thinking(size: tuple[int, int]) -> Iterator[float]:
    """Stepping through the moves, which draws the whole screen anew, while a bot thinks."""
    with terminal(size, "play", "--seats", "human", "search:ms=60000") as screen:
        wait_for(screen, READY)
        os.write(screen, b"i+\r")
        wait_for(screen, "is playing")
        for key in "[]" * 20:
            settle(screen)
            os.write(screen, key.encode())
            yield seconds(partial(wait_for, screen, BOARD))


def six_player_round() -> float:
    """From confirming a turn until the next is the person's, at the fastest speed."""
    with terminal((80, 24), "play", "--players", "6") as screen:
        wait_for(screen, READY)
        os.write(screen, b"i+zz")
        wait_for(screen, "instant")
        settle(screen)
        os.write(screen, b"\r")
        return seconds(partial(wait_for, screen, "Turn 7"))


def overruns(players: int) -> Iterator[float]:
    game, bot = tx.Game(tx.Position.start(players, "turn")), tx.make_bot("search:ms=20", 1)
    while game.winner is None and game.position.turn < 100:
        clock, turn = time.perf_counter(), bot.choose(game)
        yield max(time.perf_counter() - clock - 0.02, 0)
        for action in turn:
            game.play(action)


def interruption(*words: str) -> float:
    process = subprocess.Popen(
        [*COMMAND, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    time.sleep(1)
    process.send_signal(signal.SIGINT)
    return seconds(process.wait)


if __name__ == "__main__":
    # A shell's background job ignores Ctrl-C, and so would the commands that it starts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    tx.distance(tx.Position.start())
    heading("Wait", "Median ms", "Worst ms", "Tries")
    waits = (
        "the first picture",
        "the game, ready for keys",
        "a bot's first turn, with an empty cache",
    )
    for wait, times in zip(
        waits, zip(*(first_minute() for _ in range(9)), strict=True), strict=True
    ):
        report(wait, list(times))
    for size in [(80, 24), (160, 50)]:
        report(f"a key at {size[0]}x{size[1]}", list(keys(size)))
        report("the same, while a bot thinks", list(keys_while_thinking(size)))
    report("a round of five `casual` bots", [six_player_round() for _ in range(5)])
    report(
        "`search:ms=20` past its time",
        [late for players in (2, 3, 6) for late in overruns(players)],
    )
    endless = [
        "perft 30",
        "selfplay --games 999999999",
        "match master master",
        "analyse --bot search:ms=99999",
    ]
    report("from Ctrl-C to a command's exit", [interruption(*words.split()) for words in endless])
