"""One socket, from its greeting to its close."""

import asyncio
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from tactrics._util.language import chosen, speaking, tr
from tactrics.errors import DataError, IllegalActionError, NotationError, TactricsError
from tactrics.play.protocol import (
    Closing,
    Done,
    Envelope,
    Pong,
    Refused,
    ServerMessage,
    command_of,
    decoded,
    encoded,
)
from tactrics.server import limits
from tactrics.server.guest import CloseReason, Guest
from tactrics.server.limits import Refusal, TokenBucket
from tactrics.server.lobby import Lobby
from tactrics.server.table import Table

_SAVED_SECONDS = 3
_GONE = (WebSocketDisconnect, RuntimeError)
"""The second is what sending on a closed socket raises."""


async def converse(socket: WebSocket, lobby: Lobby) -> None:
    with suppress(WebSocketDisconnect):
        await socket.accept()
        try:
            hello = await _greeting(socket)
            with (
                speaking(chosen(hello.language)),
                lobby.visiting(socket.path_params["table"]) as table,
            ):
                guest = await table.admit(hello.token)
                try:
                    await _attend(socket, lobby, table, guest)
                finally:
                    await table.see_off(guest)
        except Refusal as refusal:
            await _close(socket, CloseReason(4000 + refusal.status, str(refusal)))
        except DataError as error:
            await _close(socket, CloseReason(Closing.DAMAGED, str(error)))


async def _close(socket: WebSocket, close_reason: CloseReason) -> None:
    with suppress(*_GONE):
        await socket.close(
            close_reason.code,
            close_reason.why.encode(errors="replace")[:120].decode(errors="ignore"),
        )


async def _next(socket: WebSocket) -> str | bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or message.get("bytes") or ""


async def _greeting(socket: WebSocket) -> Envelope:
    """The token comes in a message, since a URL would be written to a proxy's log."""
    with suppress(NotationError, asyncio.TimeoutError):
        hello = decoded(await asyncio.wait_for(_next(socket), limits.PATIENCE_SECONDS), Envelope)
        if hello.type == "hello":
            return hello
    raise Refusal(400, 'the first message must be {"type": "hello"}, with a token to take a seat')


async def _attend(socket: WebSocket, lobby: Lobby, table: Table, guest: Guest) -> None:
    sender = asyncio.create_task(_send_all(socket, guest))
    allowance = TokenBucket(rate := lobby.limits.messages, _SAVED_SECONDS)
    try:
        while True:
            text = await _next(socket)
            if not allowance.take():
                guest.dismiss(Closing.TOO_FAST, f"a connection may send {rate} messages a second")
            if guest.has_left:
                break
            if (answer := await _answer(text, lobby, table, guest)) is not None:
                guest.tell(encoded(answer))
        await asyncio.wait([sender], timeout=1)
    finally:
        sender.cancel()


async def _send_all(socket: WebSocket, guest: Guest) -> None:
    with suppress(*_GONE):
        while isinstance(text := await guest.outbox.get(), str):
            await socket.send_text(text)
        await _close(socket, text)


async def _answer(
    text: str | bytes, lobby: Lobby, table: Table, guest: Guest
) -> ServerMessage | None:
    number = None
    try:
        if (message := decoded(text, Envelope)).type == "ping":
            return Pong()
        if message.type == "review":
            lobby.review(table, guest)
            return None
        if (number := message.n) is None:
            raise NotationError("a command needs its number, n")
        command = command_of(message.type, text)
        if guest.seat is None:
            raise IllegalActionError(tr("You are watching this game."))
        if message.careful and (warning := await table.warning(guest.seat, number, command)):
            return Refused(number, warning, is_warning=True)
        await table.obey(guest.seat, number, command)
    except TactricsError as error:
        return Refused(number, str(error))
    return Done(number)
