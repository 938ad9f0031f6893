"""The one form in which records are written."""

import re

from tactrics._checks import SEATS, instance
from tactrics._native import Position
from tactrics._records import record as limits
from tactrics._records.record import DERIVED_TAGS, FORMAT, TAG_NAME, Record, tidy_comment
from tactrics.errors import NotationError

_UNPRINTABLE = r"\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff"


def _escaped(text: str, special: str) -> str:
    def escape(found: re.Match[str]) -> str:
        return "\\" + (found[0] if found[0] in '\\"}' else f"u{ord(found[0]):04x}")

    return re.sub(rf"[\\{special}{_UNPRINTABLE}]", escape, text)


def _header(record: Record) -> list[str]:
    start = record.start
    tags = {"Format": str(FORMAT), "Players": str(start.players), "Minority": start.minority}
    if start != Position.start(start.players, start.minority):
        tags["Position"] = str(start)
    for name, value in record.tags.items():
        if not re.fullmatch(TAG_NAME, instance(name, str, "a tag's name")):
            raise NotationError(f"{name[:40]!r} cannot be a tag's name: use letters and digits")
        if name.capitalize() in DERIVED_TAGS:
            raise NotationError(f"the tag {name} follows from the game, and cannot be set")
        tags[name] = instance(value, str, f"the tag {name}")
    tags["Result"] = "*" if record.winner is None else SEATS[record.winner]
    return ['[{} "{}"]'.format(name, _escaped(value, '"\n')) for name, value in tags.items()]


def _moves(record: Record) -> list[str]:
    def comment(place: int) -> list[str]:
        text = tidy_comment(instance(record.comments.get(place, ""), str, "a comment"))
        return ["{" + _escaped(text, "}") + "}"] if text else []

    rows, position, turn = [comment(0)], record.start, 0
    for place, action in enumerate(record.actions, 1):
        if position.turn != turn:
            turn = position.turn
            rows.append([f"{turn}."])
        rows[-1] += [str(action), *comment(place)]
        position = position.play(action)
    return [" ".join(row) for row in rows if row]


def text(record: Record) -> str:
    """The record, ending in a newline. What could not be read back is refused."""
    written = "\n".join([*_header(record), "", *_moves(record)]).rstrip("\n") + "\n"
    notes = sum(len(note) + 50 * (1 + note.count("\n")) for note in record.comments.values())
    if (
        len(record.tags) > limits.MAX_TAGS
        or notes + sum(map(len, record.tags.values())) > limits.MAX_TEXT - limits.MAX_LINE
        or max(map(len, written.split("\n"))) >= limits.MAX_LINE
    ):
        raise NotationError("the game's tags and comments pass the limits of a record")
    return written
