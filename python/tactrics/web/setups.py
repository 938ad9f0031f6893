"""From what a client asks for to a game and its seats. Only people and levels are seated."""

from typing import Any, NamedTuple

from tactrics import _checks
from tactrics._native import Position
from tactrics._remote.protocol import Message, field
from tactrics._setups import preset
from tactrics._time_control import time_control
from tactrics.bots import LEVELS
from tactrics.errors import SettingError
from tactrics.game import Game
from tactrics.session import HUMAN, Seat, make_seats
from tactrics.session._refereed import checked_name
from tactrics.web import limits

_LISTS = ("seats", "names", "colours")
_RULES = ("minority", "variant")
_TEXTS = (*_RULES, "starts", "targets", "preset", "position", "standoff", "clock")


class Setup(NamedTuple):
    game: Game
    seats: list[Seat]
    clock: str | None


def seats_of(players: int, whos: list[str], names: list[str], colours: list[str]) -> list[Seat]:
    for who in whos:
        if who != HUMAN and who not in LEVELS:
            raise SettingError(f"a seat takes {HUMAN} or a level: {', '.join(LEVELS)}")
    return make_seats(players, whos, list(map(checked_name, names)), colours)


def _texts(asked: Message, name: str) -> list[str]:
    given = field(asked, name, list) if name in asked else []
    if not all(type(item) is str for item in given):
        raise SettingError(f"{name} must be a list of texts")
    return given


def _start(texts: dict[str, Any], players: int) -> Position:
    rules = {name: texts[name] for name in _RULES if name in texts}
    towers = {name: texts[name] for name in ("starts", "targets") if name in texts}
    if bool(towers) + ("preset" in texts) + ("position" in texts) > 1:
        raise SettingError("give one of a preset, a position, or starts and targets")
    if "position" in texts:
        return _checks.start(Position.parse(texts["position"]), **rules)
    if "preset" in texts:
        return preset(texts["preset"], **rules)
    return Position.start(**towers, **rules) if towers else Position.start(players, **rules)


def setup_of(asked: Message) -> Setup:
    asked = {name: value for name, value in asked.items() if value not in (None, "")}
    if unknown := asked.keys() - {*_LISTS, *_TEXTS, "max_turns"}:
        raise SettingError(f"a table has no setting {min(unknown)[:20]!r}")
    texts = {name: field(asked, name, str) for name in _TEXTS if name in asked}
    whos, names, colours = (_texts(asked, name) for name in _LISTS)
    start = _start(texts, len(whos) or 2)
    seats = seats_of(start.players, whos or [HUMAN] * start.players, names, colours)
    cap = field(asked, "max_turns", int) if "max_turns" in asked else limits.TURNS
    cap = _checks.whole(cap, "max_turns", 1, limits.TURNS)
    if clock := texts.get("clock"):
        time = time_control(clock, start.players)
        if max(time.seconds[0], time.increment) > limits.CLOCK_SECONDS:
            raise SettingError(f"a clock has at most {limits.CLOCK_SECONDS:,} seconds")
        if all(seat.is_bot for seat in seats):
            raise SettingError("only people are timed, and this table has none")
    return Setup(Game(start, standoff=texts.get("standoff", "off"), max_turns=cap), seats, clock)
