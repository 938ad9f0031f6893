"""The requests of those who learn, solve and analyse. None of them needs a table."""

import datetime
from collections.abc import Awaitable, Callable, Iterator
from typing import Annotated, Literal

from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from tactrics._util.language import tr
from tactrics.bots import RATINGS
from tactrics.coach import lessons, puzzles
from tactrics.coach.rating import USUAL_VOLATILITY, Rating
from tactrics.errors import SettingError
from tactrics.explorer import Explorer
from tactrics.game import Position
from tactrics.play.protocol import API
from tactrics.server import http, limits, studying, views
from tactrics.server.limits import Refusal
from tactrics.server.lobby import Lobby
from tactrics.server.pacing import paced

_SHOWN_TURNS = 8
_Number = Annotated[int, Meta(ge=0, lt=2**53)]


class _Puzzle(Struct):
    rank: _Number = 0
    seed: _Number = 0
    day: datetime.date | None = None


class _Result(Struct):
    level: str
    score: Literal[0, 1, 2]
    """In half points."""
    value: Annotated[float, Meta(gt=-10_000, lt=10_000)] = Rating().value
    deviation: Annotated[float, Meta(ge=1, le=350)] = Rating().deviation
    volatility: Annotated[float, Meta(ge=0.001, le=1)] = USUAL_VOLATILITY
    days: Annotated[float, Meta(ge=0, le=100_000)] = 0


class _Position(Struct):
    position: str


async def _lessons(request: Request) -> Response:
    told = [
        {"title": tr(title), "start": str(start), "text": tr(text), "solution": solution.split()}
        for title, start, text, solution, _ in lessons.LESSONS
    ]
    rules = [
        {"title": tr(title), "text": tr(text), "drawn": drawn.split()}
        | ({"step": views.step(picture), "targets": picture.targets} if picture else {})
        for title, text, picture, drawn in lessons.RULES
    ]
    return http.json({"lessons": told, "rules": rules})


async def _puzzle(request: Request) -> Response:
    asked = await http.asked(request, _Puzzle)
    if asked.day:
        puzzle = puzzles.daily_puzzle(asked.day)
    else:
        puzzle = puzzles.make_puzzle(puzzles.TACTICS, asked.rank, asked.seed)
    facts = {"start": str(puzzle.start), "goal": puzzle.goal, "grade": puzzle.grade}
    solution = list(map(str, puzzle.solution))
    return http.json({"puzzle": puzzles.book().index(puzzle), "solution": solution, **facts})


async def _rating(request: Request) -> Response:
    game = await http.asked(request, _Result)
    if game.level not in RATINGS:
        raise SettingError(f"the rated levels are {', '.join(RATINGS)}")
    before = Rating(game.value, game.deviation).aged(game.days, game.volatility)
    rating, volatility = before.played(game.level, game.score / 2, game.volatility)
    return http.json(rating._asdict() | {"volatility": volatility})


async def _position(request: Request) -> Response:
    line = await http.asked(request, studying.Line, limits.LINE_BYTES)
    await paced(line.played(game := line.blank()))
    return http.json(studying.view(line, game))


def study_routes(lobby: Lobby, explorer: Explorer | None) -> list[Route]:
    def thought(job: Callable[..., Iterator[object]]) -> Callable[[Request], Awaitable[Response]]:
        async def answer(request: Request) -> Response:
            line = await http.asked(request, studying.Line, limits.LINE_BYTES)
            return http.json(await lobby.study(job, line))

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
        "puzzle": _puzzle,
        "rating": _rating,
        "position": _position,
        "analysis": thought(studying.lines),
        "hint": thought(studying.hint),
        "attempt": thought(studying.attempt),
        "tree": opened,
        "record": record,
        "explore": explore,
    }
    routes = [Route(f"{API}/{path}", answer, methods=["POST"]) for path, answer in posts.items()]
    return [Route(f"{API}/lessons", _lessons), *routes]
