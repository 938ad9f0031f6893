"""From tokens to checked games."""

from collections.abc import Iterator
from typing import TextIO

from tactrics._checks import SEATS
from tactrics._native import Action, Position
from tactrics._records import record as limits
from tactrics._records.decoding import lines
from tactrics._records.record import DERIVED_TAGS, FORMAT, TERMINATION, Record
from tactrics._records.tokens import Token, Tokens
from tactrics.errors import IllegalActionError, NotationError, SettingError

_SPELLINGS = {name.lower(): name for name in (*DERIVED_TAGS, *SEATS, TERMINATION, "Colours")}


class _Draft:
    """One game, as far as it has been read."""

    def __init__(self) -> None:
        self.record = Record(Position.start())
        self.position = self.record.start
        self.tags: dict[str, str] = {}
        self.text = 0
        self.begun = self.in_moves = self.stopped = self.after_blank = False
        self.comment: list[str] = []
        self.result_line = 0

    def is_ended_by(self, token: Token) -> bool:
        kind, word, _ = token
        if kind == "tag":
            name = _SPELLINGS.get(word.lower(), word)
            return self.in_moves or (name in self.tags and (self.after_blank or name == "Format"))
        restarts = kind == "number" and int(word) == 1 and bool(self.record.actions)
        return restarts or (self.stopped and kind in ("number", "action"))

    def take(self, token: Token, line: int) -> None:
        kind, word, value = token
        if kind == "action":
            self._play(Action(word))
        elif kind == "number":
            self._number(int(word))
        elif kind == "tag":
            self._tag(_SPELLINGS.get(word.lower(), word), value, line)
        elif kind == "comment":
            self._count(word)
            self.comment.append(word)
        self.stopped |= kind == "stop"
        self.in_moves |= kind in ("action", "number", "stop")
        self.begun |= kind != "blank"
        self.after_blank |= kind == "blank"

    def _count(self, text: str) -> None:
        self.text += len(text) + 1
        if self.text > limits.MAX_TEXT:
            raise NotationError(
                f"tags and comments pass the limit of {limits.MAX_TEXT:,} characters"
            )

    def _tag(self, name: str, value: str, line: int) -> None:
        if name in self.tags:
            raise NotationError(f"the tag {name} is given twice")
        if len(self.tags) == limits.MAX_TAGS + len(DERIVED_TAGS):
            raise NotationError(f"more tags than the limit of {limits.MAX_TAGS:,}")
        self._count(value)
        self.tags[name] = value
        if name == "Format" and value.strip() != str(FORMAT):
            raise NotationError(f"Format is {value[:20]!r}, but this release reads format {FORMAT}")
        if name == "Result":
            self.result_line = line
        if name in ("Players", "Minority", "Position"):
            self.record.start = self.position = self._start()

    def _start(self) -> Position:
        players = self.tags.get("Players", "2").strip()
        if players not in list("123456"):
            raise NotationError(f"Players is {players[:20]!r}, not a number from 1 to 6")
        standard = Position.start(int(players), self.tags.get("Minority", "off"))
        if "Position" not in self.tags:
            return standard
        start = Position.parse(self.tags["Position"])
        if "Players" in self.tags and start.players != standard.players:
            raise NotationError(f"Players is {players}, but Position has {start.players}")
        if "Minority" in self.tags and start.minority != standard.minority:
            raise NotationError(
                f"Minority is {standard.minority}, but Position has {start.minority}"
            )
        return start

    def _number(self, number: int) -> None:
        now = self.position
        if number == now.turn + 1:
            self._play(Action("end"))
        elif number != now.turn:
            raise NotationError(f"turn number {number}, but the game is in turn {now.turn}")
        elif now.actions_used > 0 and self.record.actions:
            raise NotationError(
                f"turn {number} has already begun: the turn before has too many actions"
            )

    def _play(self, action: Action) -> None:
        if len(self.record.actions) == limits.MAX_ACTIONS:
            raise NotationError(f"more actions than the limit of {limits.MAX_ACTIONS:,}")
        self.position = self.position.play(action)
        self._place_comment()
        self.record.actions.append(action)

    def _place_comment(self) -> None:
        if self.comment:
            if text := " ".join(filter(None, self.comment)):
                self.record.comments[len(self.record.actions)] = text
            self.comment.clear()

    def finished(self) -> Record:
        self._place_comment()
        self.record.tags = {name: v for name, v in self.tags.items() if name not in DERIVED_TAGS}
        self.record.winner = self._winner()
        return self.record

    def _winner(self) -> int | None:
        actual, seats = self.position.winner, list(SEATS[: self.position.players])
        stated = self.tags.get("Result", "").strip().upper()
        if not stated:
            return actual
        if stated not in [*seats, "*"]:
            raise NotationError(f"Result is {stated[:20]!r}, not {', '.join(seats)} or *")
        winner = None if stated == "*" else seats.index(stated)
        if actual is not None and winner != actual:
            raise NotationError(
                f"Result is {stated}, but the moves win the game for {seats[actual]}"
            )
        if actual is None and winner is not None and TERMINATION not in self.tags:
            raise NotationError(
                f"Result is {stated}, but the moves leave the game unfinished; "
                f'after a resignation, add [{TERMINATION} "resignation"]'
            )
        return winner


def records(text: TextIO) -> Iterator[Record]:
    """Each game in `text`. An error names the game, the line and the cause."""
    tokens, draft, number = Tokens(lines(text)), _Draft(), 1

    def finished() -> Record:
        line, tokens.line = tokens.line, draft.result_line
        record = draft.finished()
        tokens.line = line
        return record

    try:
        for token in tokens:
            if draft.is_ended_by(token):
                yield finished()
                draft, number = _Draft(), number + 1
            draft.take(token, tokens.line)
        if draft.begun:
            yield finished()
    except (NotationError, SettingError) as error:
        raise NotationError(f"game {number}, line {tokens.line}: {error}") from None
    except IllegalActionError as error:
        raise IllegalRecordError(f"game {number}, line {tokens.line}: {error}") from None


class IllegalRecordError(IllegalActionError, NotationError):
    """An illegal action in a record is both: callers may catch either."""
