"""What is remembered of a person: preferences, results and puzzles."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from tactrics.bots import LEVELS
from tactrics.coach.levels import RATINGS
from tactrics.coach.rating import Rating
from tactrics.game import Position, Reason
from tactrics.play.session import HELPED, Session

SPEEDS = {"slow": 0.8, "normal": 0.4, "fast": 0.15, "instant": 0.0}
"""The seconds for which each action of a bot is shown."""

_COUNTED = "Counted"
_DAY = 86400
_Count = Annotated[int, Meta(ge=0, lt=10**12)]
_Rated = tuple[
    Annotated[float, Meta(gt=-10_000, lt=10_000)],
    Annotated[float, Meta(ge=1, lt=10_000)],
    Annotated[float, Meta(ge=0, lt=1e12)],
]


@dataclass
class Profile:
    name: str = ""
    theme: Annotated[str, Meta(pattern="^(dark|light)$")] = "dark"
    speed: Annotated[str, Meta(pattern=f"^({'|'.join(SPEEDS)})$")] = "normal"
    setup: dict[str, str] = field(default_factory=dict)
    """The choices of the last new game."""
    results: dict[str, Annotated[list[_Count], Meta(min_length=3, max_length=3)]] = field(
        default_factory=dict
    )
    """By level: wins, losses and draws."""
    rated: _Rated = (*Rating(), 0.0)
    """The rating, its deviation, and the time of the last rated game."""
    ranks: dict[str, _Count] = field(default_factory=dict)
    """By series of puzzles, how hard the next one is."""
    streak: _Count = 0
    best_streak: _Count = 0
    daily: str = ""
    """The date of the last puzzle of the day that was tried."""

    def rating(self, now: float) -> Rating:
        value, deviation, then = self.rated
        return Rating(value, deviation).aged((now - then) // _DAY)

    def count_game(self, session: Session, now: float) -> bool:
        """Adds a finished game of one person against one level, once. Says whether it was rated.

        A rated game has two seats, the rulebook's start, and no hint or taking back.
        """
        level, outcome, game = level_of(session), session.outcome, session.game
        if not level or not outcome or _COUNTED in game.tags:
            return False
        game.tags[_COUNTED] = "yes"
        if outcome.is_unfinished and outcome.reason != Reason.RESIGNATION:
            return False
        result = 2 if outcome.is_draw else int(outcome.winner != session.people[0])
        self.results.setdefault(level, [0, 0, 0])[result] += 1
        starts = [Position.start(2, game.start.minority, first=seat) for seat in (0, 1)]
        if is_rated := game.start in starts and level in RATINGS and HELPED not in game.tags:
            self.rated = (*self.rating(now).after(level, (1, 0, 0.5)[result]), now)
        return is_rated

    def count_puzzle(self, series: str, is_solved: bool) -> None:
        """A success lengthens the streak and makes the series harder; a failure, the reverse."""
        self.streak = self.streak + 1 if is_solved else 0
        self.best_streak = max(self.best_streak, self.streak)
        self.ranks[series] = max(self.ranks.get(series, 0) + (1 if is_solved else -1), 0)


def level_of(session: Session) -> str | None:
    """The level that one person faces in all other seats, if that is the game."""
    levels = {seat.who for seat in session.seats if seat.is_bot}
    is_one = len(session.people) == 1 and len(levels) == 1
    return next(iter(levels & set(LEVELS)), None) if is_one else None
