"""How a record says that its game ended away from the board.

`Ending` holds the facts: a reason, and the seat that gave the game up. `Termination` is free text
for people. A record without `Ending` has a reason only if its `Termination` is a fixed formula.
"""

import re

from tactrics.errors import NotationError
from tactrics.game._names import SEATS
from tactrics.game._reason import Reason

ENDING, TERMINATION = "Ending", "Termination"
DECLARED = {str(reason): reason for reason in Reason if reason not in ("home", "standoff")}
"""The reasons that the moves do not show, by their names."""

_WORDS = DECLARED | {"resigned": Reason.RESIGNATION, "time forfeit": Reason.TIME}
_DEEDS = {
    "resign(?:ed|s)": Reason.RESIGNATION,
    "forfeits(?:: .*)?": Reason.FORFEIT,
    "los(?:es|t) on time": Reason.TIME,
}
_LONGEST_LABEL = 14


def ending_text(reason: Reason, loser: int | None) -> str:
    return str(reason) if loser is None else f"{reason} {SEATS[loser]}"


def stated_ending(text: str, players: int) -> tuple[Reason, int | None]:
    """The reason and the loser in an `Ending` tag."""
    name, *rest = text.lower().split() or [""]
    seats = [[seat] for seat in SEATS[:players].lower()]
    if name not in DECLARED or rest not in [[], *seats]:
        raise NotationError(
            f"{ENDING} is {text[:24]!r}, not one of {', '.join(DECLARED)} and perhaps a seat"
        )
    return DECLARED[name], seats.index(rest) if rest else None


def formula_in(tags: dict[str, str], players: int) -> tuple[Reason, int | None]:
    """The same, if all of `Termination` is a reason's name, or a seat and what it did."""
    text, colours = tags.get(TERMINATION, "").strip(), tags.get("Colours", "").split()
    for deed, reason in _DEEDS.items():
        if found := re.fullmatch(rf"(.{{1,200}}?) {deed}\.?", text, re.IGNORECASE | re.DOTALL):
            names = [tags.get(seat, seat) for seat in SEATS[:players]]
            labels = [f"{name[: _LONGEST_LABEL - 1]}…" for name in names]
            for called in (SEATS[:players], colours[:players], names, labels):
                if found[1].lower() in (known := [name.lower() for name in called]):
                    return reason, known.index(found[1].lower())
    return _WORDS.get(text.lower(), Reason.ABANDONED), None
