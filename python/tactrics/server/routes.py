"""The server's addresses: the page, and the requests of docs/protocol.md."""

import asyncio
from functools import partial
from pathlib import Path

from msgspec import Struct
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route, WebSocketRoute

from tactrics.errors import DataError, ServerError, SettingError, TactricsError
from tactrics.play.protocol import API, decoded, encoded
from tactrics.server import limits, views
from tactrics.server.conversation import converse
from tactrics.server.limits import Refusal
from tactrics.server.lobby import Lobby
from tactrics.server.pacing import replayed
from tactrics.server.seating import seating_of
from tactrics.server.sitting import seat_of

_PAGE = Path(__file__).with_name("page")
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


_COOKIE_SECONDS = 400 * 86400
"""The longest that browsers keep one."""


class _Seat(Struct):
    token: str


def _json(message: object, status: int = 200) -> Response:
    return Response(encoded(message), status, media_type="application/json")


async def _body(request: Request, most: int) -> bytes:
    too_large, body = Refusal(413, f"this takes at most {most // 1024} kB"), bytearray()

    async def read() -> None:
        async for chunk in request.stream():
            body.extend(chunk)
            if len(body) > most:
                raise too_large

    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    try:
        await asyncio.wait_for(read(), limits.PATIENCE_SECONDS)
    except (asyncio.TimeoutError, ClientDisconnect):
        raise Refusal(408, "the request did not arrive whole") from None
    return bytes(body)


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return _json({"error": error.detail}, error.status_code)
    usual = 503 if isinstance(error, DataError | ServerError) else 400
    return _json({"error": str(error)}, error.status if isinstance(error, Refusal) else usual)


def application(lobby: Lobby, url: str) -> Starlette:
    choices = views.options(url)
    files = {path.name: path for path in _PAGE.iterdir() if path.suffix in _TYPES}

    async def page(request: Request) -> Response:
        return FileResponse(_PAGE / "index.html")

    async def part(request: Request) -> Response:
        if (path := files.get(request.path_params["file"])) is None:
            raise Refusal(404, "the page has no such file")
        return FileResponse(path, media_type=_TYPES[path.suffix])

    async def options(request: Request) -> Response:
        return _json(choices)

    async def preview(request: Request) -> Response:
        return _json(views.preview(seating_of(await _body(request, limits.SETUP_BYTES)).game))

    async def tables(request: Request) -> Response:
        seating = seating_of(await _body(request, limits.SETUP_BYTES))
        return _json(await lobby.make(seating), 201)

    async def records(request: Request) -> Response:
        number = request.query_params.get("game")
        if number is not None and not (number.isdecimal() and len(number) < 9):
            raise SettingError("game must be a game's number in the file, from 1")
        file = await _body(request, limits.RECORD_BYTES)
        made = await lobby.make_of_record(file, None if number is None else int(number))
        return _json(made, 201 if "table" in made else 200)

    async def record(request: Request) -> Response:
        stored = lobby.stored(request.path_params["table"])
        name = {"content-disposition": f'attachment; filename="tactrics-{stored.id}.tgn"'}
        return Response(str(await replayed(stored)), headers=name, media_type="text/plain")

    async def seat(request: Request) -> Response:
        """Safari clears what a page has stored after a week away, but not this cookie."""
        if request.method != "POST":
            return _json({"token": request.cookies.get("seat")})
        token = decoded(await _body(request, limits.MESSAGE_BYTES), _Seat).token
        if seat_of(token, lobby.stored(request.path_params["table"]).state.digests) is None:
            raise Refusal(403, "this link opens no seat at this table")
        answer = _json({"token": token})
        answer.set_cookie(
            "seat",
            token,
            _COOKIE_SECONDS,
            path=request.url.path,
            secure=request.headers.get("origin", "").startswith("https:"),
            httponly=True,
            samesite="strict",
        )
        return answer

    routes = [
        Route("/", page),
        Route("/t/{table}", page),
        Route("/page/{file}", part),
        Route(f"{API}/options", options),
        Route(f"{API}/preview", preview, methods=["POST"]),
        Route(f"{API}/tables", tables, methods=["POST"]),
        Route(f"{API}/records", records, methods=["POST"]),
        Route(f"{API}/tables/{{table}}/record", record),
        Route(f"{API}/tables/{{table}}/seat", seat, methods=["GET", "POST"]),
        WebSocketRoute(f"{API}/tables/{{table}}/socket", partial(converse, lobby=lobby)),
    ]
    return Starlette(
        routes=routes, exception_handlers={TactricsError: _refused, HTTPException: _refused}
    )
