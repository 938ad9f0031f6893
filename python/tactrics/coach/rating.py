"""A person's rating, by Mark Glickman's Glicko-2 system, against levels of known strength."""

import math
from typing import NamedTuple

from tactrics import _native
from tactrics._util.language import tr
from tactrics.bots import LADDER, RATINGS

USUAL_VOLATILITY = 0.06
_MOST_DEVIATION, _LEAST_DEVIATION = 350.0, 50.0
_LEVEL_DEVIATION = 30.0
"""The deviation of a level's own rating."""
_SETTLED_DEVIATION = 110.0
"""With a larger one, a rating is shown as a guess."""
_SCALE = 400 / math.log(10)


class Rating(NamedTuple):
    """A person's Glicko-2 rating, on the levels' scale."""

    value: float = 700.0
    deviation: float = _MOST_DEVIATION
    """The true rating lies within twice this, 19 times in 20."""

    def aged(self, days: float, volatility: float = USUAL_VOLATILITY) -> "Rating":
        """Each day without a game is a rating period."""
        deviation = math.sqrt(self.deviation**2 + (_SCALE * volatility) ** 2 * max(days, 0))
        return Rating(self.value, min(deviation, _MOST_DEVIATION))

    def played(self, level: str, score: float, volatility: float) -> tuple["Rating", float]:
        """The rating and its volatility, which says how erratic the results have been."""
        opponent = RATINGS[level], _LEVEL_DEVIATION, USUAL_VOLATILITY
        value, deviation, volatility = _native.rated((*self, volatility), opponent, score)
        return Rating(value, min(max(deviation, _LEAST_DEVIATION), _MOST_DEVIATION)), volatility

    def after(self, level: str, score: float) -> "Rating":
        return self.played(level, score, USUAL_VOLATILITY)[0]

    @property
    def level(self) -> str:
        """The level that gives the most even game: of two, the stronger."""
        return min(reversed(LADDER), key=lambda level: abs(RATINGS[level] - self.value))

    def in_words(self) -> str:
        if self.deviation > _SETTLED_DEVIATION:
            return tr("about {rating}, still uncertain", rating=50 * round(self.value / 50))
        return f"{self.value:.0f}"

    def __str__(self) -> str:
        return f"{self.value:.0f} ± {2 * self.deviation:.0f}"
