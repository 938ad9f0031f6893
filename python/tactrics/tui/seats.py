"""Who sits at the board, and how a record remembers that."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text
from textual.color import Color

from tactrics._checks import SEATS
from tactrics._text import printable
from tactrics.bots import Bot, make_bot
from tactrics.errors import NotationError, SettingError
from tactrics.game import Game

HUMAN = "human"
USUAL_LEVEL = "casual"
COLOURS = {
    "red": "#d8352b",
    "black": "#33363c",
    "yellow": "#f7d21e",
    "green": "#23964f",
    "orange": "#f58a1f",
    "grey": "#979ea8",
}


def ink_on(paper: str) -> str:
    return "#000000" if Color.parse(paper).brightness > 0.5 else "#ffffff"


def harmless(text: str, width: int = 2000) -> str:
    """A user's text without control codes, cut to a width on the screen."""
    shown = Text(printable(text[: 4 * width]))
    shown.truncate(width, overflow="ellipsis")
    return shown.plain


@dataclass(frozen=True)
class Seat:
    who: str
    """`HUMAN`, or a bot's name."""
    name: str
    colour: str

    @property
    def label(self) -> str:
        return harmless(self.name, 14)

    def chip(self, seat: int) -> Text:
        paper = COLOURS[self.colour]
        return Text.assemble((f" {SEATS[seat]} ", f"bold {ink_on(paper)} on {paper}"))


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
    seats = []
    for who, name, colour in zip(whos, names or [""] * players, colours, strict=True):
        if who != HUMAN:
            make_bot(who, 0)
        seats.append(Seat(who, name.strip() or (colour.title() if who == HUMAN else who), colour))
    return seats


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
