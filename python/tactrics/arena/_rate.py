"""Placing one bot on the levels' scale, by short matches against the levels nearest to it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from tactrics._util import checks
from tactrics._util.intervals import Estimate, Z
from tactrics._util.tables import arrow_table, html_table
from tactrics._util.text import counted
from tactrics.arena._match import RATED_UNDER, match
from tactrics.arena._ratings import ELO_A_LOG_ODDS
from tactrics.arena._statistics import score_of
from tactrics.books import for_a_match
from tactrics.bots import LADDER, RATINGS, Given, entrants
from tactrics.errors import BotError, SettingError
from tactrics.game import Rules

_MOST_GAMES = 100_000
_FIRST_GAMES, _LATER_GAMES = 4, 20
"""Of a match while the bot's place is still sought, and afterwards."""
_SEEKING_MATCHES = 6
_NO_CAP = 2000


@dataclass(frozen=True)
class Opponent:
    level: str
    rating: int
    games: int
    points: float
    """The rated bot's. A game without a winner is half a point."""


@dataclass(frozen=True, repr=False)
class Rated:
    """A bot's rating on the levels' scale, and the games behind it."""

    bot: str
    rating: Estimate
    """For a bot that won or lost every game, one end of the interval is infinite."""
    games: int
    opponents: list[Opponent]
    """The weakest first."""

    def as_dict(self) -> dict[str, Any]:
        opponents = list(map(vars, self.opponents))
        return vars(self) | {"rating": self.rating.as_dict(), "opponents": opponents}

    def __str__(self) -> str:
        value, low, high = self.rating
        if math.isinf(low):
            return f"{self.bot} is rated at most {high:.0f}: it lost every game"
        if math.isinf(high):
            return f"{self.bot} is rated at least {low:.0f}: it won every game"
        return f"{self.bot} is rated {value:.0f} (95% interval {low:.0f} to {high:.0f})"

    def __repr__(self) -> str:
        return f"<{self}, from {counted(self.games, 'game')}>"

    def table(self) -> list[list[str]]:
        rows = [
            [one.level, str(one.rating), f"{one.games:,}", f"{one.points / one.games:.0%}"]
            for one in self.opponents
        ]
        return [["Against", "Rating", "Games", "Score"], *rows]

    def _repr_html_(self) -> str:
        return html_table(self.table(), str(self))

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with a row for each opponent."""
        kinds = {"level": "string", "rating": "int64", "games": "int64", "points": "double"}
        return arrow_table(
            **{
                name: (kind, [getattr(o, name) for o in self.opponents])
                for name, kind in kinds.items()
            }
        )


def rate(
    bot: Given,
    games: int = 300,
    *,
    seed: int = 0,
    threads: int | None = None,
    client: object = None,
    progress: Callable[[int, int], object] | None = None,
) -> Rated:
    """The bot's rating on the levels' scale, from `games` games, rounded up to whole pairs.

    It plays the rulebook's game for two under `nearest:10`, from even starts, as the levels did.
    After each few games, its next opponent is a level beside its rating so far.
    `threads`, `client` and `progress` are as for `match`.
    """
    games = 2 * math.ceil(checks.whole(games, "games", 1, _MOST_GAMES) / 2)
    if len(entered := entrants(bot)) != 1:
        raise SettingError("rate takes one bot; match compares several")
    rules = Rules(standoff=RATED_UNDER, max_turns=_NO_CAP)
    starts = for_a_match(rules.start(), rules, checks.seed(seed), 1)
    met: dict[str, Opponent] = {}
    played = matches = 0
    while played < games:
        level = _next_level(list(met.values()), matches)
        size = min(_FIRST_GAMES if matches < _SEEKING_MATCHES else _LATER_GAMES, games - played)
        result = match(
            [bot, f"{level}:name=its opponent"],
            size,
            openings=list(islice(starts, size // 2)),
            rules=rules,
            seed=(seed + matches) % 2**64,
            threads=threads,
            client=client,
        )
        if result.forfeits:
            raise BotError(f"{entered[0].label} forfeits: {result.forfeits[0].reason}")
        before = met.get(level, Opponent(level, RATINGS[level], 0, 0.0))
        points = before.points + size * result.standings[0].score.value
        met[level] = Opponent(level, before.rating, before.games + size, points)
        played, matches = played + size, matches + 1
        if progress:
            progress(played, games)
    opponents = sorted(met.values(), key=lambda opponent: opponent.rating)
    return Rated(entered[0].label, estimated(opponents), played, opponents)


def _next_level(met: list[Opponent], matches: int) -> str:
    """The two nearest levels take turns, so that no single level's habits decide the rating."""
    if not met:
        return LADDER[len(LADDER) // 2]
    rating = _likeliest(met)
    nearest = sorted(LADDER, key=lambda level: abs(RATINGS[level] - rating))
    if matches >= _SEEKING_MATCHES:
        return nearest[matches % 2]
    # While the bot has won or lost every game, its rating may be anywhere beyond.
    share = sum(one.points for one in met) / sum(one.games for one in met)
    step = 0 if 0 < share < 1 else 2 if share == 1 else -2
    return LADDER[min(max(LADDER.index(nearest[0]) + step, 0), len(LADDER) - 1)]


def _likeliest(met: list[Opponent]) -> float:
    """The rating at which the bot would expect its points. A perfect score loses half a point."""
    games = sum(one.games for one in met)
    points = min(max(sum(one.points for one in met), 0.5), games - 0.5)
    low, high = -10_000.0, 10_000.0
    while high - low > 0.01:
        middle = (low + high) / 2
        if sum(one.games * score_of(middle - one.rating, 0.5) for one in met) < points:
            low = middle
        else:
            high = middle
    return low


def estimated(met: list[Opponent]) -> Estimate:
    """The interval takes the games for independent. The two of a pair vary a little less."""
    rating = _likeliest(met)
    chances = [(one.games, score_of(rating - one.rating, 0.5)) for one in met]
    reach = Z * ELO_A_LOG_ODDS / math.sqrt(sum(games * p * (1 - p) for games, p in chances))
    share = sum(one.points for one in met) / sum(one.games for one in met)
    return Estimate(
        rating,
        -math.inf if share == 0 else rating - reach,
        math.inf if share == 1 else rating + reach,
    )
