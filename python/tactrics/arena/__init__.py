"""Matches between bots, with error bars. docs/strength.md is the manual."""

from tactrics._util.intervals import Estimate
from tactrics.arena._match import RATED_UNDER, match
from tactrics.arena._results import Forfeit, MatchFailed, MatchInterrupted, MatchResult, Standing
from tactrics.arena._schedule import read_openings
from tactrics.arena._statistics import Sprt

__all__ = [
    "RATED_UNDER",
    "Estimate",
    "Forfeit",
    "MatchFailed",
    "MatchInterrupted",
    "MatchResult",
    "Sprt",
    "Standing",
    "match",
    "read_openings",
]
