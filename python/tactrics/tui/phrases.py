"""Words that only the terminal game needs."""

from collections.abc import Iterable

from tactrics.game import SEATS, Action, Turn
from tactrics.play.session import Session


def headline(session: Session) -> str:
    """The result in a few words, for the one person at the board if there is one."""
    outcome = session.outcome
    if outcome is None or outcome.winner is None:
        return "A draw" if outcome and outcome.is_draw else "Game over"
    if len(session.people) == 1:
        return "★ You win! ★" if outcome.winner in session.people else "You lose"
    return f"★ {session.seats[outcome.winner].colour.title()} wins! ★"


def actions(turn: Iterable[Action]) -> str:
    return " ".join(map(str, turn))


def recent(turns: list[Turn]) -> str:
    last = turns[-1]
    if len(turns) == 1:
        return f"{SEATS[last.position.mover]} played {actions(last.actions)}"
    return f"{SEATS[turns[0].position.mover]} to {SEATS[last.position.mover]} have played"
