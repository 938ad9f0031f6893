"""A person's own mistakes, which come back as puzzles at growing intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from msgspec import Meta

from tactrics._util.language import tr
from tactrics._util.threads import Tick
from tactrics.analysis import REVIEW_BOT, TurnReview, as_judged, reviewed
from tactrics.bots import BotSpec, history
from tactrics.coach.reasons import THEMES, Explanation, explain
from tactrics.errors import IllegalActionError
from tactrics.game import Action, Game, Position
from tactrics.play.clocks import DAY

_INTERVALS = (DAY, 3 * DAY, 7 * DAY, 21 * DAY, 60 * DAY)
"""The seconds until a mistake comes back, after it has been solved once, twice and so on."""
_AFTER_A_FAILURE = 600
_Short = Annotated[str, Meta(max_length=300)]


class Attempt(NamedTuple):
    """The verdict on a try at finding a better turn."""

    is_good: bool
    text: str
    explanation: Explanation | None = None


def judged(
    before: Game, turn: Sequence[Action], bot: BotSpec, can_draw: bool, tick: Tick
) -> TurnReview:
    """A whole turn from where `before` stands, beside the best one."""
    end = before.position.play(list(turn))
    turns = end.turn - before.position.turn + (end.winner is not None)
    if turns != 1 or (end.actions_used and end.winner is None):
        raise IllegalActionError("that is not one whole turn")
    return reviewed(history(before), before.position, turn, bot, can_draw, tick)


def _verdict(found: TurnReview) -> str:
    chances = {"chance": f"{found.played.chance:.0%}", "best": f"{found.best.chance:.0%}"}
    if found.verdict == "slow":
        return tr("Not yet: there is a quicker win.")
    if found.verdict:
        return tr("Not yet: that leaves a chance of {chance}, and the best turn {best}.", **chances)
    return tr("Well found! That keeps a chance of {chance}.", **chances)


@dataclass
class Mistake:
    """A turn of a game that has a better one. Actions are text, with spaces between them."""

    start: _Short
    standoff: _Short
    actions: Annotated[str, Meta(max_length=40_000)]
    """Those of the game before the turn."""
    played: _Short
    better: _Short
    kind: _Short = ""
    """That of its reason, if it has one."""
    solved: Annotated[int, Meta(ge=0, lt=1000)] = 0
    """How many times in a row it has been solved."""
    due: Annotated[float, Meta(ge=0, lt=1e12)] | None = 0.0
    """The Unix time from which it is to be posed. None once it has been learned."""

    @property
    def key(self) -> tuple[str, str]:
        return self.start, self.actions

    @property
    def theme(self) -> str:
        return tr(THEMES[self.kind]) if self.kind in THEMES else tr("Find the better turn")

    def game(self) -> Game:
        """The game up to the turn."""
        game = Game(Position(self.start), standoff=self.standoff)
        for action in self.actions.split():
            game.play(action)
        return game

    def reschedule(self, is_solved: bool, now: float) -> None:
        if not is_solved:
            self.solved, self.due = 0, now + _AFTER_A_FAILURE
        elif self.solved < len(_INTERVALS):
            self.solved, self.due = self.solved + 1, now + _INTERVALS[self.solved]
        else:
            self.due = None

    def judge(self, turn: Sequence[Action | str], tick: Tick = None) -> Attempt:
        """Any whole turn that is about as good as the better one solves it."""
        before, after = self.game(), self.game()
        for action in turn:
            after.play(action)
        if after.position == before.position.play(self.better):
            return Attempt(True, tr("Well found!"))
        tried, past = after.actions[before.action_count :], as_judged(after)
        found = judged(past.until(before.action_count), tried, BotSpec(REVIEW_BOT), False, tick)
        if after.position == before.position.play(self.played) and not found.verdict:
            return Attempt(False, tr("That is the turn that was played in the game."))
        if not found.verdict:
            return Attempt(True, _verdict(found))
        why = explain(before, found.played.turns, found.best.turns, tick)
        return Attempt(False, _verdict(found), why)
