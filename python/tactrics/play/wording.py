"""A session's state, and the choices of a new game, in words that every front end shows."""

from collections.abc import Iterable

from tactrics._util.language import marked, tr, trn
from tactrics._util.text import printable
from tactrics.game import SEATS, TERMINATION, Action, Game, Reason, Rules
from tactrics.play.clocks import DAY, seconds_a_turn
from tactrics.play.endings import BY_NEAREST, GIVING_UP, others_may_play_on
from tactrics.play.even import EXPLANATION, has_even_start
from tactrics.play.seated import SeatedGame

_NOTICED_ROUNDS = 3
_WITHOUT_WINNER = {
    Reason.STANDOFF: marked("Drawn by the standoff rule."),
    Reason.AGREEMENT: marked("Drawn by agreement."),
    Reason.CAP: marked("Unfinished: the turn cap was reached."),
}


def _termination(session: SeatedGame) -> str:
    """What the record says. It is in English, so our own formulas are said anew."""
    game, said = session.game, session.game.tags.get(TERMINATION, "").strip()
    if game.loser is not None and game.outcome and (formula := GIVING_UP.get(game.outcome.reason)):
        seat = session.seats[game.loser]
        if said == formula.format(name=seat.short_name):
            said = tr(formula, name=seat.label)
    if said == BY_NEAREST:
        said = tr(BY_NEAREST)
    said = printable(said[:200]) or tr("The game was stopped")
    return said[0].upper() + said[1:]


def ending(session: SeatedGame) -> str:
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


def resigning(session: SeatedGame, seat: int, has_stand_in: bool = True) -> str:
    """What will follow if that seat resigns."""
    if has_stand_in and others_may_play_on(session, seat):
        return tr("The others can play on, with the computer in your seat.")
    return tr("That ends the game for everybody.") if len(session.seats) > 2 else ""


def stall(session: SeatedGame) -> str:
    rounds = session.game.stalled // len(session.seats)
    return tr("Nobody has come nearer to home for {rounds} rounds.", rounds=rounds)


def by_nearest(session: SeatedGame) -> str:
    """The choice of ending a stalled game by our rule, with the result that it would have."""
    if (leader := session.game.leader) is None:
        return ""
    if leader in session.people:
        return tr("Nearest to home wins (ours): you")
    return tr("Nearest to home wins (ours): {name}", name=session.seats[leader].label)


def actions(turn: Iterable[Action | str]) -> str:
    return " ".join(tr("end") if action == "end" else str(action) for action in turn)


def duration(seconds: float) -> str:
    """A long time, as in "3 days"."""
    if (hours := round(seconds / 3600)) > 36:
        return trn("{count} day", "{count} days", round(hours / 24))
    if hours > 1:
        return trn("{count} hour", "{count} hours", hours)
    return trn("{count} minute", "{count} minutes", round(seconds / 60))


def _time_control(control: str) -> str:
    if each_turn := seconds_a_turn(control):
        return trn(
            "{count} day for each turn.", "{count} days for each turn.", int(each_turn // DAY)
        )
    return tr("Clock: {control} seconds.", control=control)


def rules_of(game: Game, control: str | None) -> str:
    """All that one who is invited to the game should know of its rules."""
    rules = game.rules
    said = [tr(RULES[rules.variant])]
    if rules.minority != "off":
        said.append(tr(RULES[rules.minority]))
    if rules.house:
        said.append(tr("House rules: {rules}", rules=house_rules(rules)))
    if has_even_start(game):
        said.append(tr(EXPLANATION))
    if rules.standoff_rounds:
        said.append(standoff_rule(rules))
    if control:
        said.append(_time_control(control))
    return " ".join(said)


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
