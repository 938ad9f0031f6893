"""What the games say about each set-up, or each mix of rules."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tactrics._util.intervals import Estimate, Z, wilson
from tactrics._util.tables import arrow_table, html_table, with_interval
from tactrics._util.text import counted
from tactrics.balancing._notebook import Counts
from tactrics.game import SEATS, Position, Rules


def _mean(total: int, squares: int, count: int) -> Estimate:
    mean = total / count
    reach = Z * math.sqrt(max(squares / count - mean**2, 0) / max(count - 1, 1))
    return Estimate(mean, max(mean - reach, 0), mean + reach)


@dataclass(frozen=True)
class Trial:
    """The distinct games from one set-up, with one bot in every seat.

    `home`, `length` and `lead_changes` are None unless rules are compared.
    """

    bot: str
    counts: Counts

    @property
    def games(self) -> int:
        return self.counts.games

    @property
    def wins(self) -> list[int]:
        return self.counts.wins

    @property
    def turns(self) -> int:
        return self.counts.turns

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
    def home(self) -> Estimate | None:
        """The share of the games that were won on the board."""
        wins = self.counts.home_wins
        return wilson(sum(wins) / self.games, self.games) if wins else None

    @property
    def length(self) -> Estimate | None:
        """The mean number of turns."""
        return self.home and _mean(self.turns, self.counts.squared_turns, self.games)

    @property
    def lead_changes(self) -> Estimate | None:
        """How often in a game, on average, another seat became the nearest to home."""
        counts = self.counts
        return self.home and _mean(counts.lead_changes, counts.squared_lead_changes, self.games)

    @property
    def flaw(self) -> float:
        """The share of the games that would have to end otherwise for every seat to win equally
        often, and for every game to have a winner: where rules are compared, one on the board."""
        wins = self.counts.home_wins or self.wins
        return sum(max(1 / len(wins) - won / self.games, 0) for won in wins)

    def as_dict(self) -> dict[str, Any]:
        names = ("bot", "games", "wins", "turns", "shares", "decisive", "flaw")
        found = {name: getattr(self, name) for name in names}
        found["intervals"] = [share._asdict() for share in self.intervals]
        figures = {"home": self.home, "length": self.length, "lead_changes": self.lead_changes}
        return found | {name: figure._asdict() for name, figure in figures.items() if figure}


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
    label: str = ""
    """Where rules are compared: what tells its rules from the others'."""
    skill: Estimate | None = None
    """And the score of a search with four times the nodes, where the seats share a draw."""

    @property
    def house(self) -> str:
        return self.rules.house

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
        own = {"rules": rules, "trials": trials, "flaw": self.flaw}
        return (
            vars(self) | rules | trials[-1] | own | {"skill": self.skill and self.skill._asdict()}
        )


@dataclass(frozen=True, repr=False)
class Balance:
    setups: list[Setup]
    """The finalists, best first; then the others, the last to be dropped first."""
    games: int
    resumed: int
    """How many of the games were played before this call."""
    seconds: float

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"setups": [setup.as_dict() for setup in self.setups]}

    def __repr__(self) -> str:
        best = "".join(f", best {s.label or s.starts}" for s in self.setups[:1])
        return f"<Balance of {counted(len(self.setups), 'candidate')}{best}>"

    def _repr_html_(self) -> str:
        rows = [
            [
                s.label or s.starts,
                s.targets,
                " ".join(f"{share:.0%}" for share in s.shares),
                f"{s.trials[-1].games:,}",
                "yes" * s.is_confirmed,
            ]
            for s in self.setups
        ]
        return html_table(
            [["Candidate", "Targets", "Shares of the wins", "Games", "Finalist"], *rows]
        )

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with a row for each candidate, as its strongest bot played it."""
        setups, shares = self.setups, dict[str, Any]()
        for seat, letter in enumerate(SEATS[: len(setups[0].shares)]):
            shares |= with_interval(
                f"share_{letter}", [s.trials[-1].intervals[seat] for s in setups]
            )
        return arrow_table(
            starts=("string", [s.starts for s in setups]),
            targets=("string", [s.targets for s in setups]),
            label=("string", [s.label for s in setups]),
            games=("int64", [s.trials[-1].games for s in setups]),
            flaw=("double", [s.flaw for s in setups]),
            is_confirmed=("bool", [s.is_confirmed for s in setups]),
            **shares,
            **with_interval("skill", [s.skill for s in setups]),
        )
