"""The one form in which records are written."""

import re
from contextlib import suppress

from tactrics._util.checks import instance
from tactrics.errors import NotationError, TactricsError
from tactrics.game._records import foreign, header
from tactrics.game._records import record as limits
from tactrics.game._records.header import (
    DERIVED_TAGS,
    FORMATS,
    KNOWN_TAGS,
    RULE_TAGS,
    Tags,
    spelling,
)
from tactrics.game._records.record import TAG_NAME, Record, tidy_comment
from tactrics.game._records.termination import ENDING, ending_text
from tactrics.game._setups import standard

_UNPRINTABLE = r"\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff"


def _escaped(text: str, special: str) -> str:
    def escape(found: re.Match[str]) -> str:
        return "\\" + (found[0] if found[0] in '\\"}' else f"u{ord(found[0]):04x}")

    return re.sub(rf"[\\{special}{_UNPRINTABLE}]", escape, text)


def _tags(record: Record) -> Tags:
    for name, value in record.tags.items():
        if not re.fullmatch(TAG_NAME, instance(name, str, "a tag's name")):
            raise NotationError(f"{name[:40]!r} cannot be a tag's name: use letters and digits")
        instance(value, str, f"the tag {name}")
    start = record.start
    tags = {"Format": FORMATS[-1], "Players": str(start.players), "Minority": start.minority}
    if start.variant != "crossing":
        tags["Variant"] = start.variant
    if start.house:
        tags["House"] = start.house
    if start != standard(start):
        tags["Position"] = str(start)
    if record.limits.standoff != "off":
        tags["Standoff"] = record.limits.standoff
    if record.limits.max_turns is not None:
        tags["TurnCap"] = str(record.limits.max_turns)
    ending = {}
    if record.outcome and not record.ends_at_the_board:
        ending[ENDING] = ending_text(record.outcome.reason, record.loser)
    for name in record.tags:
        if name in tags or name in ending or spelling(name) in DERIVED_TAGS:
            raise NotationError(f"the tag {name} follows from the game, and cannot be set")
    tags |= record.tags | ending | {"Result": header.result_of(record.outcome)}
    odd = [
        name
        for name, value in record.tags.items()
        if name in (*RULE_TAGS, ENDING)
        or spelling(name) != name
        or foreign.refusal(name, value, False, True)
    ]
    return _keeping(record, tags, odd) if odd else tags


def _keeping(record: Record, tags: Tags, odd: list[str]) -> Tags:
    """In the newest format that leaves these tags the game's own, as an older record had them."""
    for version in reversed(FORMATS):
        with suppress(TactricsError):
            read = header.begun(tags := tags | {"Format": version})
            read.actions = record.actions
            header.finish(read, read.states()[-1], tags)
            if read.tags.keys() >= set(odd) and read.outcome == record.outcome:
                return tags
    raise NotationError(f"the tag {odd[0]} would be read as a start, a rule or a result: rename it")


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
