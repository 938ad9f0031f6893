"""Doing something a little later."""

import asyncio
from collections.abc import Callable

from textual.message_pump import MessagePump


def later(owner: MessagePump, seconds: float, work: Callable[[], object]) -> asyncio.TimerHandle:
    """Textual's own `set_timer` never fires if the process is held up just as it starts."""
    return asyncio.get_running_loop().call_later(seconds, owner.call_later, work)
