"""The one form in which records are written."""

import re
from contextlib import suppress

from tactrics._checks import instance
from tactrics._records import header
from tactrics._records import record as limits
from tactrics._records.header import DERIVED_TAGS, KNOWN_TAGS, RULE_TAGS, Tags, spelling
from tactrics._records.record import TAG_NAME, Record, tidy_comment
from tactrics._setups import standard
from tactrics.errors import NotationError, TactricsError

_UNPRINTABLE = r"\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff"


def _escaped(text: str, special: str) -> str:
    def escape(found: re.Match[str]) -> str:
        return "\\" + (found[0] if found[0] in '\\"}' else f"u{ord(found[0]):04x}")

    return re.sub(rf"[\\{special}{_UNPRINTABLE}]", escape, text)


def _format(record: Record) -> str:
    """The oldest version that holds the game, so that older releases read all that they can."""
    # Only format 1 lets a game have a tag of its own under one of these names.
    has_own = any(spelling(name) in ("Standoff", "Variant") for name in record.tags)
    is_new = record.standoff != "off" or record.drawn or record.start.variant != "crossing"
    return "2" if is_new and not has_own else "1"


def _tags(record: Record) -> Tags:
    for name, value in record.tags.items():
        if not re.fullmatch(TAG_NAME, instance(name, str, "a tag's name")):
            raise NotationError(f"{name[:40]!r} cannot be a tag's name: use letters and digits")
        instance(value, str, f"the tag {name}")
    start = record.start
    tags = {"Format": _format(record), "Players": str(start.players), "Minority": start.minority}
    if start.variant != "crossing":
        tags["Variant"] = start.variant
    if start != standard(start):
        tags["Position"] = str(start)
    if record.standoff != "off":
        tags["Standoff"] = record.standoff
    if record.max_turns is not None:
        tags["TurnCap"] = str(record.max_turns)
    for name in record.tags:
        if name in tags or spelling(name) in DERIVED_TAGS:
            raise NotationError(f"the tag {name} follows from the game, and cannot be set")
    tags |= record.tags
    if odd := [name for name in record.tags if name in RULE_TAGS or spelling(name) != name]:
        _check_names(record, tags, odd)
    return tags | {"Result": header.result_of(record)}


def _check_names(record: Record, tags: Tags, odd: list[str]) -> None:
    """Refuses a tag that a reader would take for one of the format's."""
    read = Record(record.start)
    with suppress(TactricsError):
        read = header.begun(tags)
        read.actions = record.actions
        header.finish(read, read.states()[-1], "")
    for name in odd:
        if name not in read.tags:
            raise NotationError(
                f"the tag {name} would be read as the format's own {spelling(name)}: rename it"
            )


def _moves(record: Record) -> list[str]:
    def comment(place: int) -> list[str]:
        text = tidy_comment(instance(record.comments.get(place, ""), str, "a comment"))
        return ["{" + _escaped(text, "}") + "}"] if text else []

    rows, position, turn = [comment(0)], record.start, 0
    for place, action in enumerate(record.actions, 1):
        if position.turn != turn:
            turn = position.turn
            rows.append([f"{turn}."])
        rows[-1].append(str(action))
        if place in record.comments:
            rows[-1] += comment(place)
        position = position.play(action)
    return [" ".join(row) for row in rows if row]


def text(record: Record) -> str:
    """The record, ending in a newline. What could not be read back is refused."""
    tags = ['[{} "{}"]'.format(name, _escaped(v, '"\n')) for name, v in _tags(record).items()]
    written = "\n".join([*tags, "", *_moves(record)]).rstrip("\n") + "\n"
    notes = record.comments.values()
    size = sum(len(note) + limits.LINE_WEIGHT * (1 + note.count("\n")) for note in notes)
    if (
        len(record.tags.keys() - KNOWN_TAGS) > limits.MAX_TAGS
        or size + sum(map(len, record.tags.values())) > limits.MAX_TEXT - limits.MAX_LINE
        or max(map(len, written.split("\n"))) >= limits.MAX_LINE
    ):
        raise NotationError("the game's tags and comments pass the limits of a record")
    return written
