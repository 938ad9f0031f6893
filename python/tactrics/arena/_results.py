"""What a match gives back."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from tactrics._util.intervals import Estimate
from tactrics._util.tables import arrow_table, html_table, with_interval
from tactrics._util.text import counted
from tactrics.arena._ratings import Opening, fitted
from tactrics.errors import BotError


def _for_json(result: "Standing | MatchResult") -> dict[str, Any]:
    def fields(items: list[tuple[str, object]]) -> dict[str, object]:
        return {k: v.as_dict() if isinstance(v, Estimate) else v for k, v in items if k[0] != "_"}

    return asdict(result, dict_factory=fields)


@dataclass(frozen=True)
class Forfeit:
    """A game that another program lost by a fault."""

    game: int
    bot: str
    reason: str


@dataclass(frozen=True)
class Standing:
    """One bot's results `against` others. `score` and `elo` are NaN if no game was scored."""

    bot: str
    against: list[str]
    games: int
    wins: int
    losses: int
    unfinished: int
    sets: int
    """A set is one game in each seating, from one opening."""
    openings: int
    """The different openings of those sets. The intervals rest on these."""
    is_ranked: bool
    """False for a bot that has no scored game, or has forfeited more than a tenth of its games."""
    score: Estimate
    elo: Estimate
    pentanomial: list[int] | None
    """With two players, the pairs that scored 0, 1/2, 1, 3/2 and 2 points."""
    draws: int
    forfeited: int
    """The games that a program's fault ended. They are no wins or losses, and not scored."""
    yielded: int
    """The games in which this bot gave up a hold."""
    yielded_wins: int
    """Those of its wins that came after another bot had given up a hold."""

    def as_dict(self) -> dict[str, Any]:
        return _for_json(self)


@dataclass(frozen=True, repr=False)
class MatchResult:
    """The outcome of a match: each bot's `Standing`, and in a round robin the joint ratings."""

    standoff: str
    games: int
    unfinished: int
    repeated: int
    """Games from an opening that their bots had played before. They count in the scores."""
    standings: list[Standing]
    """Each bot against all that it met, in the order in which they were given."""
    pairings: list[Standing]
    """The first bot of each pairing."""
    forfeits: list[Forfeit]
    llr: float | None
    verdict: str | None
    """Once an SPRT has decided: "H0" or "H1"."""
    draws: int
    standoffs: int
    """The games, won or drawn, that the standoff rule ended."""
    yielded: int
    """The games in which a bot gave up a hold."""
    resumed: int
    """The games that were already in the match's file."""
    crosstable: list[list[float | None]]
    """By bot and opponent: the bot's share of the points that one seat of each took together."""
    _openings: tuple[tuple[Opening, int], ...]

    @cached_property
    def ratings(self) -> list[Estimate]:
        """Each bot's Elo in one fit to all games, with a mean of 0. It is finite for any score."""
        return fitted(len(self.standings), Counter(dict(self._openings)))

    def as_dict(self) -> dict[str, Any]:
        return _for_json(self) | {"ratings": [rating.as_dict() for rating in self.ratings]}

    def table(self) -> list[list[str]]:
        """The crosstable in words, the best bot first, under its heading."""
        ranked = [bot for bot, standing in enumerate(self.standings) if standing.is_ranked]
        ranked.sort(key=lambda bot: -self.ratings[bot].value)
        rows = [["", "Bot", "Rating (95% interval)", "Score", *map(str, range(1, len(ranked) + 1))]]
        for rank, bot in enumerate(ranked, 1):
            standing, shares = (
                self.standings[bot],
                (self.crosstable[bot][other] for other in ranked),
            )
            rating = "{:+.0f} ({:+.0f} to {:+.0f})".format(*self.ratings[bot])
            cells = ["-" if share is None else f"{share:.0%}" for share in shares]
            rows.append([str(rank), standing.bot, rating, f"{standing.score.value:.1%}", *cells])
        for standing in self.standings:
            if not standing.is_ranked:
                cause = f"not ranked: {standing.forfeited} of {standing.games} games forfeited"
                rows.append(["-", standing.bot, cause, *["-"] * (1 + len(ranked))])
        return rows

    def __repr__(self) -> str:
        scores = [
            f"{s.bot} {s.score.value:.1%}" if s.is_ranked else f"{s.bot} not ranked"
            for s in self.standings[:4]
        ]
        more = ", ..." if len(self.standings) > 4 else ""
        return f"<MatchResult of {counted(self.games, 'game')}: {', '.join(scores)}{more}>"

    def _repr_html_(self) -> str:
        return html_table(
            self.table(), f"{counted(self.games, 'game')}, standoff rule {self.standoff}"
        )

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with a row for each bot."""
        counts = ("games", "wins", "losses", "draws", "unfinished")
        return arrow_table(
            bot=("string", [standing.bot for standing in self.standings]),
            **{name: ("int64", [getattr(s, name) for s in self.standings]) for name in counts},
            **with_interval("score", [standing.score for standing in self.standings]),
            **with_interval("rating", self.ratings),
        )


class MatchInterrupted(KeyboardInterrupt):
    """Ctrl-C during a match. `result` has the games that were finished, and so has the file."""

    def __init__(self, result: MatchResult) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.result,)


class MatchFailed(BotError):
    """A user's bot failed, or could not be made. `result` has the games that were finished."""

    def __init__(self, message: str, result: MatchResult) -> None:
        super().__init__(message)
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.result)
