"""From what a client asks for to a game and its seats. It can name no file and no program."""

from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from tactrics._util.language import tr
from tactrics.bots import LEVELS, BotSpec
from tactrics.errors import SettingError, TactricsError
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
from tactrics.play.clocks import days_a_turn
from tactrics.play.protocol import decoded, encoded
from tactrics.play.refereed import checked_name
from tactrics.play.seats import HUMAN, Seat, is_servable, make_seats
from tactrics.play.sketch import checked_start
from tactrics.server import limits
from tactrics.server.hosted import HostedBots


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
    days: Annotated[int, Meta(ge=1, le=limits.DAYS_A_TURN)] | None = None
    shared: bool = False


class Seating(NamedTuple):
    game: Game
    seats: list[Seat]
    clock: str | None
    invites: bool = False
    """Whether all people but the first come by one invitation."""
    wants_even_start: bool = False
    """Whether `game` is only the set-up, of which an even start is still to be drawn."""
    is_shared: bool = False
    """Whether all people play at one device, with one token."""


def seats_of(players: int, whos: list[str], names: list[str], colours: list[str]) -> list[Seat]:
    for who in whos:
        if not is_servable(who):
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


def _clock(asked: Request, seats: list[Seat]) -> str | None:
    if (asked.clock or asked.days) and all(seat.is_bot for seat in seats):
        raise SettingError("only people are timed, and this table has none")
    if asked.days:
        if asked.clock:
            raise SettingError("give a clock or the days for a turn, not both")
        return days_a_turn(asked.days)
    if asked.clock:
        time = time_control(asked.clock, len(seats))
        if max(time.seconds[0], time.increment) > limits.CLOCK_SECONDS:
            raise SettingError(f"a clock has at most {limits.CLOCK_SECONDS:,} seconds")
    return asked.clock


def _check_hosted(seat: Seat, game: Game, bots: HostedBots) -> None:
    """The bot's own complaint could name the owner's files, so it is not passed on."""
    if seat.who not in bots:
        raise SettingError(tr("This server has no bot called {name}.", name=seat.hosted_name))
    try:
        if (spec := BotSpec(bots[seat.who])).is_built_in:
            spec.check(game.first_state, strict=False)
    except TactricsError:
        raise SettingError(tr("{name} cannot play this game.", name=seat.hosted_name)) from None


def seating_of(body: bytes, bots: HostedBots) -> Seating:
    """A form leaves a field empty, and that means its default."""
    filled = {k: v for k, v in decoded(body, dict[str, Any]).items() if v not in (None, "")}
    asked = decoded(encoded(filled), Request)
    stated = stated_rules(None, **{name: getattr(asked, name) for name in Rules().as_dict()})
    start = _start(asked, Rules(**stated))
    whos = asked.seats or [HUMAN] * start.players
    seats = seats_of(start.players, whos, asked.names, asked.colours)
    clock = _clock(asked, seats)
    if asked.shared and asked.invite:
        raise SettingError("people who share a device need no invitation")
    if asked.even_start and start.players < 2:
        raise SettingError(tr("An even start needs at least two players."))
    game = Game(start, rules=rules_from(start, stated))
    for seat in seats:
        if seat.hosted_name:
            _check_hosted(seat, game, bots)
    is_shared = asked.shared and whos.count(HUMAN) > 1
    return Seating(game, seats, clock, asked.invite, asked.even_start, is_shared)
