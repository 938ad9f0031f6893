"""Scores, Elo and the sequential test.

The unit of evidence is a set: all the seatings on one opening. With two players that is a pair,
whose five possible scores make the pentanomial model.
"""

import math
from collections import Counter
from dataclasses import dataclass, field

from tactrics._util.checks import real
from tactrics._util.intervals import Estimate, wilson
from tactrics.errors import SettingError

_PRIOR = 2
"""Imagined sets of the widest spread. They keep a few equal results from looking like certainty."""
_BISECTIONS = 45


@dataclass
class Sample:
    """The scores of sets, each from 0 to 1. `par` is the score of equal bots."""

    par: float = 0.5
    count: int = 0
    total: float = 0.0
    squares: float = 0.0
    counts: Counter[float] = field(default_factory=Counter)

    def add(self, score: float) -> None:
        self.counts[round(score, 12)] += 1
        self.count += 1
        self.total += score
        self.squares += score * score

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else self.par

    def variance(self, widest: float) -> float:
        spread = max(self.squares - self.count * self.mean**2, 0.0)
        return (spread + _PRIOR * widest) / (max(self.count - 1, 0) + _PRIOR)

    def score(self) -> Estimate:
        """Wilson's interval, on as many coin tosses as would vary as much as these sets do."""
        widest = self.mean * (1 - self.mean)
        return wilson(self.mean, self.count * (widest / self.variance(widest) if widest > 0 else 1))

    def elo(self) -> Estimate:
        return Estimate(*(elo_of(score, self.par) for score in self.score()))


def elo_of(score: float, par: float) -> float:
    """The lead in Elo that wins this share, if each seat wins in proportion to its strength."""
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
    """The log-likelihood that the sample loses if its sets must score `mean` on average.

    The likeliest distribution with that mean divides the observed share of each score by
    `1 + tilt * (score - mean)`. The tilt is the one that makes the loss largest, within the range
    that keeps the divisor positive for all scores from 0 to 1.
    """
    offsets = [(score - mean, sets) for score, sets in sample.counts.items()]
    low, high, tilt = -1 / (1 - mean), 1 / mean, 0.0
    for _ in range(_BISECTIONS):
        tilt = (low + high) / 2
        slope = sum(sets * offset / (1 + tilt * offset) for offset, sets in offsets)
        low, high = (tilt, high) if slope > 0 else (low, tilt)
    return sum(sets * math.log1p(tilt * offset) for offset, sets in offsets)


def log_likelihood_ratio(test: Sprt, sample: Sample) -> float:
    """The exact generalised ratio: each hypothesis takes the likeliest distribution it allows."""
    low, high = score_of(test.elo0, sample.par), score_of(test.elo1, sample.par)
    return _misfit(sample, low) - _misfit(sample, high)


def verdict(test: Sprt, sample: Sample) -> str | None:
    ratio = log_likelihood_ratio(test, sample)
    if ratio >= math.log((1 - test.beta) / test.alpha):
        return "H1"
    return "H0" if ratio <= math.log(test.beta / (1 - test.alpha)) else None
