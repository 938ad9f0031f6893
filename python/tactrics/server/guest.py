"""One socket at a table, and what is waiting to go out on it."""

import asyncio
from typing import NamedTuple

from tactrics.play.protocol import Closing

_MOST_WAITING = 256


class CloseReason(NamedTuple):
    code: int
    why: str


class Guest:
    """Telling never waits, so a slow reader holds nobody up. One that is far behind is let go."""

    def __init__(self, seat: int | None, language: str) -> None:
        self.seat, self.language, self.has_left = seat, language, False
        self.outbox: asyncio.Queue[str | CloseReason] = asyncio.Queue()

    def tell(self, text: str) -> None:
        if self.outbox.qsize() >= _MOST_WAITING:
            self.dismiss(Closing.TOO_FAST, "this connection has fallen too far behind")
        elif not self.has_left:
            self.outbox.put_nowait(text)

    def dismiss(self, code: int, why: str) -> None:
        if not self.has_left:
            self.has_left = True
            self.outbox.put_nowait(CloseReason(code, why))
