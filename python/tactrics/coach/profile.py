"""What is remembered of a person: preferences, results and puzzles."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from tactrics._util.language import marked, tr
from tactrics.bots import LEVELS, RATINGS
from tactrics.coach.mistakes import Mistake
from tactrics.coach.rating import USUAL_VOLATILITY, Rating
from tactrics.game import Position, Reason
from tactrics.play.cast import next_level
from tactrics.play.clocks import DAY
from tactrics.play.seated import SeatedGame

SPEEDS = {marked("slow"): 0.8, marked("normal"): 0.4, marked("fast"): 0.15, marked("instant"): 0.0}
"""The seconds for which each action of a bot is shown."""

_LONGEST_HISTORY = 5000
_MOST_SPOILT = 500
_MOST_MISTAKES = 100
_Count = Annotated[int, Meta(ge=0, lt=10**12)]
_Rated = tuple[
    Annotated[float, Meta(gt=-10_000, lt=10_000)],
    Annotated[float, Meta(ge=1, lt=10_000)],
    Annotated[float, Meta(ge=0, lt=1e12)],
]


@dataclass
class Profile:
    """A person's preferences, results, rating and puzzles."""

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
    lessons: list[_Count] = field(default_factory=list)
    """The numbers of the lessons that are done, from 0."""
    mistakes: list[Mistake] = field(default_factory=list)

    def rating(self, now: float) -> Rating:
        value, deviation, then = self.rated
        return Rating(value, deviation).aged((now - then) // DAY, self.volatility)

    def count_game(self, session: SeatedGame, now: float) -> bool:
        """Adds a finished game of one person against one level, once. Says whether it was rated."""
        level, outcome = level_of(session), session.outcome
        if not level or not outcome or session.notes.is_counted:
            return False
        session.notes.is_counted = True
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

    def rating_change(self, before: Rating, now: float) -> str:
        after = self.rating(now)
        change = f"{after.value - before.value:+.0f}"
        return tr("Rating: {rating} ({change})", rating=after.in_words(), change=change)

    def has_beaten(self, level: str) -> bool:
        return self.results.get(level, [0])[0] > 0

    def opponent_after(self, session: SeatedGame, now: float) -> str | None:
        """The level to suggest after this game, unless a rematch is the better choice."""
        if not (level := level_of(session)) or level not in RATINGS:
            return None
        fitting = self.rating(now).level
        if session.game.winner in session.people:
            return fitting if RATINGS[fitting] > RATINGS[level] else next_level(level)
        return fitting if RATINGS[fitting] < RATINGS[level] else None

    def count_lesson(self, number: int) -> None:
        self.lessons = sorted({*self.lessons, number})

    def add_mistakes(self, mistakes: Iterable[Mistake]) -> None:
        """A known one keeps its schedule. Of too many, those that were learned go first."""
        known = {mistake.key: mistake for mistake in self.mistakes}
        for mistake in mistakes:
            known.setdefault(mistake.key, mistake)
        self.mistakes = sorted(known.values(), key=lambda one: one.due is not None)[
            -_MOST_MISTAKES:
        ]

    def due_mistakes(self, now: float) -> list[Mistake]:
        """The longest due first."""
        due = [one for one in self.mistakes if one.due is not None and one.due <= now]
        return sorted(due, key=lambda mistake: mistake.due or 0)

    def count_mistake(self, posed: Mistake, is_solved: bool, now: float) -> None:
        for mistake in self.due_mistakes(now):
            if mistake.key == posed.key:
                mistake.reschedule(is_solved, now)

    def merge(self, other: "Profile") -> None:
        """Takes in the progress of `other`, and loses none of its own. Preferences stay."""
        self.name = self.name or other.name
        for level, theirs in other.results.items():
            self.results[level] = list(map(max, self.results.get(level, theirs), theirs))
        if other.rated[2] > self.rated[2]:
            self.rated, self.volatility = other.rated, other.volatility
        history = sorted({*self.history, *other.history}, key=lambda rated: rated[2])
        self.history = history[-_LONGEST_HISTORY:]
        for series, rank in other.ranks.items():
            self.ranks[series] = max(self.ranks.get(series, 0), rank)
        self.streak = max(self.streak, other.streak)
        self.best_streak = max(self.best_streak, other.best_streak)
        self.daily = max(self.daily, other.daily)
        self.spoilt = list(dict.fromkeys([*other.spoilt, *self.spoilt]))[-_MOST_SPOILT:]
        self.lessons = sorted({*self.lessons, *other.lessons})
        further = {one.key: one for one in other.mistakes}
        self.mistakes = [
            max(own, further.get(own.key, own), key=lambda one: one.solved) for own in self.mistakes
        ]
        self.add_mistakes(other.mistakes)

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


def rated_against(session: SeatedGame) -> str | None:
    """The level, if the game is over and counts for the person's rating: it has two seats and the
    rulebook's start, and no hint was taken and no turn taken back."""
    level, outcome, game = level_of(session), session.outcome, session.game
    if not outcome or outcome.is_unfinished or level not in RATINGS or session.notes.is_helped:
        return None
    if outcome.reason == Reason.ABANDONED:
        return None  # The person chose our rule for a stalled game, knowing who would win by it.
    starts = [Position.start(2, game.start.minority, first=seat) for seat in (0, 1)]
    return level if game.start in starts else None


def level_of(session: SeatedGame) -> str | None:
    """The level that one person faces in all other seats, if that is the game."""
    levels = {seat.who for seat in session.seats if seat.is_bot}
    is_one = len(session.people) == 1 and len(levels) == 1
    return next(iter(levels & set(LEVELS)), None) if is_one else None
