"""The one form in which records are written."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from tactrics._native import Position
from tactrics._util.checks import instance
from tactrics.errors import NotationError, TactricsError
from tactrics.game._annotations import nags_text
from tactrics.game._lines import Line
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


def _comment(line: Line, at: int) -> list[str]:
    text = tidy_comment(instance(line.comments.get(at, ""), str, "a comment"))
    return ["{" + _escaped(text, "}") + "}"] if text else []


def _turns(line: Line, position: Position, begun: list[str]) -> list[str]:
    """Each turn of `line`, and after it its variations. `begun` are the turn's actions so far."""
    rows, row, played, variations = list[str](), [f"{position.turn}.", *begun], begun, list[str]()
    for at, action in enumerate([*line.actions, None]):
        for branch in line.branches.get(at, ()):
            words = [*_comment(branch, 0), *_turns(branch, position, played)]
            variations.append(f"({' '.join(words)})")
        turn = position.turn
        if action is not None:
            row.append(f"{action}{nags_text(line.nags[at + 1]) if at + 1 in line.nags else ''}")
            row += _comment(line, at + 1) if at + 1 in line.comments else ()
            position, played = position.play(action), [*played, str(action)]
        if action is None or position.turn != turn:
            if len(row) > 1:
                rows.append(" ".join(row))
            rows += variations
            row, played, variations = [f"{position.turn}."], [], []
    return rows


def _moves(record: Record) -> list[str]:
    turns = _turns(record.line, record.start, [])
    indented = [f"  {row}" if row.startswith("(") else row for row in turns]
    return [*_comment(record.line, 0), *indented]


def _lines(line: Line) -> Iterator[Line]:
    yield line
    for branch in chain.from_iterable(line.branches.values()):
        yield from _lines(branch)


def text(record: Record) -> str:
    """The record, ending in a newline. What could not be read back is refused."""
    tags = ['[{} "{}"]'.format(name, _escaped(v, '"\n')) for name, v in _tags(record).items()]
    written = "\n".join([*tags, "", *_moves(record)]).rstrip("\n") + "\n"
    lines = list(_lines(record.line))
    notes = [note for line in lines for note in line.comments.values()]
    # A variation says the beginning of its turn again, which is three actions at most.
    if sum(len(line.actions) + 3 for line in lines) - 3 > limits.MAX_ACTIONS:
        raise NotationError(f"the game's lines pass the limit of {limits.MAX_ACTIONS:,} actions")
    size = sum(len(note) + limits.LINE_WEIGHT * (1 + note.count("\n")) for note in notes)
    if (
        len(record.tags.keys() - KNOWN_TAGS) > limits.MAX_TAGS
        or size + sum(map(len, record.tags.values())) > limits.MAX_TEXT - limits.MAX_LINE
        or max(map(len, written.split("\n"))) >= limits.MAX_LINE
    ):
        raise NotationError("the game's tags and comments pass the limits of a record")
    return written
