"""A run's statistics, gathered a shard at a time."""

import math
from collections import Counter
from dataclasses import asdict, dataclass, field
from typing import Any

from tactrics import _native
from tactrics._files import StrPath
from tactrics._intervals import Estimate, Z, wilson
from tactrics.selfplay import Dataset, Settings

_NEVER = Estimate(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Opening:
    """The first two turns, three actions at most."""

    actions: str
    games: int
    score: Estimate
    """The share of these games that the seat which moved first won."""


@dataclass(frozen=True)
class Report:
    """Shares are of all games, drawn and unfinished ones included, with 95% intervals."""

    name: str
    settings: Settings
    games: int
    distinct: int
    wins: list[int]
    win_shares: list[Estimate]
    unfinished: int
    unfinished_share: Estimate
    actions: int
    turns: int
    mean_turns: Estimate
    lengths: dict[int, int]
    """The number of games of each length in turns."""
    openings: list[Opening]
    """The most played first."""
    controllers: list[list[dict[str, int]]]
    """By seat and by the controllers that it spent (0, 1, 2): its games and wins."""
    heat: list[list[float]]
    """By seat and cell: after what share of the seat's turns it had a router there."""
    draws: int = 0
    draw_share: Estimate = _NEVER
    standoffs: int = 0
    """The games, won or drawn, that the standoff rule ended."""
    yielded: int = 0
    """The games in which a bot gave up a hold."""
    unmarked: int = 0
    """Games that release 0.1 stored without saying whether one did."""
    missing: int = 0
    """Games of the run that are not in its folder, and so not in these figures."""
    releases: list[str] = field(default_factory=list)

    def turns_at(self, share: float) -> int:
        """The length that this share of the games does not exceed."""
        passed = 0
        return next(
            n
            for n, games in self.lengths.items()
            if (passed := passed + games) >= share * self.games
        )

    def as_dict(self) -> dict[str, Any]:
        def plain(value: object) -> object:
            if isinstance(value, list):
                return list(map(plain, value))
            return value._asdict() if isinstance(value, Estimate) else value

        stated = asdict(self, dict_factory=lambda items: {k: plain(v) for k, v in items})
        return stated | {"settings": self.settings.as_dict()}


def measure(folder: StrPath) -> Report:
    """Replays every game in a self-play folder."""
    data, tally, lengths = Dataset(folder), _native.Tally(), Counter[int]()
    start, census = data.settings.start, _native.Census(data.settings._first_state)
    for path in data._shards:
        with data._opened(path) as shard:
            census.add(shard)
            tally.add(shard)
            lengths.update(memoryview(shard.columns()["turns"]).cast("I"))
    totals = tally.totals()
    games, wins, turns = totals.games, totals.wins, totals.turns
    seats, mean = range(start.players), turns / games
    reach = Z * math.sqrt(sum(count * (n - mean) ** 2 for n, count in lengths.items())) / games
    openings = [
        Opening(actions, count["games"], wilson(count["wins"] / count["games"], count["games"]))
        for actions, count in census.openings().items()
    ]
    spending, visits = census.spending(), census.visits()
    return Report(
        name=str(folder),
        settings=data.settings,
        games=games,
        distinct=totals.distinct,
        wins=wins[: start.players],
        win_shares=[wilson(wins[seat] / games, games) for seat in seats],
        unfinished=totals.unfinished,
        unfinished_share=wilson(totals.unfinished / games, games),
        actions=totals.actions,
        turns=turns,
        mean_turns=Estimate(mean, mean - reach, mean + reach),
        lengths=dict(sorted(lengths.items())),
        openings=sorted(openings, key=lambda opening: (-opening.games, opening.actions)),
        controllers=spending[: start.players],
        heat=[[6 * count / max(sum(visits[seat]), 1) for count in visits[seat]] for seat in seats],
        draws=totals.draws,
        draw_share=wilson(totals.draws / games, games),
        standoffs=totals.standoffs,
        yielded=totals.yielded,
        unmarked=totals.unmarked,
        missing=data.missing,
        releases=data.releases,
    )
