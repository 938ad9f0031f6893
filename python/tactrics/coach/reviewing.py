"""A game's review as a person reads it: own mistakes, accuracy, and the chances turn by turn."""

import math
from collections.abc import Sequence
from statistics import mean

from tactrics._util.language import marked, tr
from tactrics._util.threads import Tick
from tactrics.analysis import REVIEW_BOT, TurnReview, as_judged, review, reviewed, turning_point
from tactrics.bots import BotSpec, history, spec_of
from tactrics.coach.advice import reason_for
from tactrics.errors import IllegalActionError
from tactrics.game import Action, Game

VERDICTS = marked("slow"), marked("inaccuracy"), marked("mistake"), marked("blunder")
_HALVING_LOSS = 0.15
"""A turn that gives away so much of its chance counts as 50% accurate."""


class GameReview:
    """`turns` grows by a turn with each call of `advance`, which any one thread may make."""

    def __init__(self, game: Game, bot: str = REVIEW_BOT) -> None:
        self.game, self._judged, self._bot = game, as_judged(game), spec_of(bot)
        self.turns: list[TurnReview] = []
        self.is_complete = False
        self._coming, self._count = review(game, self._bot), len(game.turns())

    def advance(self) -> None:
        if found := next(self._coming, None):
            self.turns.append(found)
        self.is_complete = found is None

    def mistakes(self, seat: int) -> list[int]:
        """Places in `turns`."""
        return [i for i, turn in enumerate(self.turns) if turn.seat == seat and turn.verdict]

    def accuracy(self, seat: int) -> float | None:
        """From 0 to 1, which is for a seat that never gave a chance away."""
        losses = [max(turn.weight, 0) for turn in self.turns if turn.seat == seat]
        return mean(math.pow(0.5, loss / _HALVING_LOSS) for loss in losses) if losses else None

    def turning_point(self) -> int | None:
        """The place of the turn that gave most away, whoever played it."""
        return turning_point(self.turns)

    def chances(self, seat: int) -> list[float | None]:
        """The seat's chance after each turn, if it is known yet. The last is the game's result.

        The search knows only the mover's chance. In a crowd, the seat's last one stands until its
        next, but is never more than the mover leaves.
        """
        players, outcome = self.game.start.players, self.game.outcome
        known, chances = 1 / players, list[float | None]()
        for turn in self.turns:
            left = 1 - turn.played.chance
            known = 1 - left if turn.seat == seat else left if players == 2 else min(known, left)
            chances.append(known)
        chances += [None] * (self._count - len(chances))
        if chances and outcome and not outcome.is_unfinished:
            chances[-1] = 1 / players if outcome.is_draw else float(outcome.winner == seat)
        return chances

    def reason(self, place: int) -> str:
        """What the better turn at that place achieves."""
        return reason_for(self.game.turns()[place].position, self.turns[place].best.turns[0])

    def judge(self, place: int, turn: Sequence[Action], tick: Tick = None) -> TurnReview:
        """Another whole turn, in place of the one that was played there."""
        before = self._judged.until(self.game.turns()[place].first)
        return judged(before, turn, self._bot, self._judged is not self.game, tick)


def judged(
    before: Game, turn: Sequence[Action], bot: BotSpec, can_draw: bool, tick: Tick
) -> TurnReview:
    """A whole turn from where `before` stands, beside the best one."""
    end = before.position.play(list(turn))
    turns = end.turn - before.position.turn + (end.winner is not None)
    if turns != 1 or (end.actions_used and end.winner is None):
        raise IllegalActionError("that is not one whole turn")
    return reviewed(history(before), before.position, turn, bot, can_draw, tick)


def verdict_on_a_try(found: TurnReview) -> str:
    chances = {"chance": f"{found.played.chance:.0%}", "best": f"{found.best.chance:.0%}"}
    if found.verdict == "slow":
        return tr("Not yet: there is a quicker win.")
    if found.verdict:
        return tr("Not yet: that leaves a chance of {chance}, and the best turn {best}.", **chances)
    return tr("Well found! That keeps a chance of {chance}.", **chances)
