"""Why a game ended."""

from enum import Enum


class Reason(str, Enum):
    """Each member equals its text, as in `Reason.HOME == "home"`."""

    # In the order of the core's codes.
    HOME = "home"
    STANDOFF = "standoff"
    RESIGNATION = "resignation"
    AGREEMENT = "agreement"
    FORFEIT = "forfeit"
    TIME = "time"
    ABANDONED = "abandoned"
    CAP = "cap"

    def __str__(self) -> str:
        return self.value
