"""The requests of those who learn, solve and analyse. None of them needs a table."""

from collections.abc import Awaitable, Callable, Iterator

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tactrics._util.language import tr
from tactrics.coach import lessons
from tactrics.explorer import Explorer
from tactrics.game import Position
from tactrics.play.protocol import API
from tactrics.server import http, limits, studying, views
from tactrics.server.limits import Refusal
from tactrics.server.lobby import Lobby
from tactrics.server.pacing import paced

_SHOWN_TURNS = 8


class _Position(Struct):
    position: str


async def _lessons(request: Request) -> Response:
    told = [
        {"title": tr(title), "start": str(start), "text": tr(text), "solution": solution.split()}
        for title, start, text, solution, *_ in lessons.LESSONS
    ]
    rules = [
        {"title": tr(title), "text": tr(text), "drawn": drawn.split()}
        | ({"step": views.step(picture), "targets": picture.targets} if picture else {})
        for title, text, picture, drawn in lessons.RULES
    ]
    courses = [
        {"title": tr(title), "lessons": list(map(lessons.LESSONS.index, course))}
        for title, course in lessons.COURSES.items()
    ]
    return http.json({"lessons": told, "courses": courses, "rules": rules})


async def _position(request: Request) -> Response:
    line = await http.asked(request, studying.Line, limits.LINE_BYTES)
    await paced(line.played(game := line.blank()))
    return http.json(studying.view(line, game))


def study_routes(lobby: Lobby, explorer: Explorer | None) -> list[Route]:
    def thought(
        job: Callable[..., Iterator[object]], kind: type[Struct] = studying.Line
    ) -> Callable[[Request], Awaitable[Response]]:
        async def answer(request: Request) -> Response:
            asked = await http.asked(request, kind, limits.LINE_BYTES)
            return http.json(await lobby.study(job, asked))

        return answer

    async def opened(request: Request) -> Response:
        number, file = http.game_number(request), await http.body(request, limits.RECORD_BYTES)
        return http.json(await lobby.study(studying.opened, file, number))

    async def record(request: Request) -> Response:
        tree = await http.asked(request, studying.Tree, limits.STUDY_BYTES)
        return http.json({"record": await lobby.study(studying.record, tree)})

    async def explore(request: Request) -> Response:
        if explorer is None:
            raise Refusal(404, "this server has no explorer: start it with --explore")
        turns = explorer.turns(Position((await http.asked(request, _Position)).position))
        return http.json({"turns": [turn.as_dict() for turn in turns[:_SHOWN_TURNS]]})

    posts = {
        "puzzle": thought(studying.puzzle, studying.PuzzleRequest),
        "refutation": thought(studying.refutation),
        "position": _position,
        "analysis": thought(studying.lines),
        "hint": thought(studying.hint),
        "attempt": thought(studying.attempt, studying.TryRequest),
        "tree": opened,
        "record": record,
        "explore": explore,
    }
    routes = [Route(f"{API}/{path}", answer, methods=["POST"]) for path, answer in posts.items()]
    return [Route(f"{API}/lessons", _lessons), *routes]
