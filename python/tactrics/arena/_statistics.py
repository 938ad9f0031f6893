"""Scores, Elo and the sequential test.

The unit of evidence is an opening, with all the games that were played from it. With two players
and one game from each side, its five possible scores make the pentanomial model.
"""

import math
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from tactrics._util.checks import real
from tactrics._util.intervals import Estimate, wilson
from tactrics.errors import SettingError

_PRIOR = 2
"""Imagined openings of the widest spread. They keep a few equal results from looking certain."""
_BISECTIONS = 45


@dataclass
class Sample:
    """The scores of sets of games, each from 0 to 1, by their openings. `par` is the score of
    equal bots."""

    par: float = 0.5
    sets: int = 0
    total: float = 0.0
    openings: dict[Hashable, tuple[int, float]] = field(default_factory=dict)
    """Each one's sets, and the sum of their scores."""
    counts: Counter[float] = field(default_factory=Counter)
    """The openings by their mean scores."""

    def add(self, opening: Hashable, score: float) -> None:
        sets, total = self.openings.get(opening, (0, 0.0))
        if sets:
            self.counts -= Counter([round(total / sets, 12)])
        self.openings[opening] = sets + 1, total + score
        self.counts[round((total + score) / (sets + 1), 12)] += 1
        self.sets += 1
        self.total += score

    def score(self) -> Estimate:
        """Wilson's interval, on as many coin tosses as would vary as much as these openings do."""
        if not self.sets:
            return Estimate(math.nan, 0.0, 1.0)
        mean, openings = self.total / self.sets, self.openings.values()
        weights = sum(sets**2 for sets, _ in openings)
        # Openings that were played unequally often are worth this many that were played alike.
        count = self.sets**2 / weights
        widest = mean * (1 - mean)
        if widest <= 0:
            return wilson(mean, count)
        spread = count * sum((total - sets * mean) ** 2 for sets, total in openings) / weights
        variance = (spread + _PRIOR * widest) / (count - 1 + _PRIOR)
        return wilson(mean, count * widest / variance)

    def elo(self) -> Estimate:
        return Estimate(*(elo_of(score, self.par) for score in self.score()))


def elo_of(score: float, par: float) -> float:
    """The lead in Elo that wins this share, if each seat wins in proportion to its strength."""
    if math.isnan(score):
        return math.nan
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score) * (1 - par) / par)


def score_of(elo: float, par: float) -> float:
    odds = math.pow(10, elo / 400) * par / (1 - par)
    return odds / (1 + odds)


@dataclass(frozen=True)
class Sprt:
    """A test of "the first bot leads by `elo1`" (H1) against "by `elo0`" (H0).

    `alpha` and `beta` are the chances of wrongly accepting H1 and H0.
    """

    elo0: float = 0.0
    elo1: float = 10.0
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        if real(self.elo0, "elo0", -2000, 2000) >= real(self.elo1, "elo1", -2000, 2000):
            raise SettingError("an SPRT needs elo0 below elo1")
        real(self.alpha, "alpha", 1e-9, 0.4)
        real(self.beta, "beta", 1e-9, 0.4)


def _misfit(sample: Sample, mean: float) -> float:
    """The log-likelihood that the sample loses if its openings must score `mean` on average.

    The likeliest distribution with that mean divides the observed share of each score by
    `1 + tilt * (score - mean)`. The tilt is the one that makes the loss largest, within the range
    that keeps the divisor positive for all scores from 0 to 1.
    """
    offsets = [(score - mean, count) for score, count in sample.counts.items()]
    low, high, tilt = -1 / (1 - mean), 1 / mean, 0.0
    for _ in range(_BISECTIONS):
        tilt = (low + high) / 2
        slope = sum(count * offset / (1 + tilt * offset) for offset, count in offsets)
        low, high = (tilt, high) if slope > 0 else (low, tilt)
    return sum(count * math.log1p(tilt * offset) for offset, count in offsets)


def log_likelihood_ratio(test: Sprt, sample: Sample) -> float:
    """The exact generalised ratio: each hypothesis takes the likeliest distribution it allows."""
    low, high = score_of(test.elo0, sample.par), score_of(test.elo1, sample.par)
    return _misfit(sample, low) - _misfit(sample, high)


def verdict(test: Sprt, sample: Sample) -> str | None:
    ratio = log_likelihood_ratio(test, sample)
    if ratio >= math.log((1 - test.beta) / test.alpha):
        return "H1"
    return "H0" if ratio <= math.log(test.beta / (1 - test.alpha)) else None
