"""A session's state, and the choices of a new game, in words that every front end shows."""

from tactrics._checks import SEATS
from tactrics._records.termination import TERMINATION
from tactrics._text import counted, printable
from tactrics.game import Game, Reason
from tactrics.session._rating import RATINGS
from tactrics.session._seats import HUMAN
from tactrics.session._session import Session

_NOTICED_ROUNDS = 3
_WITHOUT_WINNER = {
    Reason.STANDOFF: "Drawn by the standoff rule.",
    Reason.AGREEMENT: "Drawn by agreement.",
    Reason.CAP: "Unfinished: the turn cap was reached.",
}


def ending(session: Session) -> str:
    """How the game ended."""
    game, outcome = session.game, session.outcome
    if outcome is None:
        return ""
    said = printable(game.tags.get(TERMINATION, "").strip()[:200] or "The game was stopped")
    said = said[0].upper() + said[1:]
    if outcome.winner is None:
        return _WITHOUT_WINNER.get(outcome.reason, f"{said}.")
    winner = session.called(outcome.winner)
    if outcome.reason == Reason.STANDOFF:
        record = counted(game.records[outcome.winner], "pip")
        return f"{winner} wins by the standoff rule, with a record of {record}."
    if outcome.reason != Reason.HOME:
        return f"{said}: {winner} wins."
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


def seat_kind(who: str) -> str:
    if who == HUMAN:
        return "A person at this keyboard."
    rated = f", rated {RATINGS[who]}" if who in RATINGS else ""
    return f"{who}{rated}: {_LEVELS[who]}."


RULES = {
    "crossing": "The basic game: turn towers, and bring your six routers home.",
    "advanced": "Crossing Advanced: two riders each, which claim towers and lock the others out.",
    "off": "No minority rule: you may turn a tower only where nobody has more routers.",
    "turn": "Two controllers each. One opens every occupied tower for the rest of a turn.",
    "action": "Two controllers each. One buys one step of a tower where you are outnumbered.",
}
_LEVELS = {
    "beginner": "races, and makes a random move now and then",
    "level1": "wanders towards home, and ignores you",
    "level2": "races carelessly, and ignores you",
    "level3": "races carelessly, and begins to notice you",
    "casual": "races well, one action at a time",
    "club": "races well, and plans its whole turn",
    "level4": "races well, and sometimes gets in your way",
    "level5": "blocks you, but misjudges positions",
    "strong": "looks at your reply, and judges by simple rules",
    "level6": "blocks and holds, with frequent slips",
    "level7": "judges well, but sees few of its turns",
    "level8": "judges well, and slips now and then",
    "level9": "seldom slips, but does not look at your reply",
    "level10": "glances at your replies",
    "level11": "checks your replies",
    "expert": "looks two whole turns ahead",
    "level12": "looks several turns ahead",
    "master": "the full engine, with half a second for a turn",
}
