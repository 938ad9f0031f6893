"""A run's statistics, gathered a shard at a time."""

import math
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from tactrics import _native
from tactrics._util.files import StrPath
from tactrics._util.intervals import Estimate, Z, wilson
from tactrics.errors import DataError
from tactrics.game import Action, Position
from tactrics.selfplay import Dataset, Results, Settings


@dataclass(frozen=True)
class Opening:
    """The first two turns, three actions at most."""

    actions: str
    games: int
    score: Estimate
    """The share of these games that the seat which moved first won."""
    mirrors: tuple[str, ...]
    """Its other forms under the start's symmetries, whose games count here too."""


@dataclass(frozen=True)
class Start:
    """The games from one start."""

    position: str
    games: int
    wins: list[int]


@dataclass(frozen=True)
class Report(Results):
    """Every interval is as wide as the distinct games alone would make it."""

    name: str
    settings: Settings
    mean_turns: Estimate
    lengths: dict[int, int]
    """The number of games of each length in turns."""
    openings: list[Opening]
    """The most played first. A run with several starts has none."""
    controllers: list[list[dict[str, int]]]
    """By seat and by the controllers that it spent (0, 1, 2; under house rules also 3 or more): its
    games and wins."""
    heat: list[list[float]]
    """By seat and cell: after what share of the seat's turns it had a router there."""
    missing: int
    """Games of the run that are not in its folder, and so not in these figures."""
    releases: list[str]
    is_filtered: bool
    """Whether another tool has taken games out of the shards."""
    starts: list[Start]
    lead_changes: dict[int, int]
    """The games by how often, from round to round, another seat became the nearest to home."""
    comebacks: int
    """The games whose winner had been four actions or more behind at the end of a round."""

    def rate(self, some: int, games: int) -> Estimate:
        """What share `some` are of so many of the run's games."""
        return _rate(some, games, self.distinct / self.games)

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
            if type(value) in (list, tuple):
                return list(map(plain, value))  # type: ignore[call-overload]
            return value._asdict() if isinstance(value, Estimate) else value

        stated = asdict(self, dict_factory=lambda items: {k: plain(v) for k, v in items})
        shares = {
            n: plain(getattr(self, n)) for n in ("win_shares", "draw_share", "unfinished_share")
        }
        return stated | shares | {"settings": self.settings.as_dict()}


def _rate(some: int, games: int, variety: float) -> Estimate:
    return wilson(some / games, max(games * variety, 1))


def _openings(census: _native.Census, start: Position, variety: float) -> list[Opening]:
    kept = [symmetry for symmetry in range(12) if start.transformed(symmetry) == start]
    merged = defaultdict[tuple[str, ...], Counter[str]](Counter)
    for text, count in census.openings().items():
        forms = {" ".join(str(Action(a).transformed(s)) for a in text.split()) for s in kept}
        merged[tuple(sorted(forms))].update(count)
    found = [
        Opening(forms[0], n["games"], _rate(n["wins"], n["games"], variety), forms[1:])
        for forms, n in merged.items()
    ]
    return sorted(found, key=lambda opening: (-opening.games, opening.actions))


def _count_by_start(games: _native.Games, found: dict[Position, Counter[int]]) -> None:
    """Adds each game's winner, or -1, to its start's counter."""
    columns, starts = games.columns(), games.starts()
    indices, winners = memoryview(columns["start_indices"]), memoryview(columns["winners"])
    for (index, winner), n in Counter(
        zip(indices.cast("I"), winners.cast("b"), strict=True)
    ).items():
        found.setdefault(starts[index].position, Counter())[winner] += n


def measure(folder: StrPath) -> Report:
    """Replays every game in a self-play folder."""
    data, tally, lengths = Dataset(folder), _native.Tally(), Counter[int]()
    start, census = data.settings.start, _native.Census()
    if not len(data):
        raise DataError(f"{data.folder} holds no games")
    winners: dict[Position, Counter[int]] = {}
    for stored in data.shards:
        with data.opened(stored) as shard:
            _count_by_start(shard, winners)
            census.add(shard)
            tally.add(shard, data.settings.is_random)
            lengths.update(memoryview(shard.columns()["turns"]).cast("I"))
    totals = Results.fields_of(tally.totals(), start.players)
    games, distinct = totals["games"], totals["distinct"]
    seats, mean = range(start.players), totals["turns"] / games
    spread = sum(count * (n - mean) ** 2 for n, count in lengths.items()) / games
    reach = Z * math.sqrt(spread / distinct)
    spending, visits = census.spending(), census.visits()
    return Report(
        name=data.folder if isinstance(data.folder, str) else str(folder),
        settings=data.settings,
        **totals,
        mean_turns=Estimate(mean, mean - reach, mean + reach),
        lengths=dict(sorted(lengths.items())),
        openings=[]
        if data.settings.has_many_starts
        else _openings(census, start, distinct / games),
        controllers=[counts[: 3 + bool(start.house)] for counts in spending[: start.players]],
        heat=[[6 * count / max(sum(visits[seat]), 1) for count in visits[seat]] for seat in seats],
        missing=data.missing,
        releases=data.releases,
        is_filtered=data.is_filtered,
        starts=[Start(str(p), n.total(), [n[seat] for seat in seats]) for p, n in winners.items()],
        lead_changes=census.lead_changes(),
        comebacks=census.comebacks(),
    )
