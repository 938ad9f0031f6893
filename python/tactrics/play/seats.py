"""Who sits at the board, and how a record remembers that."""

import csv
import io
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from tactrics._util import checks
from tactrics._util.language import marked, tr
from tactrics._util.text import printable
from tactrics.bots import LEVELS, Bot, BotSpec, make_bot
from tactrics.errors import NotationError, SettingError
from tactrics.game import SEATS, Game
from tactrics.play import cast

HUMAN = "human"
USUAL_LEVEL = "level3"
HOSTED = "bot:"
"""It begins the name of a bot that a server's owner has seated, and that only that server has."""
COLOURS = (
    marked("red"),
    marked("black"),
    marked("yellow"),
    marked("green"),
    marked("orange"),
    marked("grey"),
)
LONGEST_LABEL = 14


@dataclass(frozen=True)
class Seat:
    """Who plays a seat, under which name and in which colour."""

    who: str
    """`HUMAN`, or a bot's name."""
    name: str
    colour: str
    is_from_file: bool = field(default=False, compare=False)
    """Whether only a record names this bot. Opening a file never runs code."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "who", _who(self.who))

    @property
    def is_bot(self) -> bool:
        return self.who != HUMAN

    @property
    def hosted_name(self) -> str | None:
        return self.who.removeprefix(HOSTED) if self.who.startswith(HOSTED) else None

    @cached_property
    def bot(self) -> Bot | None:
        """Made once, so that a user's bot can remember the game."""
        if self.hosted_name:
            raise SettingError(f"{self.short_name} plays only on its own server")
        if self.is_bot and self.is_from_file and not BotSpec(self.who).is_built_in:
            raise SettingError(f"{self.who} is code, which opening a record never runs")
        return make_bot(self.who) if self.is_bot else None

    @property
    def label(self) -> str:
        """The name to show. A seat without one of its own goes by its opponent's, or its colour."""
        if self.name == self.who and self.who in cast.CAST:
            return cast.name_of(self.who)
        return tr(self.colour).title() if self.name == self.colour.title() else self.short_name

    @property
    def short_name(self) -> str:
        if len(self.name) > LONGEST_LABEL:
            return printable(self.name[: LONGEST_LABEL - 1]) + "…"
        return printable(self.name)


def is_servable(who: str) -> bool:
    """Whether a table can have it. No such name stands for a file or a program."""
    return who == HUMAN or who in LEVELS or who.startswith(HOSTED)


def _who(given: str) -> str:
    """In canonical form, and with a network's whole path, so that it holds in any folder."""
    if checks.instance(given, str, "a seat").strip().lower() == HUMAN:
        return HUMAN
    if given.startswith(HOSTED) and given != HOSTED:
        return given
    try:
        spec = BotSpec(given)
    except NotationError:
        if level := cast.level_named(given):
            return level
        raise
    if path := spec.option("net"):
        with suppress(NotationError):  # A folder with a comma in its name cannot be written.
            spec = spec.with_option("net", os.path.abspath(os.path.expanduser(path)))
    return str(spec)


def called(seats: Sequence[Seat], seat: int) -> str:
    label, colour = seats[seat].label, tr(seats[seat].colour)
    if label.lower() == colour:
        return f"{label} ({SEATS[seat]})"
    return f"{label} ({SEATS[seat]}, {colour})"


def usual_whos(players: int) -> list[str]:
    return [HUMAN, *[USUAL_LEVEL] * (players - 1)]


def _usual_name(who: str, colour: str) -> str:
    if who == HUMAN:
        return colour.title()
    if who.startswith(HOSTED):
        return who.removeprefix(HOSTED)
    return BotSpec(who).label or who


def make_seats(
    players: int, whos: Sequence[str] = (), names: Sequence[str] = (), colours: Sequence[str] = ()
) -> list[Seat]:
    """Checks what is given, and fills in the rest."""
    for what, given in (("seats", whos), ("names", names), ("colours", colours)):
        if len(given) not in (0, players):
            raise SettingError(f"{players} players need {players} {what}, not {len(given)}")
    whos = list(map(_who, whos or usual_whos(players)))
    colours = [colour.lower().replace("gray", "grey") for colour in colours] or [*COLOURS][:players]
    if not set(colours) <= set(COLOURS) or len(set(colours)) < players:
        raise SettingError(f"give each seat another of the colours {', '.join(COLOURS)}")
    return [
        Seat(who, name.strip() or _usual_name(who, colour), colour)
        for who, name, colour in zip(whos, names or [""] * players, colours, strict=True)
    ]


def in_order_of_play(seats: list[Seat], first: int, clockwise: bool) -> list[Seat]:
    """Moves the seats as `Position.start` moves their routers."""
    return [seats[(first + (i if clockwise else -i)) % len(seats)] for i in range(len(seats))]


def tags_of(seats: list[Seat]) -> dict[str, str]:
    names = {letter: seat.name for letter, seat in zip(SEATS, seats, strict=False)}
    whos = io.StringIO()
    csv.writer(whos, _Words).writerow(seat.who for seat in seats)
    return names | {"Seats": whos.getvalue(), "Colours": " ".join(seat.colour for seat in seats)}


class _Words(csv.excel):
    """The tag `Seats`: a word for each seat, in single quotes if it holds a space."""

    delimiter, quotechar, lineterminator, skipinitialspace = " ", "'", "", True


def seats_of(game: Game) -> list[Seat]:
    """The seats of a record. A bot is only made, and its network read, when it has to play."""

    def who(stated: str, name: str) -> str:
        # Formats 1 and 2 dropped the spaces from a seat, but not from its name.
        with suppress(NotationError):
            return _who(name if stated == "".join(name.split()) else stated)
        return HUMAN

    players, stated = game.start.players, list[str]()
    with suppress(csv.Error):
        stated = next(csv.reader([game.tags.get("Seats", "").strip()], _Words), [])
    whos = list(map(who, stated if len(stated) == players else game.names, game.names))
    names = [game.tags.get(letter, "") for letter in SEATS[:players]]
    try:
        seats = make_seats(players, whos, names, game.tags.get("Colours", "").split())
    except SettingError:
        seats = make_seats(players, whos, names)
    return [replace(seat, is_from_file=True) for seat in seats]
