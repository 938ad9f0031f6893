"""What the tags of a record mean, in each version of the format."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from tactrics._native import MAX_TURNS, GameState, Outcome, Position, Rules
from tactrics.errors import NotationError, SettingError, TactricsError
from tactrics.game._names import SEATS
from tactrics.game._reason import Reason
from tactrics.game._records import foreign
from tactrics.game._records.record import Record
from tactrics.game._records.termination import ENDING, TERMINATION, formula_in, stated_ending

FORMATS = ("1", "2", "3")
DERIVED_TAGS = ("Format", "Players", "Minority", "Position", "Result")
"""Tags that the writer always works out from the game."""
RULE_TAGS = ("Standoff", "Variant", "House", "TurnCap")
"""Tags that set a rule. In a format older than such a tag, it can also be anybody's own."""
DRAW = "draw"

_NAMED_TAGS = (*SEATS, TERMINATION, "Colours")
_SPELLINGS = {name.lower(): name for name in (*DERIVED_TAGS, *RULE_TAGS, ENDING, *_NAMED_TAGS)}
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
            record.limits = record.limits.replace(standoff=record.tags[key])
        except NotationError as error:
            raise TagError(key, error) from None
        del record.tags[key]


def _take_variant(record: Record, has_position: bool) -> None:
    if key := _key(record.tags, "Variant"):
        start, stated = record.start, record.tags[key]
        try:
            name = re.sub(r"(?i)^\s*crossing\W+(?=\w)", "", stated)
            name = "crossing" if name.strip().lower() == "standard" else name
            standard = Rules().on(start).replace(variant=name).start(start.players)
        except NotationError as error:
            raise TagError(key, f"Variant is {stated[:20]!r}: {error}") from None
        if has_position and standard.variant != start.variant:
            raise TagError(key, f"Variant is {standard.variant}, but Position has {start.variant}")
        record.start = start if has_position else standard
        del record.tags[key]


def _take_house(record: Record, has_position: bool, version: int) -> None:
    if key := _key(record.tags, "House"):
        start = record.start
        try:
            rules = Rules().on(start).replace(house=record.tags[key])
        except NotationError as error:
            raise TagError(key, error) from None
        if has_position and rules.house != start.house:
            theirs = start.house or "no house rules"
            raise TagError(key, f"House is {rules.house!r}, but Position has {theirs}")
        if rules.house or version >= 3:
            record.start = start if has_position else rules.start(start.players)
            del record.tags[key]


def _take_cap(record: Record) -> None:
    if key := _key(record.tags, "TurnCap"):
        try:
            record.limits = record.limits.replace(max_turns=int(record.tags[key]))
        except ValueError:
            stated = record.tags[key][:20]
            raise TagError(key, f"TurnCap is {stated!r}, not from 1 to {MAX_TURNS:,}") from None
        del record.tags[key]


def format_of(tags: Tags) -> int:
    """A record that states none was typed by hand, and is read as the newest."""
    if (version := tags.get("Format", FORMATS[-1]).strip()) not in FORMATS:
        known = f"{FORMATS[0]} to {FORMATS[-1]}"
        raise TagError("Format", f"Format is {version[:20]!r}, but this release reads {known}")
    return int(version)


@contextmanager
def _tag_since(first_version: int, version: int) -> Iterator[None]:
    """Reads a tag that has had a meaning since `first_version` of the format. In an older record,
    a value that makes no sense is the user's own text, and no error."""
    try:
        yield
    except TagError:
        if version >= first_version:
            raise


def begun(tags: Tags) -> Record:
    """A game with no actions yet, from the tags before its moves."""
    version, has_position = format_of(tags), "Position" in tags
    record = Record(_start(tags), tags={k: v for k, v in tags.items() if k not in DERIVED_TAGS})
    variant = record.tags.get(_key(record.tags, "Variant") or "", "").strip().lower()
    with _tag_since(2, version):
        _take_standoff(record)
    with _tag_since(2, version):
        if version >= 2 or "advanced" in (variant, record.start.variant):
            _take_variant(record, has_position)
    with _tag_since(3, version):
        _take_house(record, has_position, version)
    if version >= 3:
        _take_cap(record)
    try:
        record.limits.begin(record.start)
    except SettingError as error:
        raise TagError(_key(tags, "House") or "Position", error) from None
    return record


def finish(record: Record, end: GameState, tags: Tags) -> None:
    """Completes a record whose actions lead to `end`, and checks the result that `tags` state."""
    renamed, version = {_key(record.tags, name): name for name in _NAMED_TAGS}, format_of(tags)
    record.tags = {renamed.get(key, key): value for key, value in record.tags.items()}
    for name, value in record.tags.items():
        if cause := foreign.refusal(name, value, "Position" in tags, version >= 3):
            raise TagError(name, cause)
    if key := _key(record.tags, "TurnCap"):
        # In an older format, a cap that is no number or that the moves run past is somebody's own.
        with suppress(TactricsError, ValueError):
            capped = record.limits.replace(max_turns=int(record.tags[key]))
            end, record.limits = replace(record, limits=capped).states()[-1], capped
            del record.tags[key]
    _take_outcome(record, end, tags.get("Result", "").strip(), version)


def result_of(outcome: Outcome | None) -> str:
    if outcome is None or outcome.is_unfinished:
        return "*"
    return DRAW if outcome.winner is None else SEATS[outcome.winner]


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


def _take_outcome(record: Record, end: GameState, stated: str, version: int) -> None:
    players, outcome = record.start.players, end.outcome
    plain = plain_result(stated, players) if stated else result_of(outcome)
    said = f"Result is {plain}"
    if stated and plain.lower() != stated.lower():
        said = f"the chess-style result {stated} says {plain}"
    if outcome:
        if plain != result_of(outcome):
            how = f"after the moves {outcome}"
            how = (
                how
                if outcome.winner is None
                else f"the moves win the game for {result_of(outcome)}"
            )
            raise TagError("Result", f"{said}, but {how}")
        record.outcome = outcome
        return
    winner, ending = SEATS.index(plain) if plain in SEATS else None, _take_ending(record, version)
    # Under the rulebook a draw can only have been agreed.
    if ending is None and TERMINATION not in record.tags and (plain != DRAW or end.clock):
        if plain == "*":
            return
        how = "agreement" if plain == DRAW else "resignation"
        raise TagError(
            "Result",
            f"{said}, but the moves leave the game unfinished; "
            f'if it ended by {how}, add [{TERMINATION} "{how}"]',
        )
    reason, loser = ending or formula_in(record.tags, players)
    fits = (reason == Reason.AGREEMENT) == (plain == DRAW)
    if not fits or (winner is not None and (winner == loser or reason == Reason.CAP)):
        if ending:
            raise TagError("Result", f"{said}, which does not go with the {ENDING}")
        reason, loser = Reason.AGREEMENT if plain == DRAW else Reason.ABANDONED, None
    record.outcome, record.loser, record.ends_at_the_board = Outcome(winner, reason), loser, False


def _take_ending(record: Record, version: int) -> tuple[Reason, int | None] | None:
    if key := _key(record.tags, ENDING):
        try:
            ending = stated_ending(record.tags[key], record.start.players)
        except NotationError as error:
            if version < 3:
                return None
            raise TagError(key, error) from None
        del record.tags[key]
        return ending
    return None
