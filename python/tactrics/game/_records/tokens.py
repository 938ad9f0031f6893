"""From lines of text to the words of a record."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from tactrics.errors import NotationError
from tactrics.game._records.record import LINE_WEIGHT, MAX_TEXT, TAG_NAME, tidy_comment

Kind = Literal[
    "action",
    "number",
    "seat",  # as in `A:`
    "result",  # `*`, or one in the manner of chess
    "nag",  # as `?!` or `$14`
    "open",  # a variation's brackets
    "close",
    "tag",
    "position",  # position text on a line of its own
    "comment",  # one that follows something on its line
    "braces",  # a comment in braces that opens a line
    "remark",  # a line that `#` or `;` makes a comment
    "title",  # a line of prose
    "blank",
]
MOVES = ("action", "number", "seat", "result", "nag", "open", "close")


class Token(NamedTuple):
    kind: Kind
    line: int
    word: str = ""
    value: str = ""
    """A tag's value; for a comment in braces, the opening brace."""


_QUOTES = "\"'“”„‘’«»"
_DASH = r"\-\u2010-\u2015\u2212"
_UNSEEN = r"\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff"
"""Marks that chat programs and word processors add, and that nobody sees."""
_SPACE = rf"[\s{_UNSEEN}]"
_GAP = re.compile(rf"[\s,`\x1a{_UNSEEN}]*")
_MARGIN = re.compile(
    rf"[\s,`>\x1a{_UNSEEN}]*(?:[*•{_DASH}]\s+(?=[\w\[])(?!1\.))?(?:[•{_DASH}]\s+)?"
)
"""What stands before a line's words: space, a quotation's marks, and a list's bullet."""
_DECORATION = re.compile(
    rf"[\s>{_UNSEEN}]*(?:(?:```|~~~)[`~]* ?\w*|(?:[*=_{_DASH}] ?){{3,}}){_SPACE}*"
)
_ARROW = rf"(?:[{_DASH}]?>|[→⇒➔＞])"
_PLACE = r"(?:[0-9]{1,3}(?![0-9])|[a-z](?![a-z]))"
_RIDE = rf"{_PLACE}(?:{_SPACE}*{_ARROW}{_SPACE}*{_PLACE}){{1,2}}"
_ACTION = rf"{_RIDE}|end(?![a-z]{{2}})|[a-z]{_SPACE}*[+{_DASH}]"
_SCORE = r"(?:1/2|½|0\.5|[01])"
_WORD = re.compile(
    rf"(?P<action>{_ACTION})"
    rf"|(?P<result>{_SCORE} ?[:{_DASH}] ?{_SCORE}(?![\w./{_DASH}])|\*(?!\*| *[a-z02-9]))"
    rf"|(?P<number>[0-9]{{1,10}})(?:(?P<dot>{_SPACE}*[.):…]+(?![0-9]))|(?={_SPACE}|,|$))"
    rf"|(?P<seat>[a-f]){_SPACE}*:",
    re.IGNORECASE,
)
_ANNOTATION = re.compile(r"[()]|[!?]+|\$[0-9]+")
_BRACKETS: dict[str, Kind] = {"(": "open", ")": "close"}
_ONLY_MOVES = re.compile(
    rf"(?:[\s,;{_UNSEEN}]*(?:(?:[0-9]+[.):]+ *)?(?:[a-f] ?: *)?(?:{_ACTION})[!?]{{0,2}}"
    r"|\{[^{}]*\}))+"
    rf"[\s,;*{_UNSEEN}]*",
    re.IGNORECASE,
)
_FIRST_TURN = re.compile(rf"\b1 ?[.):]+ *(?:[a-f] ?: *)?(?:{_ACTION})(?![a-z]{{2}})", re.IGNORECASE)
_COUNT = re.compile(r"[0-9]+ ?[x×*]? ?[a-z][+-]|[x×*^]? ?[0-9]+$|[+-]", re.IGNORECASE)
_POSITION = re.compile(rf"[{_QUOTES}]?[.…a-f]{{3,}} ?/ ?[.…a-f]{{3,}}", re.IGNORECASE)
_PROSE = re.compile(
    r"[^{\[;#]*?(?:(?<![^\W\d_])(?!end\b)[^\W\d_]{2}|\b\d+[-./]\d+[-./]\d+)", re.IGNORECASE
)
_NOT_PROSE = re.compile(
    rf"^{_SCORE} ?[:{_DASH}] ?{_SCORE}\W*$"
    rf"|^{_RIDE}|\b{_PLACE}{_ARROW}{_PLACE}"
    rf"|^[0-9]+ ?[.):](?![0-9])|^[a-z] +[+{_DASH}]|[^\W\d_]{_SPACE}?\+"
    rf"|(?<![^\W\d_])[a-z][{_UNSEEN}]*[{_DASH}](?![a-z]{{2}})|\[ ?\w+ ?[{_QUOTES}]|\{{[^{{}}]*$",
    re.IGNORECASE,
)
"""What may be a move or a tag. Such a line is never kept as a title, which would drop it."""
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
_LONGEST_TITLE = 1000
_HOW_TO_REPEAT = "to turn a tower twice, write the action twice, as in k+ k+"


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: found[2] or chr(int(found[1], 16)), text)


def _after(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def reads_as_moves(comment: str, is_braced: bool) -> bool:
    """Whether a comment is all moves, or without braces has swallowed a game's first turn."""
    text = comment[:_LONGEST_TITLE].strip("#; ")
    return bool(_ONLY_MOVES.fullmatch(text) or (not is_braced and _FIRST_TURN.search(text)))


def not_a_word(text: str) -> NotationError:
    """The error for `text`, whose first word no token matches."""
    word = text[:24].split()[0]
    advice = f"; {_HOW_TO_REPEAT}" if _COUNT.match(word) or _COUNT.match(text[:24]) else ""
    return NotationError(f"{word!r} is not an action, turn number, tag or comment{advice}")


class Tokens:
    """The tokens of some lines. `line` is where a fault is."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self.line = 1
        self._numbers_are_bare = False

    def __iter__(self) -> Iterator[Token]:
        for text in self._lines:
            rest = text[_after(_MARGIN, text, 0) :]
            if not rest or _DECORATION.fullmatch(text):
                yield Token("blank", self.line)
            elif rest[0] in "#;":
                yield Token("remark", self.line, rest[1:].strip())
            elif _POSITION.match(rest):
                yield Token("position", self.line, "Position", rest.strip().strip("`"))
            elif len(rest) < _LONGEST_TITLE and not _NOT_PROSE.search(rest) and _PROSE.match(rest):
                yield Token("title", self.line, rest.strip())
            else:
                yield from self._words(rest)
            self.line += 1

    def _words(self, text: str) -> Iterator[Token]:
        at, is_first = _after(_GAP, text, 0), True
        while at < len(text):
            if word := _WORD.match(text, at):
                yield self._move(word, is_first)
                at = word.end()
            elif text[at] == "{":
                opened = self.line
                comment, text, at = self._comment(text, at + 1)
                yield Token("braces" if is_first else "comment", opened, comment, "{")
            elif text[at] == "[":
                tag = self._tag(text, at)
                yield Token("tag", self.line, tag[1], _unescaped(tag[2]))
                at = tag.end()
            elif mark := _ANNOTATION.match(text, at):
                yield Token(_BRACKETS.get(mark[0], "nag"), self.line, mark[0])
                at = mark.end()
            elif text[at] in "#;":
                yield self._rest_of_line(text[at], text[at + 1 :].strip())
                return
            else:
                raise not_a_word(text[at : at + 24])
            at, is_first = _after(_GAP, text, at), text[at - 1] == "("

    def _move(self, word: re.Match[str], is_first: bool) -> Token:
        if word["action"]:
            return Token("action", self.line, word["action"])
        if word["number"]:
            is_bare = not word["dot"]
            is_apart = self._numbers_are_bare and word.string[word.start() - 1].isspace()
            if is_bare and not (is_first or is_apart):
                raise NotationError(
                    f"{word['number']} may be a turn number or a count: "
                    f"write a turn number with a dot; {_HOW_TO_REPEAT}"
                )
            self._numbers_are_bare = is_bare
            return Token("number", self.line, word["number"])
        kind: Kind = "seat" if word["seat"] else "result"
        return Token(kind, self.line, word[kind].upper())

    def _rest_of_line(self, mark: str, text: str) -> Token:
        if _ONLY_MOVES.fullmatch(text[:_LONGEST_TITLE]) or (
            len(text) > _LONGEST_TITLE and _ONLY_MOVES.match(text[:_LONGEST_TITLE])
        ):
            raise NotationError(
                f"{mark!r} opens a comment, but {text[:24]!r} after it reads as moves: "
                "put a space between actions, and a comment in {braces}"
            )
        return Token("comment", self.line, text)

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
            size += len(body[0]) + LINE_WEIGHT
            if body.end() < len(text):
                return tidy_comment(_unescaped("".join(parts))), text, body.end() + 1
            text, at = next(self._lines, ""), 0
            self.line += 1
        self.line = opened
        raise NotationError("a comment opens here, and no } closes it within the limit")
