"""How a run's games ended, in figures and in words that its summary and its report share."""

from dataclasses import dataclass
from typing import Any

from tactrics import _native
from tactrics._util.intervals import Estimate, percent, wilson
from tactrics._util.tables import arrow_table, html_table, with_interval
from tactrics._util.text import counted
from tactrics.game import SEATS


@dataclass(frozen=True, repr=False)
class Results:
    """The counts are of all games. Shares and their 95% intervals are of the distinct ones."""

    games: int
    wins: list[int]
    draws: int
    unfinished: int
    actions: int
    turns: int
    distinct: int
    """The games that differ, before their last progress, by more than a symmetry."""
    distinct_wins: list[int]
    distinct_draws: int
    distinct_unfinished: int
    distinct_is_exact: bool
    standoffs: int
    """The games, won or drawn, that the standoff rule ended."""
    yielded: int
    """The games in which a bot gave up a hold."""
    yielded_wins: list[int]
    """By seat, the wins that came in such games."""
    unmarked: int
    """Games of format 1, which does not say whether a bot gave up a hold."""
    stalled_turns: int
    """The turns of unfinished games after their last progress. Random games are not read for it."""

    @staticmethod
    def fields_of(totals: _native.Totals, players: int) -> dict[str, Any]:
        names = Results.__annotations__.keys() - {"distinct"}
        found = {name: getattr(totals, name) for name in Results.__annotations__ if name in names}
        found |= {name: seats[:players] for name, seats in found.items() if isinstance(seats, list)}
        distinct = sum(totals.distinct_wins) + totals.distinct_draws + totals.distinct_unfinished
        return found | {"distinct": distinct}

    def share(self, distinct: int) -> Estimate:
        return wilson(distinct / max(self.distinct, 1), self.distinct)

    @property
    def win_shares(self) -> list[Estimate]:
        return list(map(self.share, self.distinct_wins))

    @property
    def draw_share(self) -> Estimate:
        return self.share(self.distinct_draws)

    @property
    def unfinished_share(self) -> Estimate:
        return self.share(self.distinct_unfinished)

    def _endings(self) -> list[tuple[str, int, int]]:
        """Each way to end, with its games and its distinct games."""
        labels = [*SEATS[: len(self.wins)], "drawn", "unfinished"]
        games = [*self.wins, self.draws, self.unfinished]
        distinct = [*self.distinct_wins, self.distinct_draws, self.distinct_unfinished]
        return list(zip(labels, games, distinct, strict=True))

    def __repr__(self) -> str:
        endings = ", ".join(f"{label} {games:,}" for label, games, _ in self._endings() if games)
        return f"<{type(self).__name__} of {counted(self.games, 'game')}: {endings}>"

    def _repr_html_(self) -> str:
        rows = [[e, f"{n:,}", f"{d:,}", percent(self.share(d))] for e, n, d in self._endings()]
        heading = ["Result", "Games", "Distinct", "Share of the distinct (95% interval)"]
        return html_table([heading, *rows], counted(self.games, "game"))

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with a row for each seat, the draws and the unfinished games."""
        labels, games, distinct = zip(*self._endings(), strict=True)
        return arrow_table(
            result=("string", labels),
            games=("int64", games),
            distinct=("int64", distinct),
            **with_interval("share", list(map(self.share, distinct))),
        )

    def warning(self, standoff: str, max_turns: int) -> str | None:
        """What must be said first, if most games have no result."""
        if 2 * self.unfinished <= self.games:
            return None
        if not max_turns:
            return f"{self.unfinished:,} of {self.games:,} games have no result"
        cure = "--standoff nearest:10 would end them" if standoff == "off" else "raise --max-turns"
        return (
            f"{self.unfinished:,} of {self.games:,} games were unfinished at the cap of "
            f"{max_turns:,} turns: {cure}"
        )

    @property
    def cost_of_the_cap(self) -> str | None:
        if 20 * self.stalled_turns < self.turns:
            return None
        return (
            f"{self.stalled_turns / self.turns:.0%} of all turns went on unfinished games after "
            "their last progress; a standoff rule stops such games early"
        )
