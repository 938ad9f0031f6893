"""A browser's progress. The browser keeps it as a profile, and sends it with each change. So it is
counted by the same code as the terminal's, and the server keeps nothing of it."""

import io
import time
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field
from starlette.requests import Request
from starlette.responses import Response

from tactrics.coach.mistakes import Mistake
from tactrics.coach.profile import Profile, level_of
from tactrics.coach.profile_file import MOST_CHARACTERS, as_stored, progress_in
from tactrics.coach.puzzles import TACTICS
from tactrics.coach.rating import USUAL_VOLATILITY
from tactrics.errors import NotationError
from tactrics.game import Position
from tactrics.play.cast import CAST
from tactrics.server import http
from tactrics.server.lobby import Lobby

_Name = Annotated[str, Meta(max_length=40)]


class _Game(http.Tagged):
    table: _Name


class _Puzzle(http.Tagged):
    series: _Name
    start: str
    is_solved: bool
    day: _Name = ""


class _Lesson(http.Tagged):
    number: Annotated[int, Meta(ge=0, lt=1000)]


class _Mistakes(http.Tagged):
    mistakes: list[Mistake]


class _Practice(http.Tagged):
    mistake: Mistake
    is_solved: bool


class _File(http.Tagged):
    text: str


class _OldGame(Struct):
    at: float
    level: _Name
    score: Annotated[int, Meta(ge=0, le=2)]
    """In half points."""
    value: float
    deviation: float
    volatility: float = USUAL_VOLATILITY


class _OldPuzzles(Struct):
    rank: int = 0
    streak: int = 0
    best: int = 0
    daily: str = ""
    spoilt: list[str] = field(default_factory=list)


class _Old(http.Tagged):
    """What a browser stored before it kept a profile, under the keys of these names."""

    rating: list[_OldGame] | None = None
    puzzles: _OldPuzzles | None = None
    lessons: list[int] | None = None


class _Asked(Struct):
    event: _Game | _Puzzle | _Lesson | _Mistakes | _Practice | _File | _Old
    profile: Profile | None = None


def _migrated(old: _Old) -> Profile:
    puzzles, games = old.puzzles or _OldPuzzles(), old.rating or []
    profile = Profile(ranks={TACTICS: puzzles.rank}, lessons=old.lessons or [])
    profile.streak, profile.best_streak = puzzles.streak, puzzles.best
    profile.daily, profile.spoilt = puzzles.daily, puzzles.spoilt
    for game in games:
        wins_losses_draws = profile.results.setdefault(game.level, [0, 0, 0])
        wins_losses_draws[{2: 0, 0: 1, 1: 2}[game.score]] += 1
        profile.rated = game.value, game.deviation, game.at / 1000
        profile.volatility = game.volatility
        profile.history.append(profile.rated)
    try:
        return msgspec.convert(msgspec.to_builtins(profile), Profile)
    except msgspec.ValidationError as error:
        raise NotationError(f"the browser's progress cannot be read: {error}") from None


async def _count_game(profile: Profile, table: str, lobby: Lobby, now: float) -> dict[str, Any]:
    session, before = (await lobby.sitting(table)).session, profile.rating(now)
    if not (session.is_over and level_of(session)):
        return {}
    is_rated = profile.count_game(session, now)
    return {
        "rating": profile.rating_change(before, now) if is_rated else None,
        "next": profile.opponent_after(session, now),
    }


async def answer(request: Request, lobby: Lobby) -> Response:
    """The profile after the event, how it stands, and any news for the person."""
    asked = await http.asked(request, _Asked, 2 * MOST_CHARACTERS)
    profile, now, news = asked.profile or Profile(), time.time(), {}
    match asked.event:
        case _Game(table):
            news = await _count_game(profile, table, lobby, now)
        case _Puzzle(series, start, is_solved, day):
            profile.daily = day or profile.daily
            profile.count_puzzle(series, Position(start), is_solved)
        case _Lesson(number):
            profile.count_lesson(number)
        case _Mistakes(mistakes):
            profile.add_mistakes(mistakes)
        case _Practice(mistake, is_solved):
            profile.count_mistake(mistake, is_solved, now)
        case _File(text):
            profile.merge(progress_in(io.BytesIO(text.encode())))
        case _Old() as old:
            profile.merge(_migrated(old))
    rating = profile.rating(now)
    standing = {
        "opponent": rating.level,
        "beaten": list(filter(profile.has_beaten, CAST)),
        "rating": rating.in_words(),
    }
    return http.json({"profile": as_stored(profile), "standing": standing, "news": news})
