"""A seat that was given up in a multiplayer game, while the others decide whether to play on."""

from typing import NamedTuple

from tactrics.game import SEATS, Reason

_REASONS = {str(reason): reason for reason in (Reason.RESIGNATION, Reason.TIME)}


class Leaving(NamedTuple):
    reason: Reason
    seat: int
    undecided: list[int]
    """The people who have yet to say whether they play on."""

    @staticmethod
    def parse(text: str, people: list[int]) -> "Leaving | None":
        """None if the text is not what `str` writes for these people."""
        reason, seat, asked, *_ = [*text.split(), "", "", ""]
        undecided = [other for other in people if SEATS[other] in asked and SEATS[other] != seat]
        if reason not in _REASONS or seat not in [SEATS[one] for one in people] or not undecided:
            return None
        return Leaving(_REASONS[reason], SEATS.index(seat), undecided)

    def __str__(self) -> str:
        """As in `resignation B AC`."""
        asked = "".join(SEATS[other] for other in self.undecided)
        return f"{self.reason} {SEATS[self.seat]} {asked}"
