"""What a server and its clients agree on: the version, the commands, and why a socket closes."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeVar

import msgspec

from tactrics.errors import NotationError
from tactrics.session import AnswerDraw, Confirm, OfferDraw, Play, Redo, Resign, Undo
from tactrics.session._refereed import AnswerTakeBack, OfferTakeBack, RefereedCommand, Rename

T = TypeVar("T")
Message = dict[str, Any]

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

_COMMANDS: dict[str, tuple[type, dict[str, type]]] = {
    "play": (Play, {"action": str}),
    "confirm": (Confirm, {}),
    "undo": (Undo, {}),
    "redo": (Redo, {}),
    "resign": (Resign, {}),
    "offer-draw": (OfferDraw, {}),
    "answer-draw": (AnswerDraw, {"accept": bool}),
    "offer-take-back": (OfferTakeBack, {}),
    "answer-take-back": (AnswerTakeBack, {"accept": bool}),
    "rename": (Rename, {"name": str}),
    "rematch": (Rematch, {}),
}
_KINDS = {str: "text", bool: "true or false", int: "a whole number", list: "a list"}


def encoded(message: object) -> str:
    return msgspec.json.encode(message).decode()


def decoded(text: str | bytes) -> Message:
    try:
        message = msgspec.json.decode(text)
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise NotationError(f"the message is no JSON: {error}") from None
    if not isinstance(message, dict):
        raise NotationError("a message must be a JSON object")
    return message


def field(message: Message, name: str, kind: type[T]) -> T:
    if type(value := message.get(name)) is not kind:
        raise NotationError(f"{name} must be {_KINDS[kind]}")
    return value


def command_of(message: Message) -> TableCommand:
    if (name := field(message, "type", str)) not in _COMMANDS:
        raise NotationError(f"the commands are {', '.join(_COMMANDS)}; not {name[:20]!r}")
    make, fields = _COMMANDS[name]
    command: TableCommand = make(*(field(message, *given) for given in fields.items()))
    return command


def message_of(command: TableCommand) -> Message:
    name = next(name for name, (make, _) in _COMMANDS.items() if make is type(command))
    fields = _COMMANDS[name][1].items()
    return {"type": name} | {key: kind(getattr(command, key)) for key, kind in fields}


def shared_length(some: list[T], others: list[T]) -> int:
    """How many items two lists begin with alike. A state sends only the steps after those."""
    length = min(len(some), len(others))
    while some[:length] != others[:length]:
        length -= 1
    return length
