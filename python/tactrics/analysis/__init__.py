"""What the search thinks of a position, and of each turn of a game."""

from tactrics.analysis._many import PlayerSummary, Reviews, TurnRow, rows_of
from tactrics.analysis._position import (
    ANALYSIS_BOT,
    Analysis,
    Line,
    Proof,
    analyse,
    as_judged,
    proof_of,
)
from tactrics.analysis._review import (
    MARKS,
    REVIEW_BOT,
    REVIEW_NODES,
    Review,
    TurnReview,
    reviewed,
    turning_point,
)
from tactrics.analysis._sources import review

__all__ = [
    "ANALYSIS_BOT",
    "MARKS",
    "REVIEW_BOT",
    "REVIEW_NODES",
    "Analysis",
    "Line",
    "PlayerSummary",
    "Proof",
    "Review",
    "Reviews",
    "TurnReview",
    "TurnRow",
    "analyse",
    "as_judged",
    "proof_of",
    "review",
    "reviewed",
    "rows_of",
    "turning_point",
]
