"""What the games say about each set-up."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tactrics._util.intervals import Estimate, wilson
from tactrics.game import Position, Rules


@dataclass(frozen=True)
class Trial:
    """The distinct games from one set-up, with one bot in every seat."""

    bot: str
    games: int
    wins: list[int]
    turns: int

    @property
    def shares(self) -> list[float]:
        """Each seat's share of the games that somebody won."""
        return [wins / max(sum(self.wins), 1) for wins in self.wins]

    @property
    def intervals(self) -> list[Estimate]:
        return [wilson(share, sum(self.wins)) for share in self.shares]

    @property
    def decisive(self) -> float:
        """The share of the games that somebody won."""
        return sum(self.wins) / self.games

    @property
    def flaw(self) -> float:
        """The share of the games that would have to end otherwise for every seat to win equally
        often, and for every game to have a winner."""
        return sum(max(1 / len(self.wins) - wins / self.games, 0) for wins in self.wins)

    def __add__(self, other: "Trial") -> "Trial":
        wins = [ours + theirs for ours, theirs in zip(self.wins, other.wins, strict=True)]
        return Trial(self.bot, self.games + other.games, wins, self.turns + other.turns)

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {name: getattr(self, name) for name in ("shares", "decisive", "flaw")}


def worst(trials: Iterable[Trial]) -> float:
    return max(trial.flaw for trial in trials)


@dataclass(frozen=True)
class Setup:
    starts: str
    targets: str
    rules: Rules
    trials: list[Trial]
    """One for each bot that played it, the weakest first."""
    is_confirmed: bool
    """Whether it reached the final, whose games played no part in choosing it."""

    @property
    def minority(self) -> str:
        return self.rules.minority

    @property
    def variant(self) -> str:
        return self.rules.variant

    @property
    def position(self) -> Position:
        return self.rules.start(starts=self.starts, targets=self.targets)

    @property
    def shares(self) -> list[float]:
        """Of the wins, by seat, for the last of the bots that played it."""
        return self.trials[-1].shares

    @property
    def flaw(self) -> float:
        """The largest that any bot found."""
        return worst(self.trials)

    def as_dict(self) -> dict[str, Any]:
        trials = [trial.as_dict() for trial in self.trials]
        rules = self.rules.as_dict()
        return (
            vars(self) | rules | trials[-1] | {"rules": rules, "trials": trials, "flaw": self.flaw}
        )


@dataclass(frozen=True)
class Balance:
    setups: list[Setup]
    """The finalists, best first; then the others, the last to be dropped first."""
    games: int
    resumed: int
    """How many of the games were played before this call."""
    seconds: float

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"setups": [setup.as_dict() for setup in self.setups]}
