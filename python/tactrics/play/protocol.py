"""What a server and its clients agree on: its messages, which docs/code/protocol.md defines."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, TypeVar

import msgspec
from msgspec import Meta, Struct

from tactrics.errors import NotationError
from tactrics.game import Reason
from tactrics.play.messages import (
    AnswerDraw,
    AnswerStandIn,
    Confirm,
    EndStall,
    OfferDraw,
    Play,
    Redo,
    Resign,
    Undo,
)
from tactrics.play.refereed import AnswerTakeBack, Help, OfferTakeBack, RefereedCommand, Rename

T = TypeVar("T")
VERSION = 1
API = f"/api/v{VERSION}"


class Closing(IntEnum):
    """The codes with which a server closes a socket. After one below 4429, do not try again."""

    NOT_UNDERSTOOD = 4400
    NO_SUCH_SEAT = 4403
    NO_SUCH_TABLE = 4404
    REPLACED = 4409
    DAMAGED = 4410
    TOO_FAST = 4429
    FULL = 4503


@dataclass(frozen=True)
class Rematch:
    """Agrees to another game. It begins once every person has."""


TableCommand = RefereedCommand | Rematch

_COMMANDS: dict[str, type[TableCommand]] = {
    "play": Play,
    "confirm": Confirm,
    "undo": Undo,
    "redo": Redo,
    "resign": Resign,
    "offer-draw": OfferDraw,
    "answer-draw": AnswerDraw,
    "offer-take-back": OfferTakeBack,
    "answer-take-back": AnswerTakeBack,
    "answer-stand-in": AnswerStandIn,
    "end-stall": EndStall,
    "help": Help,
    "rename": Rename,
    "rematch": Rematch,
}


class Envelope(Struct):
    """What is read first of any message. A `hello` may have a token, and a command has a number."""

    type: str
    n: Annotated[int, Meta(ge=1)] | None = None
    token: str | None = None
    language: str = "en"
    careful: bool = False
    """Whether a command that loses the game at once is to be refused with a warning."""


class _Play(Struct):
    action: str


class ServerMessage(Struct, tag=str.lower):
    """A message from the server."""


class Pong(ServerMessage):
    pass


class Done(ServerMessage):
    n: int


class Refused(ServerMessage):
    n: int | None
    why: str
    is_warning: bool = False


class Welcome(ServerMessage):
    seat: int | None
    start: str
    targets: str
    variant: str
    minority: str
    standoff: str
    max_turns: int | None
    clock: str | None
    is_record: bool
    house: str = ""
    house_text: str = ""
    even_start: bool = False
    rules_text: str = ""


class Step(Struct, omit_defaults=True):
    action: str | None
    seat: int | None
    turn: int | None
    cells: str
    riders: tuple[tuple[int | str, ...], ...]
    pips: list[int]
    controllers: tuple[int, ...]
    comment: str | None = None


class SeatView(Struct):
    who: str
    name: str
    colour: str
    present: bool
    commands: int
    is_open: bool = False
    label: str = ""


class TimeView(Struct):
    seconds: tuple[float, ...]
    increment: float
    ticking: int | None


class OfferView(Struct):
    kind: str
    seat: int
    undecided: list[int]


class StallView(Struct):
    text: str
    by_nearest: str
    """The words for `end-stall` with `by_nearest`. Without them, no seat has come nearest."""


class OutcomeView(Struct):
    winner: int | None
    reason: Reason
    termination: str
    text: str
    loser: int | None = None
    rated_against: str | None = None


class State(ServerMessage):
    first: int
    steps: list[msgspec.Raw]
    """Each is a `Step`, which a table encodes only once."""
    seats: list[SeatView]
    watchers: int
    in_hand: int | None
    turn: int
    drafted: int
    actions_left: int
    unconfirmed: bool
    legal: dict[str, int]
    standoff: str
    time: TimeView | None
    offer: OfferView | None
    outcome: OutcomeView | None
    rematch: list[int]
    next: str | None
    notice: str
    resigning: str = ""
    why: dict[str, str] = msgspec.field(default_factory=dict)
    stall: StallView | None = None
    acting: int | None = None


def encoded(message: object) -> str:
    return msgspec.json.encode(message).decode()


def decoded(text: str | bytes | msgspec.Raw, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.MsgspecError, ValueError, RecursionError) as error:
        raise NotationError(f"the message cannot be read: {str(error)[:200]}") from None


def command_of(name: str, text: str | bytes) -> TableCommand:
    if (kind := _COMMANDS.get(name)) is None:
        raise NotationError(f"the commands are {', '.join(_COMMANDS)}; not {name[:20]!r}")
    return Play(decoded(text, _Play).action) if kind is Play else decoded(text, kind)


def message_of(command: TableCommand, number: int) -> str:
    name = next(name for name, kind in _COMMANDS.items() if kind is type(command))
    fields = {"action": str(command.action)} if isinstance(command, Play) else vars(command)
    return encoded({"type": name, "n": number, **fields})


def shared_length(some: list[T], others: list[T]) -> int:
    """How many items two lists begin with alike. A state sends only the steps after those."""
    length = min(len(some), len(others))
    while some[:length] != others[:length]:
        length -= 1
    return length
