"""A game's review as a person reads it: own mistakes, accuracy, and the chances turn by turn."""

import math
from collections.abc import Sequence
from statistics import mean

from tactrics._util.language import marked, tr, trn
from tactrics._util.threads import Tick
from tactrics.analysis import REVIEW_BOT, TurnReview, as_judged, review, turning_point
from tactrics.bots import spec_of
from tactrics.coach.advice import reason_for
from tactrics.coach.mistakes import Mistake, judged
from tactrics.coach.reasons import Explanation, explain
from tactrics.game import Action, Game

VERDICTS = marked("slow"), marked("inaccuracy"), marked("mistake"), marked("blunder")
_KEPT_A_GAME = 3
"""So many of a game's worst turns come back as puzzles."""
_HALVING_LOSS = 0.15
"""A turn that gives away so much of its chance counts as 50% accurate."""


class GameReview:
    """`turns` grows by a turn with each call of `advance`, which any one thread may make."""

    def __init__(self, game: Game, bot: str = REVIEW_BOT) -> None:
        self.game, self._judged, self._bot = game, as_judged(game), spec_of(bot)
        self.turns: list[TurnReview] = []
        self.explanations: dict[int, Explanation] = {}
        """By its place in `turns`: why a turn was a mistake, wherever that is sure."""
        self.is_complete = False
        self._coming = review(game, self._bot)
        self._firsts = [turn.first for turn in game.turns()]

    def advance(self) -> None:
        if found := next(self._coming, None):
            if found.verdict:
                before = self.game.until(self._firsts[len(self.turns)])
                if why := explain(before, found.played.turns, found.best.turns):
                    self.explanations[len(self.turns)] = why
            self.turns.append(found)
        self.is_complete = found is None

    def mistakes(self, seat: int) -> list[int]:
        """Places in `turns`."""
        return [i for i, turn in enumerate(self.turns) if turn.seat == seat and turn.verdict]

    def tally(self, seat: int) -> list[str]:
        """The seat's faults in words, as in "2 blunders", the gravest first."""
        verdicts = [self.turns[place].verdict for place in self.mistakes(seat)]
        blunders, mistakes = verdicts.count("blunder"), verdicts.count("mistake")
        small = len(verdicts) - blunders - mistakes
        counts = [
            (blunders, trn("{count} blunder", "{count} blunders", blunders)),
            (mistakes, trn("{count} mistake", "{count} mistakes", mistakes)),
            (small, trn("{count} inaccuracy", "{count} inaccuracies", small)),
        ]
        return [text for count, text in counts if count] or [tr("no mistake")]

    def as_mistake(self, place: int) -> Mistake:
        """The turn at that place as a puzzle."""
        found, why = self.turns[place], self.explanations.get(place)
        past = self.game.actions[: self._firsts[place]]
        actions, played, better = (
            " ".join(map(str, some)) for some in (past, found.played.turns[0], found.best.turns[0])
        )
        kind = why.cause.kind if why else ""
        return Mistake(str(self.game.start), self.game.standoff, actions, played, better, kind)

    def to_practise(self, seat: int) -> list[int]:
        """The places of the seat's worst turns, which are worth a second try."""
        grave = [i for i in self.mistakes(seat) if self.turns[i].verdict in ("mistake", "blunder")]
        return sorted(sorted(grave, key=lambda place: -self.turns[place].weight)[:_KEPT_A_GAME])

    def accuracy(self, seat: int) -> float | None:
        """From 0 to 1, which is for a seat that never gave a chance away."""
        losses = [max(turn.weight, 0) for turn in self.turns if turn.seat == seat]
        return mean(math.pow(0.5, loss / _HALVING_LOSS) for loss in losses) if losses else None

    def turning_point(self) -> int | None:
        """The place of the turn that gave most away, whoever played it."""
        return turning_point(self.turns)

    def chances(self, seat: int) -> list[float | None]:
        """The seat's chance after each turn, if it is known yet. The last is the game's result.

        The search knows only the mover's chance. Among more than two seats, the seat's last one
        stands until its next, but is never more than the mover leaves.
        """
        players, outcome = self.game.start.players, self.game.outcome
        known, chances = 1 / players, list[float | None]()
        for turn in self.turns:
            left = 1 - turn.played.chance
            if turn.seat == seat:
                known = turn.played.chance
            else:
                known = left if players == 2 else min(known, left)
            chances.append(known)
        chances += [None] * (len(self._firsts) - len(chances))
        if chances and outcome and not outcome.is_unfinished:
            chances[-1] = 1 / players if outcome.is_draw else float(outcome.winner == seat)
        return chances

    def reason(self, place: int) -> str:
        """What the better turn at that place achieves."""
        return reason_for(self.game.turns()[place].position, self.turns[place].best.turns[0])

    def judge(self, place: int, turn: Sequence[Action], tick: Tick = None) -> TurnReview:
        """Another whole turn, in place of the one that was played there."""
        before = self._judged.until(self._firsts[place])
        return judged(before, turn, self._bot, self._judged is not self.game, tick)
