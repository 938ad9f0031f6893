"""A seat that was given up in a crowd, while the other people decide whether to play on."""

from typing import NamedTuple

from tactrics.game import SEATS, Game, Reason

STAND_IN = "level5"
REPLACED = "Replaced"
"""The tag that says who gave a seat up, when, and which bot played on."""
_LEAVING = "Leaving"
_REASONS = {str(reason): reason for reason in (Reason.RESIGNATION, Reason.TIME)}


class Leaving(NamedTuple):
    """It is kept in a tag, as in `resignation B AC`, and so is saved wherever the game is."""

    reason: Reason
    seat: int
    undecided: list[int]

    @staticmethod
    def of(game: Game, people: list[int]) -> "Leaving | None":
        if _LEAVING not in game.tags or game.outcome:
            return None
        reason, seat, asked, *_ = [*game.tags[_LEAVING].split(), "", "", ""]
        undecided = [other for other in people if SEATS[other] in asked and SEATS[other] != seat]
        if reason not in _REASONS or seat not in [SEATS[one] for one in people] or not undecided:
            return None  # The tag is somebody's own.
        return Leaving(_REASONS[reason], SEATS.index(seat), undecided)

    def keep(self, game: Game) -> None:
        """With nobody undecided, it is over."""
        asked = "".join(SEATS[other] for other in self.undecided)
        game.tags[_LEAVING] = f"{self.reason} {SEATS[self.seat]} {asked}"
        if not asked:
            del game.tags[_LEAVING]
