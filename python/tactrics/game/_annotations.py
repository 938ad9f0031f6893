"""What people note about an action besides words: glyphs such as `?!`, arrows and marked places."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from tactrics._native import Position
from tactrics._util.checks import whole
from tactrics.errors import NotationError

GLYPHS = {"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6}
"""Their numbers as numeric annotation glyphs (NAGs), which are PGN's."""
MAX_NAG = 255

_COMMAND = re.compile(r"\s?\[%(cal|csl)\s+([^\]]*)\]")


def nags_of(given: Iterable[int | str]) -> frozenset[int]:
    """From numbers, glyphs and texts such as `$14`. A lone text is one of them."""

    def number(nag: int | str) -> int:
        if not isinstance(nag, str):
            return whole(nag, "a NAG", 0, MAX_NAG)
        if re.fullmatch(r"\$[0-9]{1,3}", nag) and int(nag[1:]) <= MAX_NAG:
            return int(nag[1:])
        if nag not in GLYPHS:
            raise NotationError(
                f"{nag[:12]!r} is no mark: write {' '.join(GLYPHS)} or $0 to ${MAX_NAG}"
            )
        return GLYPHS[nag]

    return frozenset(map(number, [given] if isinstance(given, str) else given))


def nags_text(nags: Iterable[int]) -> str:
    """As they follow an action's name: one glyph at most, and then numbers."""
    numbers = sorted(nags)
    glyph = next((glyph for glyph, number in GLYPHS.items() if number in numbers), "")
    return glyph + "".join(f" ${number}" for number in numbers if number != GLYPHS.get(glyph))


def _drawn(kind: str, given: Iterable[object]) -> tuple[str, ...]:
    """The arrows or marks as checked texts, each with its paint."""
    text = given if isinstance(given, str) else " ".join(map(str, given))
    words = [word for word in re.split(r"[\s,]+", text) if word not in ("", "end")]
    if kind == "cal":  # Drawing them refuses those that cannot be drawn.
        Position.start().svg(arrows=words)
    else:
        Position.start().svg(marks=words)
    return tuple(word if word[0] in "GRBY" else f"G{word}" for word in words)


class Comment(NamedTuple):
    """A comment, taken apart. It holds its drawings as PGN does: `[%cal Gk+] [%csl R18]`."""

    text: str = ""
    arrows: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()

    @staticmethod
    def parse(comment: str) -> "Comment":
        """A drawing that means nothing on our board stays a part of the text."""
        found: dict[str, tuple[str, ...]] = {"cal": (), "csl": ()}

        def take(command: re.Match[str]) -> str:
            with suppress(NotationError):
                found[command[1]] += _drawn(command[1], command[2])
                return ""
            return command[0]

        return Comment(_COMMAND.sub(take, comment).strip(), found["cal"], found["csl"])

    def __str__(self) -> str:
        drawings = {"cal": _drawn("cal", self.arrows), "csl": _drawn("csl", self.marks)}
        commands = (f"[%{kind} {','.join(words)}]" for kind, words in drawings.items() if words)
        return " ".join([self.text, *commands]).strip()
