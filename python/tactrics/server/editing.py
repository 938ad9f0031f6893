"""The page's position editor. It sends its sketch with each change, and draws what comes back."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from starlette.requests import Request
from starlette.responses import Response

from tactrics.errors import NotationError, TactricsError
from tactrics.game import SEATS, TOWERS, Rules
from tactrics.play.sketch import Place, Sketch, checked, checked_start, game_from
from tactrics.server import http, limits

_Seat = Annotated[int, Meta(ge=0, lt=len(SEATS))]
_CELLS = range(54)


class _Text(http.Tagged):
    text: str


class _Router(http.Tagged):
    cell: Annotated[int, Meta(ge=0, lt=len(_CELLS))]
    seat: _Seat


class _Target(http.Tagged):
    tower: Annotated[str, Meta(pattern=rf"^[{TOWERS}]\Z")]
    seat: _Seat


class _Rider(http.Tagged):
    place: Place


class _Players(http.Tagged):
    players: Annotated[int, Meta(ge=1, le=len(SEATS))]


class _Counters(http.Tagged):
    turn: int
    minority: Literal["off", "turn", "action"]


class _Empty(http.Tagged):
    pass


class _Asked(Struct):
    change: _Text | _Router | _Target | _Rider | _Players | _Counters | _Empty
    sketch: Sketch | None = None
    standoff: str = "off"


def _is_sound(sketch: Sketch) -> bool:
    seats, places = range(len(sketch.targets)), {*_CELLS, *TOWERS}
    return (
        len(sketch.cells) == len(_CELLS)
        and len(sketch.riders) == len(seats) <= len(SEATS)
        and all(seat is None or seat in seats for seat in sketch.cells)
        and all(place in places for own in sketch.riders for place in own)
    )


def _changed(sketch: Sketch | None, change: http.Tagged) -> Sketch:
    if isinstance(change, _Text):
        return Sketch.of(checked(change.text))
    match change:
        case _ if sketch is None or not _is_sound(sketch):
            pass
        case _Router(cell, seat) if seat < len(sketch.targets):
            return sketch.with_router(cell, None if sketch.cells[cell] == seat else seat)
        case _Target(tower, seat) if seat < len(sketch.targets):
            return sketch.with_target(tower, seat)
        case _Rider(place) if place in {*_CELLS, *TOWERS}:
            return sketch.with_next_rider(place)
        case _Players(players):
            return sketch.with_players(players)
        case _Counters(turn, minority):
            return sketch.with_counters(turn, minority)
        case _Empty():
            return sketch.emptied()
    raise NotationError("this change does not fit the sketch")


async def answer(request: Request) -> Response:
    asked = await http.asked(request, _Asked, limits.SETUP_BYTES)
    sketch = _changed(asked.sketch, asked.change)
    cells = "".join("." if seat is None else SEATS[seat] for seat in sketch.cells)
    told: dict[str, Any] = {"sketch": sketch, "text": str(sketch)}
    told["step"] = {"cells": cells, "riders": sketch.riders}
    try:
        game = game_from(checked_start(str(sketch)), Rules(standoff=asked.standoff))
    except TactricsError as error:
        return http.json(told | {"fault": str(error)})
    return http.json(told | {"position": str(game.start), "standoff": game.standoff})
