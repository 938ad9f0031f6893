"""The reviews of many games, as one table of turns."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from tactrics._util import checks
from tactrics._util.intervals import Estimate, mean_of, percent
from tactrics._util.tables import arrow_table, html_table
from tactrics._util.text import aligned, counted
from tactrics._util.threads import Tick
from tactrics.analysis._position import text_of
from tactrics.analysis._review import MARKS, Review, review_of
from tactrics.bots import BotSpec
from tactrics.game import SEATS, Game
from tactrics.jobs.placing import running


class TurnRow(NamedTuple):
    game: int
    """Its number in a run, from 0, or its place in a file or a list, from 1."""
    turn: int
    seat: int
    player: str
    position: str
    """Position text, before the turn."""
    played: str
    best: str
    chance: float
    """The mover's, after the turn that was played."""
    loss: float
    verdict: str | None


_COLUMNS = {
    **dict.fromkeys(["game", "turn", "seat"], "int64"),
    **dict.fromkeys(["player", "position", "played", "best"], "string"),
    **dict.fromkeys(["chance", "loss"], "double"),
    "verdict": "string",
}


@dataclass(frozen=True)
class PlayerSummary:
    """How one player did in one seat."""

    player: str
    seat: int
    games: int
    turns: int
    loss: Estimate
    """The mean over its games of the chance that a turn gave away."""
    verdicts: dict[str, int]

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"loss": self.loss.as_dict()}


@dataclass(frozen=True, repr=False)
class Reviews:
    """Every turn of many games. `to_arrow` gives them to pandas and Polars."""

    games: int
    turns: list[TurnRow]

    @property
    def summary(self) -> list[PlayerSummary]:
        rows = defaultdict[tuple[int, str], list[TurnRow]](list)
        for row in self.turns:
            rows[row.seat, row.player].append(row)
        return [_summed_up(own) for _, own in sorted(rows.items())]

    def table(self) -> list[list[str]]:
        """The summary in words, under its heading."""
        rows = [["Seat", "Player", "Games", "Turns", "Loss a turn (95% interval)", *MARKS]]
        for one in self.summary:
            loss = percent(one.loss)
            counts = (f"{count:,}" for count in one.verdicts.values())
            rows.append(
                [SEATS[one.seat], one.player, f"{one.games:,}", f"{one.turns:,}", loss, *counts]
            )
        return rows

    def __str__(self) -> str:
        return aligned(self.table())

    def __repr__(self) -> str:
        return f"<Reviews of {counted(self.games, 'game')}: {counted(len(self.turns), 'turn')}>"

    def _repr_html_(self) -> str:
        return html_table(self.table(), counted(self.games, "game"))

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with a row for each turn."""
        return arrow_table(
            **{n: (kind, [getattr(row, n) for row in self.turns]) for n, kind in _COLUMNS.items()}
        )


def _summed_up(rows: list[TurnRow]) -> PlayerSummary:
    """The turns of one game hang together, so the interval rests on games."""
    losses, verdicts = defaultdict[int, list[float]](list), Counter(row.verdict for row in rows)
    for row in rows:
        losses[row.game].append(row.loss)
    value, low, high = mean_of(list(map(fmean, losses.values())))
    loss, counts = Estimate(value, max(low, 0), min(high, 1)), {v: verdicts[v] for v in MARKS}
    return PlayerSummary(rows[0].player, rows[0].seat, len(losses), len(rows), loss, counts)


def rows_of(number: int, game: Game, review: Review) -> list[TurnRow]:
    return [
        TurnRow(
            number,
            found.turn,
            found.seat,
            game.names[found.seat],
            str(turn.position),
            text_of(found.played.turns[0]),
            text_of(found.best.turns[0]),
            found.played.chance,
            found.loss,
            found.verdict,
        )
        for found, turn in zip(review.turns, game.turns(), strict=False)
    ]


def _rows(bot: str | BotSpec, numbered: tuple[int, Game], tick: Tick) -> list[TurnRow]:
    number, game = numbered
    return rows_of(number, game, review_of(game, bot, tick))


def reviews_of(
    games: Iterable[tuple[int, Game]],
    bot: str | BotSpec,
    threads: int | None,
    tick: Tick,
    progress: Callable[[int], object] | None,
) -> Reviews:
    """Each game comes with its number."""
    count, turns = 0, list[TurnRow]()
    with running(checks.threads(threads)) as runner:
        for count, (_, rows) in enumerate(runner.results(partial(_rows, bot), games, tick), 1):
            turns += rows
            if progress:
                progress(count)
    return Reviews(count, sorted(turns, key=lambda row: (row.game, row.turn)))
