"""95% confidence intervals."""

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

Z = 1.959964
_STUDENT = (12.706, 4.303, 3.182, 2.776, 2.571)


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    def as_dict(self) -> dict[str, float | None]:
        """For JSON, in which a number that is infinite or unknown is None."""
        return {name: n if math.isfinite(n) else None for name, n in self._asdict().items()}


def wilson(share: float, trials: float) -> Estimate:
    if trials == 0:
        return Estimate(share, 0.0, 1.0)
    shrink = Z * Z / trials
    middle = (share + shrink / 2) / (1 + shrink)
    reach = math.sqrt(shrink * share * (1 - share) + shrink * shrink / 4) / (1 + shrink)
    return Estimate(
        share, middle - reach if share > 0 else 0.0, middle + reach if share < 1 else 1.0
    )


def student(freedom: int) -> float:
    """What stands for `Z` when a spread is estimated with so many degrees of freedom."""
    if freedom <= len(_STUDENT):
        return _STUDENT[freedom - 1]
    return Z + 2.37 / freedom + 3.3 / freedom**2


def mean_of(values: Sequence[float]) -> Estimate:
    if len(values) < 2:
        return Estimate(fmean(values), -math.inf, math.inf)
    mean, reach = fmean(values), student(len(values) - 1) * stdev(values) / math.sqrt(len(values))
    return Estimate(mean, mean - reach, mean + reach)


def percent(share: Estimate) -> str:
    return f"{share.value:.1%} ({share.low:.1%} to {share.high:.1%})"
