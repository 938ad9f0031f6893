"""A person's rating, by Mark Glickman's Glicko system, against levels of known strength."""

import math
from typing import NamedTuple

from tactrics.coach.levels import LADDER, RATINGS

_SLOPE = math.log(10) / 400
_MOST_DOUBT, _LEAST_DOUBT = 350.0, 50.0
_DOUBT_A_DAY = 18.0
"""After a year without a game, little is known again."""


class Rating(NamedTuple):
    value: float = 700.0
    deviation: float = _MOST_DOUBT
    """The true rating lies within twice this, 19 times in 20."""

    def aged(self, days: float) -> "Rating":
        doubt = math.sqrt(self.deviation**2 + _DOUBT_A_DAY**2 * max(days, 0))
        return Rating(self.value, min(doubt, _MOST_DOUBT))

    def after(self, level: str, score: float) -> "Rating":
        expected = 1 / (1 + math.exp(_SLOPE * (RATINGS[level] - self.value)))
        variance = 1 / (self.deviation**-2 + _SLOPE**2 * expected * (1 - expected))
        value = self.value + _SLOPE * variance * (score - expected)
        return Rating(value, max(math.sqrt(variance), _LEAST_DOUBT))

    @property
    def level(self) -> str:
        """The level that gives the most even game."""
        return min(LADDER, key=lambda level: abs(RATINGS[level] - self.value))

    def __str__(self) -> str:
        return f"{self.value:.0f} ± {2 * self.deviation:.0f}"
