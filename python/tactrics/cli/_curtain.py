"""What the terminal shows while the game's screens load, which takes most of its start."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console

from tactrics.game import Position


@contextmanager
def curtain(position: Position) -> Iterator[None]:
    """Draws the board on the alternate screen. The game then paints over it, and leaves that."""
    console = Console()
    if console.set_alt_screen(True):
        board = [line for line in position.diagram().splitlines() if not line[:1].isalpha()]
        console.out("\n".join(["", *board, "", " " * 16 + "T A C T R I C S …"]), highlight=False)
    try:
        yield
    except BaseException:
        console.set_alt_screen(False)
        raise
