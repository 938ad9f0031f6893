"""What a ladder of bots says together: intervals, a verdict, and the best candidate."""

import math
from collections.abc import Sequence
from statistics import fmean, variance
from typing import Literal, NamedTuple

from tactrics._util.intervals import Estimate, Z, student
from tactrics.game import SEATS

TOLERANCE = 0.2
"""A seat's share is fair within this part of an even share: from 40% to 60% between two."""
FEWEST_BOTS = 3
"""Fewer cannot show that a set-up is fair, since their pet lines may happen to be even."""
_SURE = 3.29
"""For 99.9%. A best candidate is picked from several, so a lead of 95% would often be luck."""


class Measure(NamedTuple):
    """One bot's figure, and the variance that luck gives it."""

    value: float
    variance: float

    @staticmethod
    def of_share(count: float, games: int) -> "Measure":
        smoothed = (count + 2) / (games + 4)
        return Measure(count / games, smoothed * (1 - smoothed) / games)


def _luck(measures: Sequence[Measure]) -> float:
    """The standard error of their mean, for these very bots."""
    return math.sqrt(sum(measure.variance for measure in measures)) / len(measures)


def _disagreement(measures: Sequence[Measure]) -> float:
    """How far their mean might move with other bots, going by their spread beyond luck."""
    if len(measures) < 2:
        return 0.0
    values, variances = zip(*measures, strict=True)
    beyond_luck = max(variance(values) - fmean(variances), 0)
    return student(len(measures) - 1) * math.sqrt(beyond_luck / len(measures))


def pooled(measures: Sequence[Measure], most: float = 1.0) -> Estimate:
    """The bots' mean, which is from 0 to `most`. Its interval has both luck and disagreement."""
    if not measures:
        return Estimate(0.0, 0.0, most)
    mean = fmean(measure.value for measure in measures)
    reach = math.hypot(Z * _luck(measures), _disagreement(measures))
    return Estimate(mean, max(mean - reach, 0.0), min(mean + reach, most))


class Judgement(NamedTuple):
    """Whether a set-up is fair, unfair or undecided, and why."""

    verdict: Literal["fair", "unfair", "undecided"]
    reason: str
    favoured: tuple[int, ...] = ()
    """The seats that surely win too often, and those that surely win too seldom."""
    disfavoured: tuple[int, ...] = ()


def judged(seats: Sequence[Sequence[Measure]], decisive: float) -> Judgement:
    """`seats` has each seat's share of the wins by bot. `decisive` is the share of games won."""
    if decisive < 0.5:
        return Judgement("undecided", "most games have no winner")
    least, most = (1 - TOLERANCE) / len(seats), (1 + TOLERANCE) / len(seats)
    shares = list(map(pooled, seats))
    favoured = tuple(seat for seat, share in enumerate(shares) if share.low > most)
    disfavoured = tuple(seat for seat, share in enumerate(shares) if share.high < least)
    if favoured or disfavoured:
        named = " and ".join(SEATS[seat] for seat in favoured or disfavoured)
        reason = f"it favours {named}" if favoured else f"it works against {named}"
        return Judgement("unfair", reason, favoured, disfavoured)
    if len(seats[0]) < FEWEST_BOTS:
        return Judgement("undecided", f"it takes {FEWEST_BOTS} unlike bots to show fairness")
    singles = [pooled([measure]) for measures in seats for measure in measures]
    if any(single.low > most or single.high < least for single in singles):
        return Judgement("undecided", "the bots disagree: some find it unfair")
    if all(least <= share.low and share.high <= most for share in shares):
        return Judgement("fair", f"every seat wins {least:.0%} to {most:.0%}")
    return Judgement("undecided", "the intervals are too wide, and more games would narrow them")


class Separation(NamedTuple):
    """How the first candidate stands against the others."""

    is_clear: bool
    more_play: float
    """Otherwise, about so many times the games would rule luck out, if its lead stays as it is."""
    bots_disagree: bool
    """Whether the bots differ by more than that lead, which no number of games changes."""


def separation(first: Sequence[Measure], others: Sequence[Sequence[Measure]]) -> Separation:
    """Each is a candidate's flaw by bot. The first must have the least mean."""
    is_clear, more_play, bots_disagree = True, 1.0, False
    for other in others:
        gaps = [
            Measure(theirs.value - ours.value, theirs.variance + ours.variance)
            for ours, theirs in zip(first, other, strict=True)
        ]
        lead, luck, disagreement = fmean(g.value for g in gaps), _luck(gaps), _disagreement(gaps)
        if lead <= math.hypot(_SURE * luck, disagreement):
            is_clear, bots_disagree = False, bots_disagree or disagreement > lead
            # Twice what would just do, since the lead is itself uncertain.
            more_play = max(more_play, 2, 2 * (_SURE * luck / lead) ** 2 if lead > 0 else math.inf)
    return Separation(is_clear, more_play, bots_disagree)
