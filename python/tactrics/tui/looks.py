"""How seats and users' text look in the terminal."""

from rich.text import Text
from textual.color import Color

from tactrics import _native
from tactrics._util.text import printable
from tactrics.game import SEATS
from tactrics.play.seats import Seat

PAINTS = dict(_native.COLOURS)


def ink_on(paper: str) -> str:
    return "#000000" if Color.parse(paper).brightness > 0.5 else "#ffffff"


def harmless(text: str, width: int = 2000) -> str:
    """A user's text without control codes, cut to a width on the screen."""
    shown = Text(printable(text[: 4 * width]))
    shown.truncate(width, overflow="ellipsis")
    return shown.plain


def chip(seats: list[Seat], seat: int) -> Text:
    """A seat's letter on its colour."""
    paper = PAINTS[seats[seat].colour]
    return Text.assemble((f" {SEATS[seat]} ", f"bold {ink_on(paper)} on {paper}"))
