"""From lines of text to the words of a record."""

import re
from collections.abc import Iterator
from typing import Literal

from tactrics._records.record import MAX_TEXT, TAG_NAME, tidy_comment
from tactrics.errors import NotationError

Kind = Literal["tag", "comment", "number", "action", "stop", "blank"]
Token = tuple[Kind, str, str]

_QUOTES = "\"'“”„‘’«»"
_GAP = re.compile(r"[\s,;\ufeff\u200b\x1a]*")
_WORD = re.compile(
    r"(?P<action>end(?![a-z]{2})|[a-z]\s*[+\-\u2010-\u2015\u2212])"
    r"|(?P<number>[0-9]{1,10})(?![0-9])\s*[.):…]*"
    r"|(?P<stop>\*)",
    re.IGNORECASE,
)
_TAGS = [
    re.compile(rf"\[\s*({TAG_NAME})\s*{value}\s*\]")
    for value in (
        r'"([^"\\]*(?:\\.[^"\\]*)*)"',
        rf"[{_QUOTES}](.*?)[{_QUOTES}]",
        rf"(?<=\s)([^\s\]{_QUOTES}]+(?: [^\s\]{_QUOTES}]+)*)",
    )
]
_COMMENT = re.compile(r"[^\\}]*(?:\\.?[^\\}]*)*", re.DOTALL)
_ESCAPE = re.compile(r'\\(?:u([0-9a-f]{4})|([\\"}]))')


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: found[2] or chr(int(found[1], 16)), text)


class Tokens:
    """The tokens of some lines. `line` is where the last one, or the fault, is."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self.line = 1

    def __iter__(self) -> Iterator[Token]:
        for text in self._lines:
            at = self._skip(text, 0)
            if at == len(text):
                yield "blank", "", ""
            elif text[at] == "#":
                yield "comment", text[at + 1 :].strip(), ""
                at = len(text)
            while at < len(text):
                if word := _WORD.match(text, at):
                    kind: Kind = (
                        "action" if word["action"] else "number" if word["number"] else "stop"
                    )
                    yield kind, word[kind], ""
                    at = word.end()
                elif text[at] == "{":
                    comment, text, at = self._comment(text, at + 1)
                    yield "comment", comment, ""
                elif text[at] == "[":
                    tag = self._tag(text, at)
                    yield "tag", tag[1], _unescaped(tag[2])
                    at = tag.end()
                else:
                    found = text[at : at + 24].split()[0]
                    raise NotationError(f"{found!r} is not an action, turn number, tag or comment")
                at = self._skip(text, at)
            self.line += text.endswith("\n")

    @staticmethod
    def _skip(text: str, at: int) -> int:
        gap = _GAP.match(text, at)
        return gap.end() if gap else at

    @staticmethod
    def _tag(text: str, at: int) -> re.Match[str]:
        for form in _TAGS:
            if tag := form.match(text, at):
                return tag
        raise NotationError(f'{text[at : at + 40].strip()!r} is not a tag like [Name "value"]')

    def _comment(self, text: str, at: int) -> tuple[str, str, int]:
        """The comment, the line on which it closes, and the place after it."""
        opened, parts, size = self.line, [], 0
        while text and size <= MAX_TEXT:
            body = _COMMENT.match(text, at)
            assert body is not None
            parts.append(body[0])
            size += len(body[0]) + 50
            if body.end() < len(text):
                return tidy_comment(_unescaped("".join(parts))), text, body.end() + 1
            text, at = next(self._lines, ""), 0
            self.line += 1
        self.line = opened
        raise NotationError("a comment opens here, and no } closes it within the limit")
