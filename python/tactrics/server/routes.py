"""The server's addresses: the page, and the requests of docs/code/protocol.md."""

from functools import cache, partial
from pathlib import Path
from typing import Annotated

import segno
from msgspec import Meta, Struct
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route, WebSocketRoute

from tactrics._util.language import spoken, tr
from tactrics.errors import DataError, ServerError, TactricsError
from tactrics.explorer import Explorer
from tactrics.play.cast import CAST
from tactrics.play.protocol import API, encoded
from tactrics.server import editing, http, jobs, limits, progress, views
from tactrics.server.conversation import converse
from tactrics.server.limits import Refusal
from tactrics.server.lobby import Lobby
from tactrics.server.pacing import replayed
from tactrics.server.seating import seating_of
from tactrics.server.sitting import seat_of
from tactrics.server.study_routes import study_routes

_PAGE = Path(__file__).with_name("page")
_VIEWS = "", "new", "learn", "rules", "puzzles", "rating", "retry", "analysis", "editor", "friend"
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


_COOKIE_SECONDS = 400 * 86400
"""The longest that browsers keep one."""


class _Seat(Struct):
    token: str


class _Guest(Struct):
    invitation: str
    token: Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z")]
    name: str = ""


class _Tables(Struct):
    tables: Annotated[list[str], Meta(max_length=40)]


class _Link(Struct):
    link: Annotated[str, Meta(min_length=1, max_length=300)]


async def _code(request: Request) -> Response:
    """The link comes in the body, since it holds a secret."""
    code = segno.make_qr((await http.asked(request, _Link)).link)
    return http.json({"rows": ["".join(map(str, row)) for row in code.matrix]})


async def _portrait(request: Request) -> Response:
    if (level := request.path_params["level"]) not in CAST:
        raise Refusal(404, "there is no such opponent")
    return Response(views.portrait(level), media_type=_TYPES[".svg"])


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return http.json({"error": error.detail}, error.status_code)
    usual = 503 if isinstance(error, DataError | ServerError) else 400
    return http.json({"error": str(error)}, error.status if isinstance(error, Refusal) else usual)


def application(lobby: Lobby, url: str, explorer: Explorer | None) -> Starlette:
    choices = cache(lambda language: encoded(views.options(url, explorer is not None, lobby.bots)))
    parts = (path for path in _PAGE.rglob("*") if path.suffix in _TYPES)
    files = {path.relative_to(_PAGE).as_posix(): path for path in parts}

    async def page(request: Request) -> Response:
        return FileResponse(_PAGE / "index.html")

    async def part(request: Request) -> Response:
        if (path := files.get(request.path_params["file"])) is None:
            raise Refusal(404, "the page has no such file")
        return FileResponse(path, media_type=_TYPES[path.suffix])

    async def options(request: Request) -> Response:
        return Response(choices(spoken()), media_type="application/json")

    async def preview(request: Request) -> Response:
        return http.json(
            views.preview(seating_of(await http.body(request, limits.SETUP_BYTES), lobby.bots).game)
        )

    async def tables(request: Request) -> Response:
        seating = seating_of(await http.body(request, limits.SETUP_BYTES), lobby.bots)
        if seating.wants_even_start:
            lobby.check_room()
            seating = seating._replace(game=await lobby.study(jobs.evened, seating.game))
        return http.json(await lobby.make(seating), 201)

    async def records(request: Request) -> Response:
        number, file = http.game_number(request), await http.body(request, limits.RECORD_BYTES)
        made = await lobby.make_of_record(file, number)
        return http.json(made, 201 if "table" in made else 200)

    async def summaries(request: Request) -> Response:
        ids = (await http.asked(request, _Tables, limits.SETUP_BYTES)).tables
        return http.json({"tables": [await lobby.summary(id) for id in ids]})

    async def join(request: Request) -> Response:
        guest = await http.asked(request, _Guest)
        with lobby.visiting(request.path_params["table"]) as table:
            return http.json(
                {"seat": await table.invite(guest.invitation, guest.token, guest.name)}
            )

    async def record(request: Request) -> Response:
        stored = lobby.stored(request.path_params["table"])
        name = {"content-disposition": f'attachment; filename="tactrics-{stored.id}.tgn"'}
        return Response(str(await replayed(stored)), headers=name, media_type="text/plain")

    async def seat(request: Request) -> Response:
        """Safari clears what a page has stored after a week away, but not this cookie."""
        if request.method != "POST":
            return http.json({"token": request.cookies.get("seat")})
        token = (await http.asked(request, _Seat)).token
        if seat_of(token, lobby.stored(request.path_params["table"]).state.digests) is None:
            raise Refusal(403, tr("this link opens no seat at this table"))
        answer = http.json({"token": token})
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
        *(Route(f"/{view}", page) for view in _VIEWS),
        Route("/t/{table}", page),
        Route("/page/{file:path}", part),
        Route("/portraits/{level}.svg", _portrait),
        Route(f"{API}/options", options),
        Route(f"{API}/preview", preview, methods=["POST"]),
        Route(f"{API}/tables", tables, methods=["POST"]),
        Route(f"{API}/records", records, methods=["POST"]),
        Route(f"{API}/tables/{{table}}/record", record),
        Route(f"{API}/tables/{{table}}/seat", seat, methods=["GET", "POST"]),
        Route(f"{API}/tables/{{table}}/join", join, methods=["POST"]),
        Route(f"{API}/summaries", summaries, methods=["POST"]),
        Route(f"{API}/code", _code, methods=["POST"]),
        *study_routes(lobby, explorer),
        Route(f"{API}/progress", partial(progress.answer, lobby=lobby), methods=["POST"]),
        Route(f"{API}/edit", editing.answer, methods=["POST"]),
        WebSocketRoute(f"{API}/tables/{{table}}/socket", partial(converse, lobby=lobby)),
    ]
    return Starlette(
        routes=routes,
        middleware=[Middleware(GZipMiddleware, compresslevel=5)],
        exception_handlers={TactricsError: _refused, HTTPException: _refused},
    )
