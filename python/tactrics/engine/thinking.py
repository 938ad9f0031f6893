"""One `go`: a search on a thread of its own, which reports as it deepens and can be stopped."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from tactrics import _native
from tactrics._util.checks import seed_or_fresh
from tactrics._util.text import explain, printable
from tactrics._util.threads import awaited
from tactrics.bots import BotSpec, history
from tactrics.errors import TactricsError
from tactrics.game import Action, Game, move_text

_MOST_CENTIPAWNS = 3000
_RESULTS = ("win", "draw", "loss")


def _centipawns(chance: float, players: int) -> int:
    """The odds as a chess engine gives them: 0 for an even share, and 400 more for ten to one."""
    odds = max(chance, 1e-9) / max(1 - chance, 1e-9) * max(players - 1, 1)
    return round(max(-_MOST_CENTIPAWNS, min(400 * math.log10(odds), _MOST_CENTIPAWNS)))


class Thinking:
    """Sends exactly one `bestmove`. If `is_endless`, not before it is stopped or released.

    With `expects`, it also names the reply that it expects.
    """

    def __init__(
        self,
        bot: BotSpec,
        game: Game,
        seconds: tuple[float, float] | None,
        is_endless: bool,
        expects: bool,
        send: Callable[[str], None],
        pool: ThreadPoolExecutor,
    ) -> None:
        self._game, self._send, self.is_endless = game, send, is_endless
        self._stopping, self._began = threading.Event(), time.perf_counter()
        self._released, self._expects = threading.Event(), expects
        self._best: list[Action] = []
        self._line: list[list[Action]] = []
        self._done = pool.submit(self._think, bot, seconds)

    def wait(self) -> None:
        awaited(self._done)

    def stop(self) -> None:
        """It does not wait for the answer."""
        self._stopping.set()
        self.release()

    def release(self) -> None:
        """The opponent has played the expected turn. What was searched meanwhile counts."""
        self.is_endless = False
        self._released.set()

    @property
    def is_done(self) -> bool:
        return self._done.done()

    def _tick(self) -> None:
        if self._best and self._stopping.is_set():
            raise CancelledError

    def _think(self, bot: BotSpec, seconds: tuple[float, float] | None) -> None:
        seed, past = seed_or_fresh(None), history(self._game)
        self._began = time.perf_counter()
        try:
            with suppress(CancelledError):
                self._best = _native.choose(bot, past, seed, 0, self._tick, seconds, self._tell)[
                    "turn"
                ]
        except TactricsError as error:
            self._send(f"info string error: {printable(explain(error))}")
        if self.is_endless:
            self._released.wait()
        replies = self._line[1:2] if self._expects and self._line[:1] == [self._best] else []
        expected = "".join(f" ponder {move_text(reply)}" for reply in replies)
        self._send(f"bestmove {move_text(self._best) or 'none'}{expected}")

    def _tell(self, found: Any) -> None:
        (line,), taken = found["lines"], time.perf_counter() - self._began
        self._best, score = line["turns"][0], _centipawns(line["chance"], self._game.start.players)
        self._line = line["turns"]
        with suppress(OSError):  # `bestmove` meets the same fault, where it can be handled.
            self._send(
                f"info depth {found['depth']} score cp {score} "
                f"wdl {' '.join(f'{1000 * line[result]:.0f}' for result in _RESULTS)} "
                f"time {int(1000 * taken)} nodes {found['nodes']} "
                f"nps {int(found['nodes'] / taken)} "
                f"pv {' '.join(map(move_text, line['turns']))}"
            )
