"""From what a client asks for to a game and its seats. Only people and levels are seated."""

from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from tactrics._util.language import tr
from tactrics.bots import LEVELS
from tactrics.errors import SettingError
from tactrics.game import (
    Game,
    Position,
    Rules,
    preset,
    rules_from,
    start_towers,
    stated_rules,
    time_control,
)
from tactrics.play.protocol import decoded, encoded
from tactrics.play.refereed import checked_name
from tactrics.play.seats import HUMAN, Seat, make_seats
from tactrics.play.sketch import checked_start
from tactrics.server import limits


class Request(Struct, forbid_unknown_fields=True):
    """The settings of a new table."""

    seats: list[str] = msgspec.field(default_factory=list)
    names: list[str] = msgspec.field(default_factory=list)
    colours: list[str] = msgspec.field(default_factory=list)
    starts: str | None = None
    targets: str | None = None
    preset: str | None = None
    position: str | None = None
    variant: str | None = None
    minority: str | None = None
    house: str | None = None
    standoff: str | None = None
    max_turns: Annotated[int, Meta(ge=1, le=limits.TURNS)] = limits.TURNS
    clock: str | None = None
    invite: bool = False
    even_start: bool = False


class Seating(NamedTuple):
    game: Game
    seats: list[Seat]
    clock: str | None
    invites: bool = False
    """Whether all people but the first come by one invitation."""
    wants_even_start: bool = False
    """Whether `game` is only the set-up, of which an even start is still to be drawn."""


def seats_of(players: int, whos: list[str], names: list[str], colours: list[str]) -> list[Seat]:
    for who in whos:
        if who != HUMAN and who not in LEVELS:
            raise SettingError(f"a seat takes {HUMAN} or a level: {', '.join(LEVELS)}")
    return make_seats(players, whos, list(map(checked_name, names)), colours)


def _start(asked: Request, rules: Rules) -> Position:
    if sum(map(bool, [asked.starts or asked.targets, asked.preset, asked.position])) > 1:
        raise SettingError("give one of a preset, a position, or starts and targets")
    if asked.position:
        return checked_start(asked.position)
    if asked.preset:
        return rules.start(starts=start_towers(preset(asked.preset)))
    players = None if asked.starts or asked.targets else len(asked.seats) or 2
    return rules.start(players, starts=asked.starts, targets=asked.targets)


def seating_of(body: bytes) -> Seating:
    """A form leaves a field empty, and that means its default."""
    filled = {k: v for k, v in decoded(body, dict[str, Any]).items() if v not in (None, "")}
    asked = decoded(encoded(filled), Request)
    stated = stated_rules(None, **{name: getattr(asked, name) for name in Rules().as_dict()})
    start = _start(asked, Rules(**stated))
    whos = asked.seats or [HUMAN] * start.players
    seats = seats_of(start.players, whos, asked.names, asked.colours)
    if clock := asked.clock:
        time = time_control(clock, start.players)
        if max(time.seconds[0], time.increment) > limits.CLOCK_SECONDS:
            raise SettingError(f"a clock has at most {limits.CLOCK_SECONDS:,} seconds")
        if all(seat.is_bot for seat in seats):
            raise SettingError("only people are timed, and this table has none")
    if asked.even_start and start.players < 2:
        raise SettingError(tr("An even start needs at least two players."))
    game = Game(start, rules=rules_from(start, stated))
    return Seating(game, seats, clock, asked.invite, asked.even_start)
