"""The `Termination` tag, which says in free text why a game ended away from the board."""

import re

from tactrics._native import Outcome
from tactrics._reason import Reason

TERMINATION = "Termination"

# The first that matches counts. A forfeit comes first because any error's text can follow it.
_PATTERNS = (
    (r" forfeits: ", Reason.FORFEIT),
    (r"resign", Reason.RESIGNATION),
    (r"forfeit(?! on time)(?<!time forfeit)", Reason.FORFEIT),
    (r"^(time|.*\b(on time|out of time|time forfeit|timeout)\b.*)$", Reason.TIME),
    (r"^cap$|turn cap", Reason.CAP),
    (r"^agreement$|\bdrawn?\b", Reason.AGREEMENT),
)


def reason_in(text: str) -> Reason:
    found = (reason for pattern, reason in _PATTERNS if re.search(pattern, text.strip().lower()))
    return next(found, Reason.ABANDONED)


def outcome_of(text: str, winner: int | None, drawn: bool) -> Outcome:
    """The result is as stated, whatever the text says. The text only gives the reason."""
    reason = Reason.AGREEMENT if drawn else reason_in(text)
    fits = drawn if reason == Reason.AGREEMENT else reason != Reason.CAP or winner is None
    return Outcome(winner, reason if fits else Reason.ABANDONED)
