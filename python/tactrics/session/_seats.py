"""Who sits at the board, and how a record remembers that."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tactrics._checks import SEATS
from tactrics._text import printable
from tactrics.bots import Bot, make_bot
from tactrics.errors import NotationError, SettingError
from tactrics.game import Game

HUMAN = "human"
USUAL_LEVEL = "casual"
COLOURS = ("red", "black", "yellow", "green", "orange", "grey")
_LONGEST_LABEL = 14


@dataclass(frozen=True)
class Seat:
    who: str
    """`HUMAN`, or a bot's name."""
    name: str
    colour: str
    bot: Bot | None = field(init=False, compare=False, repr=False)
    """Made once, so that a user's bot can remember the game."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "bot", None if self.who == HUMAN else make_bot(self.who))

    @property
    def label(self) -> str:
        """The name, short and safe to show."""
        cut = len(self.name) > _LONGEST_LABEL
        return printable(self.name[: _LONGEST_LABEL - cut]) + "…" * cut


def called(seats: Sequence[Seat], seat: int) -> str:
    label, colour = seats[seat].label, seats[seat].colour
    return f"{label} ({SEATS[seat]}{f', {colour}' * (label.lower() != colour)})"


def usual_whos(players: int) -> list[str]:
    return [HUMAN, *[USUAL_LEVEL] * (players - 1)]


def make_seats(
    players: int, whos: Sequence[str] = (), names: Sequence[str] = (), colours: Sequence[str] = ()
) -> list[Seat]:
    """Checks what is given, and fills in the rest."""
    for what, given in (("seats", whos), ("names", names), ("colours", colours)):
        if len(given) not in (0, players):
            raise SettingError(f"{players} players need {players} {what}, not {len(given)}")
    whos = whos or usual_whos(players)
    colours = [colour.lower().replace("gray", "grey") for colour in colours] or [*COLOURS][:players]
    if not set(colours) <= set(COLOURS) or len(set(colours)) < players:
        raise SettingError(f"give each seat another of the colours {', '.join(COLOURS)}")
    return [
        Seat(who, name.strip() or (colour.title() if who == HUMAN else who), colour)
        for who, name, colour in zip(whos, names or [""] * players, colours, strict=True)
    ]


def in_order_of_play(seats: list[Seat], first: int, clockwise: bool) -> list[Seat]:
    """Moves the seats as `Position.start` moves their routers."""
    return [seats[(first + (i if clockwise else -i)) % len(seats)] for i in range(len(seats))]


def tags_of(seats: list[Seat]) -> dict[str, str]:
    names = {letter: seat.name for letter, seat in zip(SEATS, seats, strict=False)}
    whos = " ".join("".join(seat.who.split()) for seat in seats)
    return names | {"Seats": whos, "Colours": " ".join(seat.colour for seat in seats)}


def seats_of(game: Game) -> list[Seat]:
    """The seats of a record. Only built-in bots count: opening a file never imports code."""

    def who(name: str) -> str:
        try:
            return Bot(name).name
        except NotationError:
            return HUMAN

    players, stated = game.start.players, game.tags.get("Seats", "").split()
    whos = list(map(who, stated if len(stated) == players else game.names))
    names = [game.tags.get(letter, "") for letter in SEATS[:players]]
    try:
        return make_seats(players, whos, names, game.tags.get("Colours", "").split())
    except SettingError:
        return make_seats(players, whos, names)
