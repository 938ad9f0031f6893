"""What was played from a position in many games, and how it scored."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from tactrics import _native
from tactrics._util import checks
from tactrics._util.files import StrPath
from tactrics._util.intervals import Estimate, percent, wilson
from tactrics._util.tables import arrow_table, html_table, with_interval
from tactrics._util.text import aligned, counted
from tactrics.errors import SettingError
from tactrics.game import SEATS, Action, Game, Position, read_games
from tactrics.selfplay import Dataset, is_run, shards_of

__all__ = ["Continuation", "Continuations", "Explorer"]

USUAL_DEPTH = 40
"""A turn takes 12 bytes, so a million games of this depth fit in half a gigabyte."""

Source = StrPath | Dataset | Iterable[Game]


@dataclass(frozen=True)
class Continuation:
    """A turn, which stands for all that lead to the same position or to an image of it."""

    turn: tuple[Action, ...]
    wins: list[int]
    """By seat."""
    draws: int
    unfinished: int
    score: float
    """The mover's share of the games. The seats share one that nobody won."""

    @property
    def games(self) -> int:
        return sum(self.wins) + self.draws + self.unfinished

    @property
    def interval(self) -> Estimate:
        """The score with its 95% interval."""
        return wilson(self.score, self.games)

    def as_dict(self) -> dict[str, Any]:
        turn = " ".join(map(str, self.turn))
        return vars(self) | {"turn": turn, "games": self.games, "interval": self.interval.as_dict()}


class Continuations(list[Continuation]):
    """The turns from one position, the most played first."""

    def _rows(self) -> list[list[str]]:
        seats = SEATS[: len(self[0].wins) if self else 0]
        heading = [
            "Turn",
            "Games",
            "Score (95% interval)",
            *(f"{seat} won" for seat in seats),
            "Drawn",
            "Unfinished",
        ]
        return [heading] + [
            [c.as_dict()["turn"], f"{c.games:,}", percent(c.interval)]
            + [f"{count:,}" for count in (*c.wins, c.draws, c.unfinished)]
            for c in self
        ]

    def __str__(self) -> str:
        return aligned(self._rows())

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'turn')} from {counted(sum(c.games for c in self), 'game')}>"

    def _repr_html_(self) -> str:
        return html_table(self._rows())

    def to_arrow(self) -> Any:
        seats = enumerate(SEATS[: len(self[0].wins) if self else 0])
        return arrow_table(
            turn=("string", [c.as_dict()["turn"] for c in self]),
            games=("int64", [c.games for c in self]),
            **with_interval("score", [c.interval for c in self]),
            **{f"wins_{letter}": ("int64", [c.wins[seat] for c in self]) for seat, letter in seats},
            draws=("int64", [c.draws for c in self]),
            unfinished=("int64", [c.unfinished for c in self]),
        )


class Explorer:
    """The first `depth` turns of the games in some sources: runs, `.tgn` files or lists of games.

    A position is found in any of its 12 images, at any turn that allows as many actions. A game
    that came to a position twice counts once, with the turn that it played there first.
    """

    def __init__(self, *sources: Source, depth: int = USUAL_DEPTH) -> None:
        self.depth, self.games = checks.whole(depth, "depth", 1, _native.MAX_TURNS), 0
        self._index = _native.Explorer(self.depth)
        if not sources:
            raise SettingError("an explorer needs games: a run's folder, a .tgn file or a list")
        for source in sources:
            if isinstance(source, str | os.PathLike):
                source = Dataset(source) if is_run(source) else read_games(source)
            self._add(source)
        self._index.sort()

    def _add(self, source: Dataset | Iterable[Game]) -> None:
        if isinstance(source, Dataset):
            for shard in source.shards:
                with source.opened(shard) as games:
                    self._index.add(games)
                    self.games += len(games)
            return
        for _, games in shards_of(checks.instance(game, Game, "a game") for game in source):
            self._index.add(games)
            self.games += len(games)

    def turns(self, position: Position | Game) -> Continuations:
        """The turns that were played from a position, or from where a game stands."""
        at = position.position if isinstance(position, Game) else position
        found = Continuations()
        for turn, counts in zip(
            *self._index.turns(checks.instance(at, Position, "position")), strict=True
        ):
            *wins, draws, unfinished = counts
            score = (wins[at.mover] + (draws + unfinished) / at.players) / sum(counts)
            found.append(Continuation(turn, wins[: at.players], draws, unfinished, score))
        return found

    def __reduce__(self) -> Any:
        raise TypeError("an Explorer cannot be pickled: make it again from its games")

    def __repr__(self) -> str:
        return f"<Explorer of {counted(self.games, 'game')}>"
