"""Matches between bots, with error bars. docs/script/bots.md is the manual."""

from tactrics._util.intervals import Estimate
from tactrics.arena._match import RATED_UNDER, match
from tactrics.arena._rate import Opponent, Rated, rate
from tactrics.arena._results import Forfeit, MatchFailed, MatchInterrupted, MatchResult, Standing
from tactrics.arena._schedule import read_openings
from tactrics.arena._statistics import Sprt, elo_of, score_of

__all__ = [
    "RATED_UNDER",
    "Estimate",
    "Forfeit",
    "MatchFailed",
    "MatchInterrupted",
    "MatchResult",
    "Opponent",
    "Rated",
    "Sprt",
    "Standing",
    "elo_of",
    "match",
    "rate",
    "read_openings",
    "score_of",
]
