"""From one game's tokens to its checked record."""

import re
from functools import cached_property

from tactrics._native import Action, GameState
from tactrics.errors import IllegalActionError, NotationError
from tactrics.game._names import SEATS
from tactrics.game._records import header, writing
from tactrics.game._records import record as limits
from tactrics.game._records.header import DERIVED_TAGS, KNOWN_TAGS, RULE_TAGS, TagError, spelling
from tactrics.game._records.record import Record
from tactrics.game._records.tokens import MOVES, Token, not_a_word, reads_as_moves

_END = Action("end")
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
        self._label: Token | None = None
        """The last seat named, as in `A:`."""
        self._labelled_turn = self._numbered_turn = 0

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
    def _state(self) -> GameState:
        return self._record.states()[0]

    def line_of(self, error: Exception) -> int:
        tag = self.tags.get(error.name) if isinstance(error, TagError) else None
        return tag.line if tag else self.line

    def take(self, token: Token) -> None:
        kind, self.line = token.kind, token.line
        if kind == "action":
            self._action(Action(token.word))
        elif kind == "number":
            self._number(int(token.word))
        elif kind == "seat":
            self._seat(token)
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
            self._titles += [token] * (kind == "title")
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

    def _number(self, number: int) -> None:
        now = self._state.position
        if number == now.turn + 1:
            self._play(_END)
        elif number != now.turn:
            raise NotationError(f"turn number {number}, but the game is in turn {now.turn}")
        elif number == self._numbered_turn:
            raise NotationError(f"turn number {number} is given twice")
        elif now.actions_used > 0 and self._record.actions:
            raise NotationError(
                f"turn {number} has already begun: the turn before has too many actions"
            )
        self._numbered_turn, self._label = number, None

    def _seat(self, token: Token) -> None:
        now, seat = self._state.position, SEATS.index(token.word)
        has_acted = now.actions_used > 0 and bool(self._record.actions)
        if seat >= now.players:
            raise NotationError(f"a game of {now.players} players has no seat {token.word}")
        if seat == (now.mover + 1) % now.players and (
            has_acted or (seat != now.mover and now.is_legal(_END))
        ):
            self._play(_END)
        elif seat != now.mover:
            raise NotationError(f"{token.word} is named, but it is {SEATS[now.mover]}'s turn")
        elif has_acted and self._label and self._labelled_turn != now.turn:
            raise NotationError(
                f"{token.word}'s turn has already begun: the turn before has too many actions"
            )
        self._label, self._labelled_turn = token, self._state.position.turn

    def _action(self, action: Action) -> None:
        label = self._label
        if label and label.line == self.line and self._labelled_turn != self._state.position.turn:
            raise NotationError(f"{action} is one action too many for {label.word}'s turn")
        self._play(action)

    def _play(self, action: Action) -> None:
        if len(self._record.actions) == limits.MAX_ACTIONS:
            raise NotationError(f"more actions than the limit of {limits.MAX_ACTIONS:,}")
        if action.places and self._record.start.variant == "crossing":
            raise IllegalActionError(
                f'{action} is illegal: only Crossing Advanced has riders; add [Variant "advanced"]'
            )
        self._state = self._state.play(action)
        self._place_comment()
        self._record.actions.append(action)

    def _place_comment(self) -> None:
        if self._comment:
            if text := " ".join(filter(None, self._comment)):
                self._record.comments[len(self._record.actions)] = text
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
        if not self.has_actions:
            self._check_nothing_is_hidden()
            if not self.tags:
                return None
        self._place_comment()
        header.finish(self._record, self._state, {n: tag.value for n, tag in self.tags.items()})
        if self._size > _SURELY_SAVED:
            writing.text(self._record)  # Whatever loads can be saved.
        return self._record
