"""How a game ends: on the board, or because somebody says so."""

from tactrics._native import Outcome, Position, Rules
from tactrics._util.checks import instance, whole
from tactrics.errors import IllegalActionError, SettingError
from tactrics.game._main_line import MainLine
from tactrics.game._reason import Reason
from tactrics.game._records.termination import DECLARED, TERMINATION


class DecidedLine(MainLine):
    """A main line with its tags and its outcome, which can also be declared."""

    def __init__(self, start: Position, rules: Rules) -> None:
        super().__init__(start, rules)
        self.tags: dict[str, str] = {}
        self._declared: Outcome | None = None
        self._loser: int | None = None

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on."""
        if outcome := self.state.outcome or self._declared:
            return outcome
        return Outcome(None, Reason.ABANDONED) if TERMINATION in self.tags else None

    @property
    def loser(self) -> int | None:
        """The seat that resigned, forfeited or ran out of time, if the game ended so."""
        return self._loser

    @property
    def winner(self) -> int | None:
        """The outcome's winner. It is None in a draw too, so ask `outcome` if the game is over."""
        return outcome.winner if (outcome := self.outcome) else None

    def stop(self, reason: str, winner: int | None = None) -> None:
        """Ends the game away from the board. The record keeps the text of `reason`.

        It counts as a `Reason` only if it is just that reason's name: `stop("agreement")` is a
        draw. Any other text means "abandoned", and with no winner such a game is unfinished.
        """
        seat = None if winner is None else whole(winner, "winner", 0, self.start.players - 1)
        kind = DECLARED.get(instance(reason, str, "reason").strip().lower(), Reason.ABANDONED)
        if seat is not None and kind in (Reason.AGREEMENT, Reason.CAP):
            raise SettingError(f"a game that ends by {kind} has no winner")
        self.declare(Outcome(seat, kind), None, reason)

    def resign(self, seat: int, reason: str = "resignation") -> None:
        """`seat` resigns, whatever the text of `reason` says. See `concede`."""
        self.concede(seat, Reason.RESIGNATION, reason)

    def concede(self, seat: int, reason: Reason, text: str | None = None) -> None:
        """`seat` loses by resignation, forfeit or time. Only with two seats does another win."""
        if reason not in (Reason.RESIGNATION, Reason.FORFEIT, Reason.TIME):
            raise SettingError(f"a seat loses by resignation, forfeit or time, not by {reason}")
        outcome = self.state.conceded(seat, reason).outcome
        self.declare(outcome, int(seat), reason if text is None else text)

    def declare(self, outcome: Outcome | None, loser: int | None, text: str) -> None:
        """Ends the game with an outcome that was decided elsewhere, as by a server."""
        if self.outcome:
            raise IllegalActionError(f"the game is already over, {self.outcome}")
        self.tags[TERMINATION] = str(instance(text, str, "reason"))
        self._declared, self._loser = outcome, loser

    def resume(self) -> None:
        """Takes back `stop`, `resign` or `concede`."""
        self._declared = self._loser = None
        self.tags.pop(TERMINATION, None)
