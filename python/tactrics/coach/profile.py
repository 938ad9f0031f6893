"""What is remembered of a person: preferences, results and puzzles."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from tactrics._util.language import marked
from tactrics.bots import LEVELS, RATINGS
from tactrics.coach.rating import USUAL_VOLATILITY, Rating
from tactrics.game import Position, Reason
from tactrics.play.session import HELPED, Session

SPEEDS = {marked("slow"): 0.8, marked("normal"): 0.4, marked("fast"): 0.15, marked("instant"): 0.0}
"""The seconds for which each action of a bot is shown."""

_COUNTED = "Counted"
_DAY = 86400
_LONGEST_HISTORY = 5000
_MOST_SPOILT = 500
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
    language: Annotated[str, Meta(max_length=20)] = ""
    """If empty, the terminal's."""
    is_careful: bool = True
    """Whether to warn before a turn that loses at once."""
    setup: dict[str, str] = field(default_factory=dict)
    """The choices of the last new game."""
    results: dict[str, Annotated[list[_Count], Meta(min_length=3, max_length=3)]] = field(
        default_factory=dict
    )
    """By level: wins, losses and draws."""
    rated: _Rated = (*Rating(), 0.0)
    """The rating, its deviation, and the time of the last rated game."""
    volatility: Annotated[float, Meta(gt=0, le=1)] = USUAL_VOLATILITY
    history: list[_Rated] = field(default_factory=list)
    """What `rated` was after each rated game."""
    ranks: dict[str, _Count] = field(default_factory=dict)
    """By series of puzzles, how hard the next one is."""
    streak: _Count = 0
    best_streak: _Count = 0
    daily: str = ""
    """The date of the last puzzle of the day that was tried."""
    spoilt: list[str] = field(default_factory=list)
    """The starts of the last puzzles that were failed, or whose help was seen."""

    def rating(self, now: float) -> Rating:
        value, deviation, then = self.rated
        return Rating(value, deviation).aged((now - then) // _DAY, self.volatility)

    def count_game(self, session: Session, now: float) -> bool:
        """Adds a finished game of one person against one level, once. Says whether it was rated."""
        level, outcome, game = level_of(session), session.outcome, session.game
        if not level or not outcome or _COUNTED in game.tags:
            return False
        game.tags[_COUNTED] = "yes"
        if outcome.is_unfinished and outcome.reason != Reason.RESIGNATION:
            return False
        result = 2 if outcome.is_draw else int(outcome.winner != session.people[0])
        self.results.setdefault(level, [0, 0, 0])[result] += 1
        if is_rated := rated_against(session) is not None:
            rating, self.volatility = self.rating(now).played(
                level, (1, 0, 0.5)[result], self.volatility
            )
            self.rated = (*rating, now)
            self.history = [*self.history[-_LONGEST_HISTORY:], self.rated]
        return is_rated

    def count_puzzle(self, series: str, start: Position, is_solved: bool) -> None:
        """A success lengthens the streak and makes the series harder; a failure, the reverse.

        A puzzle that was failed before lengthens no streak, since its solution may have been seen.
        """
        if not is_solved:
            self.streak, self.spoilt = 0, [*self.spoilt, str(start)][-_MOST_SPOILT:]
        elif str(start) not in self.spoilt:
            self.streak += 1
        self.best_streak = max(self.best_streak, self.streak)
        self.ranks[series] = max(self.ranks.get(series, 0) + (1 if is_solved else -1), 0)


def rated_against(session: Session) -> str | None:
    """The level, if the game is over and counts for the person's rating: it has two seats and the
    rulebook's start, and no hint was taken and no turn taken back."""
    level, outcome, game = level_of(session), session.outcome, session.game
    if not outcome or outcome.is_unfinished or level not in RATINGS or HELPED in game.tags:
        return None
    starts = [Position.start(2, game.start.minority, first=seat) for seat in (0, 1)]
    return level if game.start in starts else None


def level_of(session: Session) -> str | None:
    """The level that one person faces in all other seats, if that is the game."""
    levels = {seat.who for seat in session.seats if seat.is_bot}
    is_one = len(session.people) == 1 and len(levels) == 1
    return next(iter(levels & set(LEVELS)), None) if is_one else None
