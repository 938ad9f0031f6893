"""How a run's games ended, in figures and in words that its summary and its report share."""

from dataclasses import dataclass
from typing import Any

from tactrics import _native
from tactrics._util.intervals import Estimate, percent, wilson
from tactrics._util.tables import arrow_table, html_table, with_interval
from tactrics._util.text import counted
from tactrics.game import SEATS

_FEW_LINES = 10
_GAMES_A_LINE = 10
"""In a small run any few lines are most of it, so a line counts only for each so many games."""


@dataclass(frozen=True, repr=False)
class Results:
    """Every game counts, in the shares and their 95% intervals too."""

    games: int
    wins: list[int]
    draws: int
    unfinished: int
    actions: int
    turns: int
    distinct: int
    """The games that differ, before their last progress, by more than a symmetry."""
    distinct_is_exact: bool
    """Beyond 100,000 games, `distinct` and `stalled_turns` are estimated from the first so many."""
    favourite_lines: int
    """So many opening lines, which are a game's first three rounds, are the most played."""
    favourite_share: float
    """Their share of the run's first 100,000 games."""
    capped: int
    """Those of the unfinished games that met the turn cap."""
    standoffs: int
    """The games, won or drawn, that the standoff rule ended."""
    yielded: int
    """The games in which a bot gave up a hold."""
    yielded_wins: list[int]
    """By seat, the wins that came in such games."""
    unmarked: int
    """Games of format 1, which does not say whether a bot gave up a hold."""
    stalled_turns: int
    """The turns of capped games after their last progress. Random games are not read for it."""

    @staticmethod
    def fields_of(totals: _native.Totals, players: int) -> dict[str, Any]:
        counts, sampled = totals.opening_counts, sum(totals.opening_counts)
        favourites = counts[: min(sampled // _GAMES_A_LINE, _FEW_LINES)]
        found: dict[str, Any] = {
            "favourite_lines": len(favourites),
            "favourite_share": sum(favourites) / max(sampled, 1),
        }
        for name in Results.__annotations__.keys() - found.keys():
            value = getattr(totals, name)
            found[name] = value[:players] if isinstance(value, list) else value
        return found

    def share(self, games: int) -> Estimate:
        """What share so many games are of all."""
        return wilson(games / max(self.games, 1), self.games)

    @property
    def win_shares(self) -> list[Estimate]:
        return list(map(self.share, self.wins))

    @property
    def draw_share(self) -> Estimate:
        return self.share(self.draws)

    @property
    def unfinished_share(self) -> Estimate:
        return self.share(self.unfinished)

    def _endings(self) -> dict[str, int]:
        """The games that ended in each way."""
        wins = dict(zip(SEATS, self.wins, strict=False))
        return wins | {"drawn": self.draws, "unfinished": self.unfinished}

    def __repr__(self) -> str:
        endings = ", ".join(f"{label} {n:,}" for label, n in self._endings().items() if n)
        return f"<{type(self).__name__} of {counted(self.games, 'game')}: {endings}>"

    def _repr_html_(self) -> str:
        rows = [[label, f"{n:,}", percent(self.share(n))] for label, n in self._endings().items()]
        caption = ". ".join(filter(None, [self.habits, counted(self.games, "game")]))
        return html_table([["Result", "Games", "Share (95% interval)"], *rows], caption)

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with a row for each seat, the draws and the unfinished games."""
        endings = self._endings()
        return arrow_table(
            result=("string", list(endings)),
            games=("int64", list(endings.values())),
            **with_interval("share", list(map(self.share, endings.values()))),
        )

    def warnings(self, standoff: str, max_turns: int) -> list[str]:
        """What must be said before any figure."""
        return list(filter(None, [self._lack_of_results(standoff, max_turns), self.habits]))

    def _lack_of_results(self, standoff: str, max_turns: int) -> str | None:
        if 2 * self.unfinished <= self.games:
            return None
        if not max_turns or 2 * self.capped <= self.games:
            return f"{self.unfinished:,} of {self.games:,} games have no result"
        cure = "--standoff nearest:10 would end them" if standoff == "off" else "raise --max-turns"
        return (
            f"{self.capped:,} of {self.games:,} games were unfinished at the cap of "
            f"{max_turns:,} turns: {cure}"
        )

    @property
    def habits(self) -> str | None:
        """A sentence, if a few opening lines make up most of the games."""
        if self.favourite_share <= 0.5 or len(self.wins) == 1:
            return None
        return (
            f"{self.favourite_share:.0%} of the games follow just "
            f"{counted(self.favourite_lines, 'opening line')}, so this shows these players' habits "
            "and not the set-up's fairness, which tactrics balance judges"
        )

    @property
    def cost_of_the_cap(self) -> str | None:
        if 20 * self.stalled_turns <= self.turns:
            return None
        return (
            f"{self.stalled_turns / self.turns:.0%} of all turns went on unfinished games after "
            "their last progress; a standoff rule stops such games early"
        )
