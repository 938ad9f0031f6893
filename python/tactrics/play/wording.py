"""A session's state, and the choices of a new game, in words that every front end shows."""

from tactrics._util.language import marked, tr, trn
from tactrics._util.text import printable
from tactrics.game import SEATS, TERMINATION, Game, Reason, Rules
from tactrics.play.session import GIVING_UP, Session

_NOTICED_ROUNDS = 3
_WITHOUT_WINNER = {
    Reason.STANDOFF: marked("Drawn by the standoff rule."),
    Reason.AGREEMENT: marked("Drawn by agreement."),
    Reason.CAP: marked("Unfinished: the turn cap was reached."),
}


def _termination(session: Session) -> str:
    """What the record says. It is in English, so our own formulas are said anew."""
    game, said = session.game, session.game.tags.get(TERMINATION, "").strip()
    if game.loser is not None and game.outcome and (formula := GIVING_UP.get(game.outcome.reason)):
        seat = session.seats[game.loser]
        if said == formula.format(name=seat.short_name):
            said = tr(formula, name=seat.label)
    said = printable(said[:200]) or tr("The game was stopped")
    return said[0].upper() + said[1:]


def ending(session: Session) -> str:
    """How the game ended."""
    game, outcome = session.game, session.outcome
    if outcome is None:
        return ""
    if outcome.winner is None:
        return tr(_WITHOUT_WINNER.get(outcome.reason, "")) or f"{_termination(session)}."
    winner = session.called(outcome.winner)
    if outcome.reason == Reason.STANDOFF:
        return trn(
            "{winner} wins by the standoff rule, with a record of {count} pip.",
            "{winner} wins by the standoff rule, with a record of {count} pips.",
            game.records[outcome.winner],
            winner=winner,
        )
    if outcome.reason != Reason.HOME:
        return tr("{cause}: {winner} wins.", cause=_termination(session), winner=winner)
    return tr("{winner} wins in turn {turn}.", winner=winner, turn=game.position.turn)


def clock(game: Game) -> str:
    """The standoff clock, or without a rule how long the game has stood still."""
    if game.outcome and game.outcome.reason != Reason.STANDOFF:
        return ""
    if verdict := game.verdict:
        then = (
            tr("a draw")
            if verdict.winner is None
            else tr("{seat} wins", seat=SEATS[verdict.winner])
        )
        if not game.clock:
            return " " + tr("Clock 0: {then}", then=then)
        return " " + tr("Clock {turns}, then {then}", turns=game.clock, then=then)
    rounds = game.stalled // game.start.players
    is_noticed = rounds >= _NOTICED_ROUNDS and game.start.players > 1
    return " " + tr("No progress in {rounds} rounds", rounds=rounds) if is_noticed else ""


def standoff_rule(rules: Rules) -> str:
    """One line on a choice of "New game"."""
    if not (rounds := rules.standoff_rounds):
        return tr("Without a standoff rule, two good players can block each other for ever.")
    if rules.nearest_wins:
        return tr(
            "After {rounds} rounds without progress, whoever came nearest to home wins.",
            rounds=rounds,
        )
    return tr("After {rounds} rounds without progress, the game is drawn.", rounds=rounds)


def resigning(session: Session, seat: int) -> str:
    """What will follow if that seat resigns."""
    if session.could_be_replaced(seat):
        return tr("The others can play on, with the computer in your seat.")
    return tr("That ends the game for everybody.") if len(session.seats) > 2 else ""


_HOUSE = {
    "goal": marked("{value} routers on the target's ring are enough to win."),
    "majority=strict": marked(
        "A tower is free only where you have more routers than each opponent."
    ),
    "majority=none": marked("Every tower where you have a router is free, whoever has more."),
    "safe": marked("A router on its own target's ring is safe: nobody else may turn it away."),
    "actions": marked("A full turn has {value} actions at most."),
    "actions=1": marked("Every turn has one action."),
    "opening": marked("The first turn already has {value} actions."),
    "controllers": marked("Each seat has {value} controllers."),
    "controllers=1": marked("Each seat has one controller."),
    "controllers=each": marked("Each seat has one controller, and gets it back after every turn."),
    "komi": marked("In a standoff, {value} is added to A's record."),
}


def house_rules(rules: Rules) -> str:
    """A sentence for each house rule in force."""
    settings = [setting.split("=") for setting in rules.house.split(",") if setting]
    return " ".join(tr(_HOUSE.get(f"{k}={v}") or _HOUSE[k], value=v) for k, v in settings)


RULES = {
    "crossing": marked("The basic game: turn towers, and bring your routers home."),
    "advanced": marked(
        "Crossing Advanced: two riders each, which claim towers and lock the others out."
    ),
    "off": marked("No minority rule: you may turn a tower only where nobody has more routers."),
    "turn": marked("Two controllers each. One opens every occupied tower for the rest of a turn."),
    "action": marked(
        "Two controllers each. One buys one step of a tower where you are outnumbered."
    ),
}
