"""What the games say about each set-up, or each mix of rules."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any

from tactrics._util.intervals import Estimate, Z, wilson
from tactrics._util.tables import arrow_table, html_table, with_interval
from tactrics._util.text import counted
from tactrics.balancing._depth import DepthPoint
from tactrics.balancing._trial_file import Counts
from tactrics.balancing._verdict import Judgement, Measure, judged, pooled, separation
from tactrics.game import SEATS, Position, Rules

MOST_GAMES = 1_000_000


def _mean(total: int, squares: int, count: int) -> Estimate:
    mean = total / count
    reach = Z * math.sqrt(max(squares / count - mean**2, 0) / max(count - 1, 1))
    return Estimate(mean, max(mean - reach, 0), mean + reach)


@dataclass(frozen=True)
class Trial:
    """The games from one set-up, with one bot in every seat.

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

    @property
    def measured_flaw(self) -> Measure:
        """It varies as the wins of the seats that have less than their share do."""
        wins = self.counts.home_wins or self.wins
        short = [won for won in wins if won <= self.games / len(wins)]
        return Measure(self.flaw, Measure.of_share(sum(short), self.games).variance)

    def as_dict(self) -> dict[str, Any]:
        names = ("bot", "games", "wins", "turns", "shares", "decisive", "flaw")
        found = {name: getattr(self, name) for name in names}
        found["intervals"] = [share._asdict() for share in self.intervals]
        figures = {"home": self.home, "length": self.length, "lead_changes": self.lead_changes}
        return found | {name: figure._asdict() for name, figure in figures.items() if figure}


@dataclass(frozen=True)
class Setup:
    """One candidate, with its games and its verdict."""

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
    """With a depth: the score of a search with four times the nodes, by the depth's mean slope."""
    depth: list[DepthPoint] = field(default_factory=list)
    """Elo against the nodes of a search, from even starts. Only finalists are measured."""

    @property
    def elo_a_doubling(self) -> Estimate | None:
        """With a depth: what a doubling of the nodes gains on average."""
        if not self.depth:
            return None
        return Estimate(*(elo / (len(self.depth) - 1) for elo in self.depth[-1].elo))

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
    def games(self) -> int:
        return sum(trial.games for trial in self.trials)

    @property
    def _seats(self) -> list[list[Measure]]:
        """Each seat's share of the wins, by bot. A bot whose games had no winner has none."""
        won = [trial.wins for trial in self.trials if any(trial.wins)]
        return [
            [Measure.of_share(wins[seat], sum(wins)) for wins in won]
            for seat in range(len(self.starts))
        ]

    @property
    def intervals(self) -> list[Estimate]:
        """The `shares`, with intervals that include the disagreement between the bots."""
        return list(map(pooled, self._seats))

    @property
    def shares(self) -> list[float]:
        """Of the wins, by seat: the mean over the bots that played it."""
        return [share.value for share in self.intervals]

    @property
    def decisive(self) -> float:
        return fmean(trial.decisive for trial in self.trials)

    @property
    def flaw(self) -> float:
        """The mean over the bots that played it."""
        return fmean(trial.flaw for trial in self.trials)

    def figure(self, name: str) -> Estimate | None:
        """The trials' "home", "length" or "lead_changes" together, if rules are compared."""
        found: list[Estimate | None] = [getattr(trial, name) for trial in self.trials]
        measures = [Measure(e.value, ((e.high - e.low) / 2 / Z) ** 2) for e in found if e]
        return pooled(measures, 1 if name == "home" else math.inf) if measures else None

    @cached_property
    def judgement(self) -> Judgement:
        if not self.is_confirmed:
            return Judgement("undecided", "it was dropped before the final")
        return judged(self._seats, self.decisive)

    @property
    def verdict(self) -> str:
        """One of "fair", "unfair" and "undecided". `judgement` says why, and for whom."""
        return self.judgement.verdict

    def as_dict(self) -> dict[str, Any]:
        names = (
            "starts",
            "targets",
            "label",
            "is_confirmed",
            "games",
            "shares",
            "decisive",
            "flaw",
        )
        figures = {name: self.figure(name) for name in ("home", "length", "lead_changes")}
        return {
            **{name: getattr(self, name) for name in names},
            **self.judgement._asdict(),
            **self.rules.as_dict(),
            **{name: figure.as_dict() for name, figure in figures.items() if figure},
            "rules": self.rules.as_dict(),
            "intervals": [share.as_dict() for share in self.intervals],
            "trials": [trial.as_dict() for trial in self.trials],
            "skill": self.skill and self.skill.as_dict(),
            "depth": [point.as_dict() for point in self.depth],
        }

    @property
    def name(self) -> str:
        return self.label or f"{self.starts} to {self.targets}"


@dataclass(frozen=True, repr=False)
class Balance:
    """The set-ups that `balance` has ranked, the fairest first."""

    setups: list[Setup]
    """The finalists, the least flaw first; then the others, the last to be dropped first."""
    games: int
    resumed: int
    """How many of the games were played before this call."""
    seconds: float
    best: Setup | None
    """The first of several candidates, if the evidence separates it from every other finalist."""
    games_needed: int | None
    """If it does not: about how large `games` must be to rule luck out. None if they are level."""
    bots_disagree: bool
    """Whether the bots also differ by more than the first candidate leads."""

    @staticmethod
    def of(setups: list[Setup], each: int, games: int, resumed: int, seconds: float) -> "Balance":
        """`each` is the argument `games` of the search."""
        flaws = [[t.measured_flaw for t in setup.trials] for setup in setups if setup.is_confirmed]
        is_clear, more_play, bots_disagree = separation(flaws[0], flaws[1:])
        best = setups[0] if is_clear and len(setups) > 1 else None
        needed = None
        if not is_clear and each * more_play <= MOST_GAMES:
            needed = int(float(f"{each * more_play:.2g}"))
        return Balance(setups, games, resumed, seconds, best, needed, bots_disagree)

    def as_dict(self) -> dict[str, Any]:
        setups = [setup.as_dict() for setup in self.setups]
        return vars(self) | {"setups": setups, "best": setups[0] if self.best else None}

    def __repr__(self) -> str:
        if len(self.setups) == 1:
            return f"<Balance of {self.setups[0].name}: {self.setups[0].verdict}>"
        best = f"best {self.best.name}" if self.best else "none clearly the best"
        return f"<Balance of {counted(len(self.setups), 'candidate')}, {best}>"

    def _repr_html_(self) -> str:
        rows = [
            [s.name, " ".join(f"{share:.0%}" for share in s.shares), f"{s.games:,}", s.verdict]
            for s in self.setups
        ]
        return html_table([["Candidate", "Shares of the wins", "Games", "Verdict"], *rows])

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with a row for each candidate."""
        setups, shares = self.setups, dict[str, Any]()
        for seat, letter in enumerate(SEATS[: len(setups[0].shares)]):
            shares |= with_interval(f"share_{letter}", [s.intervals[seat] for s in setups])
        return arrow_table(
            starts=("string", [s.starts for s in setups]),
            targets=("string", [s.targets for s in setups]),
            label=("string", [s.label for s in setups]),
            games=("int64", [s.games for s in setups]),
            flaw=("double", [s.flaw for s in setups]),
            is_confirmed=("bool", [s.is_confirmed for s in setups]),
            verdict=("string", [s.verdict for s in setups]),
            **shares,
            **with_interval("skill", [s.skill for s in setups]),
        )
