"""Long work on the event loop, in slices between which every other table is served."""

import asyncio
import time
from collections.abc import Iterable
from typing import TypeVar

from tactrics.game import Game
from tactrics.server.database import undamaged
from tactrics.server.stored import Stored

T = TypeVar("T")
_SLICE_SECONDS = 0.0005


async def paced(work: Iterable[T]) -> list[T]:
    found, due = [], time.perf_counter() + _SLICE_SECONDS
    for item in work:
        found.append(item)
        if time.perf_counter() > due:
            await asyncio.sleep(0)
            due = time.perf_counter() + _SLICE_SECONDS
    return found


async def replayed(stored: Stored) -> Game:
    with undamaged():
        head, game = stored.state.head, stored.state.head.blank()
        await paced(map(game.play, stored.actions.copy()))
        return head.complete(game)
