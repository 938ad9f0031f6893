"""Reading a request, and writing its answer."""

import asyncio
from typing import TypeVar

from msgspec import Struct
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from tactrics._util.language import tr
from tactrics.errors import SettingError
from tactrics.play.protocol import decoded, encoded
from tactrics.server import limits
from tactrics.server.limits import Refusal

T = TypeVar("T")


class Tagged(Struct, tag=lambda name: name.removeprefix("_").lower()):
    """One of several kinds of message. Its `type` is the name of its class, in small letters."""


def json(message: object, status: int = 200) -> Response:
    return Response(encoded(message), status, media_type="application/json")


async def body(request: Request, most: int) -> bytes:
    too_large = Refusal(413, tr("this takes at most {most} kB", most=most // 1024))
    found = bytearray()

    async def read() -> None:
        async for chunk in request.stream():
            found.extend(chunk)
            if len(found) > most:
                raise too_large

    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    try:
        await asyncio.wait_for(read(), limits.PATIENCE_SECONDS)
    except (asyncio.TimeoutError, ClientDisconnect):
        raise Refusal(408, "the request did not arrive whole") from None
    return bytes(found)


async def asked(request: Request, kind: type[T], most: int = limits.MESSAGE_BYTES) -> T:
    return decoded(await body(request, most), kind)


def game_number(request: Request) -> int | None:
    number = request.query_params.get("game")
    if number is not None and not (number.isdecimal() and len(number) < 9):
        raise SettingError("game must be a game's number in the file, from 1")
    return None if number is None else int(number)
