"""A session's state, and the choices of a new game, in words that every front end shows."""

from tactrics._util.text import counted, printable
from tactrics.game import SEATS, TERMINATION, Game, Reason, Rules
from tactrics.play.session import Session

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


def standoff_rule(rules: Rules) -> str:
    """One line on a choice of "New game"."""
    if not (rounds := rules.standoff_rounds):
        return "Without a standoff rule, two good players can block each other for ever."
    then = "whoever came nearest to home wins" if rules.nearest_wins else "the game is drawn"
    return f"After {rounds} rounds without progress, {then}."


_HOUSE = {
    "goal": "{} routers on the target's ring are enough to win.",
    "majority=strict": "A tower is free only where you have more routers than each opponent.",
    "majority=none": "Every tower where you have a router is free, whoever has more.",
    "safe": "A router on its own target's ring is safe: nobody else may turn it away.",
    "actions": "A full turn has {} actions at most.",
    "actions=1": "Every turn has one action.",
    "opening": "The first turn already has {} actions.",
    "controllers": "Each seat has {} controllers.",
    "controllers=1": "Each seat has one controller.",
    "controllers=each": "Each seat has one controller, and gets it back after every turn.",
    "komi": "In a standoff, {} is added to A's record.",
}


def house_rules(rules: Rules) -> str:
    """A sentence for each house rule in force."""
    settings = [setting.split("=") for setting in rules.house.split(",") if setting]
    return " ".join((_HOUSE.get(f"{k}={v}") or _HOUSE[k]).format(v) for k, v in settings)


RULES = {
    "crossing": "The basic game: turn towers, and bring your routers home.",
    "advanced": "Crossing Advanced: two riders each, which claim towers and lock the others out.",
    "off": "No minority rule: you may turn a tower only where nobody has more routers.",
    "turn": "Two controllers each. One opens every occupied tower for the rest of a turn.",
    "action": "Two controllers each. One buys one step of a tower where you are outnumbered.",
}
