"""From one game's tokens to its checked record."""

import re
from functools import cached_property

from tactrics.errors import NotationError
from tactrics.game._lines import MAX_NESTING, Place
from tactrics.game._records import header, writing
from tactrics.game._records import record as limits
from tactrics.game._records.header import DERIVED_TAGS, KNOWN_TAGS, RULE_TAGS, TagError, spelling
from tactrics.game._records.moves import TOO_DEEP, Moves
from tactrics.game._records.record import Record
from tactrics.game._records.tokens import MOVES, Token, not_a_word, reads_as_moves

_SET_UP_TAGS = {*DERIVED_TAGS, *RULE_TAGS} - {"Result"}
_SET_UP_WORDS = {
    "Players": r"\b([13-6]|one|three|four|five|six)[ -]?players?\b|^players\W*[13-6]\b",
    "Minority": r"\bminority\b(?!\W*off)",
    "Standoff": r"\b(nearest|draw) ?: ?[0-9]",
    "Position": r"^(starts?|targets?|position) ?[:=]",
}
"""A title that says one of these, in a game without that tag, may mean another game."""
_SURELY_SAVED = limits.MAX_LINE // 10
"""So few characters of tags and comments pass no limit, however they are escaped."""


def tag_key(token: Token) -> str:
    """Most tags are kept as they are spelt, since a game can have both `A` and `a`."""
    return name if (name := spelling(token.word)) in DERIVED_TAGS else token.word


class Draft:
    """One game, as far as it has been read. `line` is where a fault is."""

    def __init__(self) -> None:
        self.tags: dict[str, Token] = {}
        self.in_moves = self.stopped = self.has_blank = False
        self.line = 0
        self._titles: list[Token] = []
        self._comment: list[str] = []
        self._hidden_moves: Token | None = None
        """The first comment, before any action, that looks like moves."""
        self._size = self._own_tags = 0
        self._actions = 0
        self.brackets: list[Token] = []
        """Those that are open. The last may still wait for its variation's first word."""
        self._nesting = 0

    @property
    def has_actions(self) -> bool:
        return self.in_moves and bool(self._record.actions)

    @cached_property
    def _record(self) -> Record:
        """Made when the moves begin."""
        for title in self._titles:
            for name, words in _SET_UP_WORDS.items():
                stated = {name, "Position"} & set(map(spelling, self.tags))
                if not stated and re.search(words, title.word, re.IGNORECASE):
                    self.line = title.line
                    raise NotationError(
                        f"a title does not set a game up: add the tag [{name} ...], "
                        "or begin the line with # if it is only a comment"
                    )
        return header.begun({name: tag.value for name, tag in self.tags.items()})

    @cached_property
    def _moves(self) -> Moves:
        """The line that is being read."""
        return Moves(self._record.states()[0], self._record.line)

    def line_of(self, error: Exception) -> int:
        tag = self.tags.get(error.name) if isinstance(error, TagError) else None
        return tag.line if tag else self.line

    def take(self, token: Token) -> None:
        kind, self.line = token.kind, token.line
        if kind in ("action", "number", "seat"):
            self._move(token)
        elif kind == "nag" and self._nesting == len(self.brackets):
            self._moves.nag(token.word)
        elif kind in ("open", "close", "nag"):
            self._bracket(token)
        elif self.brackets and kind in ("result", "tag", "position"):
            self._check_closed()
        elif kind == "result":
            self._result(token)
        elif kind in ("tag", "position"):
            self._tag(token)
        elif kind == "blank":
            self.has_blank = True
        elif kind == "title" and self.in_moves:
            raise not_a_word(token.word)
        else:
            self._count(token.word)
            self._comment.append(token.word)
            if kind == "title":
                self._titles.append(token)
            # The writer puts any comment in braces, and always states the format.
            is_ours = token.value and "Format" in self.tags
            if not (is_ours or self.has_actions) and reads_as_moves(token.word, bool(token.value)):
                self._hidden_moves = self._hidden_moves or token
        self.in_moves |= kind in MOVES and (kind != "result" or bool(self.tags))

    def _count(self, text: str) -> None:
        self._size += len(text) + 1
        if self._size > limits.MAX_TEXT:
            raise NotationError(
                f"tags and comments pass the limit of {limits.MAX_TEXT:,} characters"
            )

    def _tag(self, token: Token) -> None:
        name = tag_key(token)
        if name in self.tags:
            if self.in_moves and self.tags[name].value == token.value:
                return
            raise NotationError(f"the tag {name} is given twice")
        if self.in_moves and spelling(name) in _SET_UP_TAGS:
            raise NotationError(
                f"the tag {name} sets the game up, so it must come before the moves"
            )
        self._own_tags += name not in KNOWN_TAGS
        if self._own_tags > limits.MAX_TAGS:
            raise NotationError(f"more tags than the limit of {limits.MAX_TAGS:,}")
        self._count(token.value)
        self.tags[name] = token
        if name == "Format":
            header.format_of({name: token.value})
        if self.in_moves and name != "Result":
            self._record.tags[name] = token.value

    def _result(self, token: Token) -> None:
        self.stopped = self.in_moves or bool(self.tags)
        if token.word == "*":
            return
        players, stated = self._record.start.players, self.tags.get("Result")
        plain = header.plain_result(token.word, players)
        if stated and header.plain_result(stated.value.strip() or "*", players) != plain:
            raise NotationError(f"the chess-style result {token.word} disagrees with Result")
        self.tags["Result"], self.stopped = token._replace(value=token.word), True

    def _move(self, token: Token) -> None:
        if self._nesting < len(self.brackets):
            self._moves, self._nesting = self._moves.variation(token), self._nesting + 1
            self._place_comment(0)
        elif self._comment:
            self._place_comment(len(self._moves.line.actions))
        if token.kind == "number":
            self._moves.number(int(token.word))
        elif token.kind == "seat":
            self._moves.seat(token)
        else:
            self._moves.action(token)
        self._actions += token.kind == "action"
        if max(self._actions, len(self._moves.line.actions)) > limits.MAX_ACTIONS:
            raise NotationError(f"more actions than the limit of {limits.MAX_ACTIONS:,}")

    def _bracket(self, token: Token) -> None:
        moves = self._moves
        if self._nesting < len(self.brackets) or (moves.parent and not moves.line.actions):
            raise NotationError(
                f"a variation must begin with an action, not with {token.word[:12]}"
            )
        self._place_comment(len(moves.line.actions))
        if token.kind == "open":
            self.brackets.append(token)
            if len(self.brackets) > MAX_NESTING:
                raise NotationError(TOO_DEEP)
        elif moves.parent is None:
            raise NotationError("a ) closes no variation")
        else:
            self._moves, self._nesting = moves.parent, self._nesting - 1
            self.brackets.pop()

    def _check_closed(self) -> None:
        if self.brackets:
            self.line = self.brackets[-1].line
            raise NotationError("a variation opens here, and no ) closes it")

    def _place_comment(self, at: int) -> None:
        Place(self._moves.line, at).note(" ".join(filter(None, self._comment)), None)
        self._comment.clear()

    def _check_nothing_is_hidden(self) -> None:
        """A game may have no moves, but not because all of them were taken for text."""
        if hidden := self._hidden_moves:
            self.line = hidden.line
            raise NotationError(
                f"the game has no moves, but the comment {hidden.word[:24]!r} reads as moves: "
                "take away the #, the ; or the braces"
            )
        first = min((tag.line for tag in self.tags.values()), default=0)
        for title in self._titles:
            if title.line > first:
                self.line = title.line
                raise not_a_word(title.word)

    def finished(self) -> Record | None:
        """The record, unless there was nothing but comments."""
        self._check_closed()
        if not self.has_actions:
            self._check_nothing_is_hidden()
            if not self.tags:
                return None
        moves = self._moves
        self._place_comment(len(moves.line.actions))
        if moves.variations:
            moves.graft([Place(moves.line, at) for at in range(len(moves.states))])
        header.finish(
            self._record, moves.states[-1], {n: tag.value for n, tag in self.tags.items()}
        )
        if self._size > _SURELY_SAVED or moves.variations:
            writing.text(self._record)  # Whatever loads can be saved.
        return self._record
