"""From a file's tokens to its games: where one game ends and the next begins."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import TextIO

from tactrics._native import Position
from tactrics._util.files import NOT_UTF8
from tactrics.errors import IllegalActionError, NotationError, SettingError
from tactrics.game._records.draft import Draft, tag_key
from tactrics.game._records.header import spelling
from tactrics.game._records.record import MAX_LINE, MAX_TEXT, Record
from tactrics.game._records.termination import ENDING, TERMINATION
from tactrics.game._records.tokens import MOVES, Token, Tokens

_HEADING = re.compile(r"\W*game\W*[0-9]", re.IGNORECASE)
_BINARY = re.compile(r"[\x00-\x06\x0e-\x19]")
_TOKEN_WEIGHT = 1000
"""What a waiting token counts towards `MAX_TEXT`, so that few can wait."""


class IllegalRecordError(IllegalActionError, NotationError):
    """An illegal action in a record is both: callers may catch either."""


class _Reader:
    """What follows a game's last move may belong to that game or to the next. It waits in a gap
    until a token comes that settles it."""

    def __init__(self) -> None:
        self.draft, self.number = Draft(), 1
        self.gap: list[Token] = []
        self._gap_size = 0

    def read(self, token: Token | None) -> Iterator[Record]:
        """Takes the next token, or None at the end, and gives the games that it completes."""
        if token and (self.draft.brackets or self._goes_on(token)):
            self.draft.take(token)
            return
        if token and self._can_wait(token):
            if token.kind != "blank" or not self.gap or self.gap[-1].kind != "blank":
                self.gap.append(token)
                self._gap_size += len(token.word) + len(token.value) + _TOKEN_WEIGHT
            return
        is_new = self._is_new_game(token)
        gap, cut = self.gap, self._own_part(token) if is_new else len(self.gap)
        self.gap, self._gap_size = [], 0
        is_last, after_blank = token is None and not is_new, False
        for waiting in gap[:cut]:
            # Prose that stands apart below the last game is a comment on it.
            is_remark = (
                waiting.kind == "title" and is_last and after_blank and self.draft.has_actions
            )
            self.draft.take(waiting._replace(kind="remark") if is_remark else waiting)
            after_blank |= waiting.kind == "blank"
        if (is_new or token is None) and (record := self.draft.finished()):
            self.number += 1
            yield record
        if is_new:
            self.draft = Draft()
            for later in [*gap[cut:], token]:
                yield from self.read(later)
        elif token:
            self.draft.take(token)

    def _goes_on(self, token: Token) -> bool:
        """Most tokens plainly follow a move of the same game, and this spares them the rest."""
        is_plain = token.kind == "action" or (token.kind == "number" and int(token.word) != 1)
        return is_plain and self.draft.in_moves and not (self.gap or self.draft.stopped)

    def _can_wait(self, token: Token) -> bool:
        if token.kind in (*MOVES, "position") or self._gap_size > MAX_TEXT:
            return False
        if not self.draft.in_moves and token.kind == "tag":
            # Tags after a blank line may turn out to head the next game.
            is_apart = any(waiting.kind == "blank" for waiting in self.gap[:2])
            return is_apart and not self._is_repeated(token) and tag_key(token) != "Format"
        if not self.draft.in_moves:
            return bool(self.draft.tags) and token.kind in ("blank", "remark", "title")
        return token.kind != "tag" or tag_key(token) != "Format"

    def _is_repeated(self, tag: Token) -> bool:
        waiting = (tag_key(other) for other in self.gap if other.kind == "tag")
        return tag_key(tag) in self.draft.tags or tag_key(tag) in waiting

    def _is_ending(self, token: Token) -> bool:
        """Whether this is a tag that people write below the moves, and that fits this game."""
        if token.kind != "tag" or spelling(token.word) not in ("Result", TERMINATION, ENDING):
            return False
        return (
            self.draft.in_moves and self.draft.tags.get(tag_key(token), token).value == token.value
        )

    def _is_new_game(self, token: Token | None) -> bool:
        draft, kinds = self.draft, [waiting.kind for waiting in self.gap]
        if token and token.kind in ("tag", "position"):
            is_apart = draft.has_blank or "blank" in kinds or token.kind == "position"
            is_apart |= tag_key(token) == "Format"
            return draft.in_moves or (is_apart and self._is_repeated(token))
        if not draft.in_moves or (token and token.kind not in MOVES):
            return False
        header = [t for t in self.gap if t.kind == "tag" and not self._is_ending(t)]
        if token is None or token.kind == "result":
            return self._heads_an_empty_game(header)
        if token.kind in ("nag", "open", "close") and not (draft.stopped or header):
            return False
        if draft.stopped or any(tag_key(t) == "Position" for t in header):
            return True
        if token.kind == "number":
            return int(token.word) == 1 and (draft.has_actions or bool(header))
        return bool(header) or any(t.kind != "comment" and _HEADING.match(t.word) for t in self.gap)

    def _heads_an_empty_game(self, header: list[Token]) -> bool:
        """Whether the tags below the last moves are a game of their own, though no move follows."""
        draft, kinds = self.draft, [waiting.kind for waiting in self.gap]
        apart = self.gap[kinds.index("blank") :] if "blank" in kinds else []
        if any(t in header or (t.value == "*" and tag_key(t) in draft.tags) for t in apart):
            return True
        is_another = any(tag_key(tag) in draft.tags for tag in header)
        return bool(header) and (draft.stopped or is_another or len(header) > 1 <= len(draft.tags))

    def _own_part(self, token: Token | None) -> int:
        """How much of the gap belongs to the game that ends. The rest heads the next."""
        kinds = [waiting.kind for waiting in self.gap]
        if not self.draft.in_moves and "tag" in kinds:
            return len(kinds) - 1 - kinds[::-1].index("blank")
        cut = 0
        for place, waiting in enumerate(self.gap):
            if waiting.kind == "comment" or self._is_ending(waiting):
                cut = place + 1
            elif waiting.kind in ("tag", "title") or _HEADING.match(waiting.word):
                break
            elif waiting.kind == "blank":
                # A result that stands alone, above the next game's own heading, is this game's.
                end = place + 1 + len(list(takewhile(self._is_ending, self.gap[place + 1 :])))
                rest = [t.kind for t in [*self.gap[end:], token] if t and t.kind not in MOVES]
                return end if rest[:1] == ["blank"] and rest[1:] else place
        return cut


def lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(MAX_LINE + 1):
        if _BINARY.search(line):
            raise NotationError(NOT_UTF8)
        if len(line) > MAX_LINE:
            raise NotationError(f"a line is longer than the limit of {MAX_LINE:,} characters")
        yield line


def records(text: TextIO) -> Iterator[Record]:
    """Each game in `text`. An error names the game, the line and the cause."""
    tokens, reader, is_in_tokens = Tokens(lines(text)), _Reader(), True
    try:
        for token in tokens:
            is_in_tokens = False
            yield from reader.read(token)
            is_in_tokens = True
        is_in_tokens = False
        yield from reader.read(None)
    except (NotationError, SettingError, IllegalActionError) as error:
        line = tokens.line if is_in_tokens else reader.draft.line_of(error)
        number = reader.number + (is_in_tokens and any(t.kind == "tag" for t in reader.gap))
        kind = IllegalRecordError if isinstance(error, IllegalActionError) else NotationError
        raise kind(f"game {number}, line {line}: {error}") from None


def lone_position(text: TextIO) -> Position | None:
    """The position, if `text` holds one line of position text and no tag or move."""
    found = None
    try:
        for token in Tokens(lines(text)):
            if token.kind in (*MOVES, "tag") or (found and token.kind == "position"):
                return None
            found = token if token.kind == "position" else found
    except NotationError:
        return None
    return Position.parse(found.value) if found else None
