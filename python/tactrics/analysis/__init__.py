"""What the search thinks of a position, and of each turn of a game."""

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
    review,
    reviewed,
    turning_point,
)

__all__ = [
    "ANALYSIS_BOT",
    "MARKS",
    "REVIEW_BOT",
    "REVIEW_NODES",
    "Analysis",
    "Line",
    "Proof",
    "Review",
    "TurnReview",
    "analyse",
    "as_judged",
    "proof_of",
    "review",
    "reviewed",
    "turning_point",
]
