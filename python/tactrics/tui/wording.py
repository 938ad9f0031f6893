"""A session's state in words."""

from tactrics._checks import SEATS
from tactrics._records.termination import TERMINATION
from tactrics._text import counted
from tactrics.game import Game, Reason
from tactrics.session import Session
from tactrics.tui.looks import harmless

_NOTICED_ROUNDS = 3
_WITHOUT_WINNER = {
    Reason.STANDOFF: "Drawn by the standoff rule.",
    Reason.AGREEMENT: "Drawn by agreement.",
    Reason.CAP: "Unfinished: the turn cap was reached.",
}


def rotations(game: Game) -> int:
    return sum(action.tower is not None for action in game.actions)


def ending(session: Session) -> str:
    """How the game ended."""
    game, outcome = session.game, session.outcome
    if outcome is None:
        return ""
    said = harmless(game.tags.get(TERMINATION, "").strip() or "The game was stopped", 200)
    said = said[0].upper() + said[1:]
    if outcome.winner is None:
        return _WITHOUT_WINNER.get(outcome.reason, f"{said}.")
    winner = session.seats[outcome.winner].label
    if outcome.reason == Reason.STANDOFF:
        record = counted(game.records[outcome.winner], "pip")
        return f"{winner} wins by the standoff rule, with a record of {record}."
    if outcome.reason != Reason.HOME:
        return f"{said}: {winner} wins."
    if len(session.seats) == 1:
        return f"Solved in {rotations(game)} actions."
    return f"{winner} wins in turn {game.position.turn}."


def clock(game: Game) -> str:
    """The standoff clock, or without a rule how long the game has stood still."""
    if game.outcome and game.outcome.reason != Reason.STANDOFF:
        return ""
    if verdict := game.verdict:
        then = "a draw" if verdict.winner is None else f"{SEATS[verdict.winner]} wins"
        return f" Clock {game.clock}, then {then}" if game.clock else f" Clock 0: {then}"
    rounds = game.stalled // game.start.players
    is_noticed = rounds >= _NOTICED_ROUNDS and game.start.players > 1
    return f" No progress in {rounds} rounds" * is_noticed


def standoff_rule(rule: str) -> str:
    """One line on a choice of "New game"."""
    mode, _, rounds = rule.partition(":")
    if mode == "off":
        return "Without a standoff rule, two good players can block each other for ever."
    then = "the game is drawn" if mode == "draw" else "whoever came nearest to home wins"
    return f"After {rounds} rounds without progress, {then}."
