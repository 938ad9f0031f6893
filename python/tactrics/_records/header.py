"""What the tags of a record mean, in each version of the format."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from tactrics._checks import SEATS
from tactrics._native import GameState, Position
from tactrics._records.record import Record
from tactrics._records.termination import TERMINATION
from tactrics.errors import NotationError, TactricsError

DERIVED_TAGS = ("Format", "Players", "Minority", "Position", "Result")
"""Tags that the writer always works out from the game."""
RULE_TAGS = ("Standoff", "Variant", "TurnCap")
"""Tags that set a rule. Format 1 came before them, so there they can also be anybody's own."""
DRAW = "draw"

_NAMED_TAGS = (*SEATS, TERMINATION, "Colours")
_SPELLINGS = {name.lower(): name for name in (*DERIVED_TAGS, *RULE_TAGS, *_NAMED_TAGS)}
KNOWN_TAGS = frozenset([*_SPELLINGS.values(), "Seats", "Unconfirmed"])
_CHESS_RESULTS = {"1-0": "A", "0-1": "B", "1/2-1/2": DRAW, "½-½": DRAW, "0.5-0.5": DRAW}

Tags = dict[str, str]


class TagError(NotationError):
    """A fault in the tag `name`, so that the reader can say on which line it stands."""

    def __init__(self, name: str, cause: object) -> None:
        super().__init__(cause)
        self.name = name


def spelling(name: str) -> str:
    """A tag's name as the writer spells it, if the format knows it."""
    return _SPELLINGS.get(name.lower(), name)


def _key(tags: Tags, name: str) -> str | None:
    """Which of the tags is `name`: the one spelt just so, or else the first in another case."""
    return name if name in tags else next((key for key in tags if spelling(key) == name), None)


def _start(tags: Tags) -> Position:
    players = tags.get("Players", "2").strip()
    if players not in list("123456"):
        raise TagError("Players", f"Players is {players[:20]!r}, not a number from 1 to 6")
    name = "Minority"
    try:
        standard = Position.start(int(players), tags.get(name, "off"))
        if (name := "Position") not in tags:
            return standard
        start = Position.parse(tags[name])
    except NotationError as error:
        raise TagError(name, error) from None
    for stated, fact in (("Players", "players"), ("Minority", "minority")):
        ours, theirs = getattr(standard, fact), getattr(start, fact)
        if stated in tags and ours != theirs:
            raise TagError(name, f"{stated} is {ours}, but Position has {theirs}")
    return start


def _take_standoff(record: Record) -> None:
    if key := _key(record.tags, "Standoff"):
        try:
            record.standoff = GameState(record.start, record.tags[key], None).standoff
        except NotationError as error:
            raise TagError(key, error) from None
        del record.tags[key]


def _take_variant(record: Record, has_position: bool) -> None:
    if key := _key(record.tags, "Variant"):
        start, stated = record.start, record.tags[key]
        try:
            name = re.sub(r"(?i)^\s*crossing\W+(?=\w)", "", stated)
            standard = Position.start(start.players, start.minority, variant=name)
        except NotationError as error:
            raise TagError(key, f"Variant is {stated[:20]!r}: {error}") from None
        if has_position and standard.variant != start.variant:
            raise TagError(key, f"Variant is {standard.variant}, but Position has {start.variant}")
        record.start = start if has_position else standard
        del record.tags[key]


def _stated(record: Record, name: str) -> str:
    return record.tags.get(_key(record.tags, name) or "", "").strip().lower()


def _format_1(record: Record, has_position: bool) -> None:
    with suppress(TagError):
        _take_standoff(record)
    if _stated(record, "Variant") == "advanced" or record.start.variant == "advanced":
        with suppress(TagError):
            _take_variant(record, has_position)


def _format_2(record: Record, has_position: bool) -> None:
    _take_standoff(record)
    _take_variant(record, has_position)


def _unversioned(record: Record, has_position: bool) -> None:
    """As format 1, but a person who mistypes a rule is told."""
    if re.match(r"\W*(draw|near)", _stated(record, "Standoff")):
        _take_standoff(record)
    if re.match(r"\W*(crossing\W+)?adv", _stated(record, "Variant")):
        _take_variant(record, has_position)
    _format_1(record, has_position)


_READERS: dict[str, Callable[[Record, bool], None]] = {"1": _format_1, "2": _format_2}


def begun(tags: Tags) -> Record:
    """A game with no actions yet, from the tags before its moves."""
    version = tags["Format"].strip() if "Format" in tags else None
    if version is not None and version not in _READERS:
        known = " and ".join(_READERS)
        raise TagError("Format", f"Format is {version[:20]!r}, but this release reads {known}")
    record = Record(_start(tags), tags={k: v for k, v in tags.items() if k not in DERIVED_TAGS})
    (_unversioned if version is None else _READERS[version])(record, "Position" in tags)
    return record


def finish(record: Record, end: GameState, result: str) -> None:
    """Completes a record whose actions lead to `end`, and checks the `result` that it states."""
    renamed = {_key(record.tags, name): name for name in _NAMED_TAGS}
    record.tags = {renamed.get(key, key): value for key, value in record.tags.items()}
    if key := _key(record.tags, "TurnCap"):
        # A cap that is no number, or that the moves run past, is somebody's own tag.
        with suppress(TactricsError, ValueError):
            end = replace(record, max_turns=int(record.tags[key])).states()[-1]
            record.max_turns = int(record.tags.pop(key))
    _take_result(record, end, result.strip())


def result_of(record: Record) -> str:
    return DRAW if record.drawn else "*" if record.winner is None else SEATS[record.winner]


def plain_result(stated: str, players: int) -> str:
    """A seat's letter, `draw` or `*`."""
    seats = list(SEATS[:players])
    if chess := _CHESS_RESULTS.get(re.sub(r"\s*[-:\u2010-\u2015\u2212]\s*", "-", stated)):
        if players != 2 and chess != DRAW:
            raise TagError("Result", f"{stated} is a chess-style result: name the winning seat")
        return chess
    if (plain := DRAW if stated.lower() == DRAW else stated.upper()) not in [*seats, DRAW, "*"]:
        raise TagError(
            "Result", f"Result is {stated[:20]!r}, not {', '.join(seats)} or draw; * is none"
        )
    return plain


def _take_result(record: Record, end: GameState, stated: str) -> None:
    if outcome := end.outcome:
        record.winner, record.drawn = outcome.winner, outcome.is_draw
    if not stated or (plain := plain_result(stated, record.start.players)) == result_of(record):
        return
    said = (
        f"Result is {plain}"
        if plain.lower() == stated.lower()
        else f"the chess-style result {stated} says {plain}"
    )
    if outcome and outcome.winner is not None:
        raise TagError("Result", f"{said}, but the moves win the game for {result_of(record)}")
    if outcome:
        raise TagError("Result", f"{said}, but after the moves {outcome}")
    # Under the rulebook a draw can only have been agreed.
    if TERMINATION not in record.tags and (plain != DRAW or record.standoff != "off"):
        how = "agreement" if plain == DRAW else "resignation"
        raise TagError(
            "Result",
            f"{said}, but the moves leave the game unfinished; "
            f'if it ended by {how}, add [{TERMINATION} "{how}"]',
        )
    record.winner, record.drawn = (None, True) if plain == DRAW else (SEATS.index(plain), False)
