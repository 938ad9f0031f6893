"""The statistics of a run or of a file of records, gathered a shard at a time."""

import math
import os
from collections import Counter, defaultdict
from dataclasses import asdict, dataclass
from typing import Any

from tactrics import _native
from tactrics._util.files import StrPath
from tactrics._util.intervals import Estimate, Z, wilson
from tactrics._util.seeds import chunks
from tactrics.errors import DataError, SettingError
from tactrics.game import Action, Game, Position, Rules, read_games
from tactrics.selfplay import Dataset, Results, Settings, described, is_run, shards_of

_AT_ONCE = 1024
_NAMED = 3
"""So many of the players who had a seat are named."""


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


@dataclass(frozen=True, repr=False)
class Report(Results):
    """The statistics of one run, or of the games of one kind in a file."""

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


def _openings(census: _native.Census, start: Position) -> list[Opening]:
    kept = [symmetry for symmetry in range(12) if start.transformed(symmetry) == start]
    merged = defaultdict[tuple[str, ...], Counter[str]](Counter)
    for text, count in census.openings().items():
        forms = {" ".join(str(Action(a).transformed(s)) for a in text.split()) for s in kept}
        merged[tuple(sorted(forms))].update(count)
    found = [
        Opening(forms[0], n["games"], wilson(n["wins"] / n["games"], n["games"]), forms[1:])
        for forms, n in merged.items()
    ]
    return sorted(found, key=lambda opening: (-opening.games, opening.actions))


class _Counts:
    """What the games add up to, as they come."""

    def __init__(self) -> None:
        self._tally, self._census, self._lengths = _native.Tally(), _native.Census(), Counter[int]()
        self.winners: dict[Position, Counter[int]] = {}
        """By start, the games that each seat won, or -1."""

    def add(self, games: _native.Games, are_random: bool) -> None:
        columns, starts = games.columns(), games.starts()
        indices, winners = memoryview(columns["start_indices"]), memoryview(columns["winners"])
        for (index, winner), n in Counter(
            zip(indices.cast("I"), winners.cast("b"), strict=True)
        ).items():
            self.winners.setdefault(starts[index].position, Counter())[winner] += n
        self._census.add(games)
        self._tally.add(games, are_random)
        self._lengths.update(memoryview(columns["turns"]).cast("I"))

    def report(self, settings: Settings, **facts: Any) -> Report:
        start, census = settings.start, self._census
        totals = Results.fields_of(self._tally.totals(), start.players)
        games = totals["games"]
        seats, mean = range(start.players), totals["turns"] / games
        spread = sum(count * (n - mean) ** 2 for n, count in self._lengths.items()) / games
        reach, visits = Z * math.sqrt(spread / games), census.visits()
        return Report(
            settings=settings,
            **totals,
            **facts,
            mean_turns=Estimate(mean, mean - reach, mean + reach),
            lengths=dict(sorted(self._lengths.items())),
            openings=[] if settings.has_many_starts else _openings(census, start),
            controllers=[n[: 3 + bool(start.house)] for n in census.spending()[: start.players]],
            heat=[[6 * n / max(sum(visits[seat]), 1) for n in visits[seat]] for seat in seats],
            starts=[
                Start(str(p), n.total(), [n[s] for s in seats]) for p, n in self.winners.items()
            ],
            lead_changes=census.lead_changes(),
            comebacks=census.comebacks(),
        )


def _of_run(data: Dataset, name: str) -> Report:
    if not len(data):
        raise DataError(f"{data.folder} holds no games")
    counts = _Counts()
    for stored in data.shards:
        with data.opened(stored) as shard:
            counts.add(shard, data.settings.is_random)
    facts = {"missing": data.missing, "releases": data.releases, "is_filtered": data.is_filtered}
    return counts.report(data.settings, name=name, **facts)


def _of_records(path: StrPath) -> list[Report]:
    """A report for the games of each number of seats and each set of rules."""
    counts = defaultdict[tuple[int, Rules], _Counts](_Counts)
    names, releases = defaultdict[object, set[str]](set), defaultdict[object, set[str]](set)
    for some in chunks(read_games(path), _AT_ONCE):
        alike = defaultdict[tuple[int, Rules], list[Game]](list)
        for game in some:
            alike[game.start.players, game.rules].append(game)
        for kind, games in alike.items():
            for played, shard in shards_of(games):
                counts[kind].add(shard, False)
                releases[kind] |= {game.tags.get("Release", "unknown") for game in played}
                for game in played:
                    for seat, name in enumerate(game.names):
                        names[kind, seat] = {*sorted({name, *names[kind, seat]})[: _NAMED + 1]}
    if not counts:
        raise DataError(f"{path} holds no games")
    reports = list[Report]()
    for kind, counted in counts.items():
        (players, rules), starts = kind, list(counted.winners)
        each = [sorted(names[kind, seat]) for seat in range(players)]
        bots = tuple(" or ".join([*n[:_NAMED], "others"] if len(n) > _NAMED else n) for n in each)
        limits = rules.max_turns or 0, 0, 0.0, False, rules.standoff
        settings = Settings(starts[0], bots, 0, *limits, (), described(starts))
        name = f"{path} ({len(reports) + 1} of {len(counts)})" if len(counts) > 1 else str(path)
        facts = {"missing": 0, "releases": sorted(releases[kind]), "is_filtered": False}
        reports.append(counted.report(settings, name=name, **facts))
    return reports


def measure_all(source: StrPath) -> list[Report]:
    """Replays every game of a run's folder or a `.tgn` file. Games that differ in their rules or
    their number of seats get reports of their own."""
    if not is_run(source) and (os.path.exists(source) or str(source).lower().endswith(".tgn")):
        return _of_records(source)
    data = Dataset(source)
    return [_of_run(data, data.folder if isinstance(data.folder, str) else str(source))]


def measure(source: StrPath) -> Report:
    """The same for games that are all of one kind."""
    first, *others = measure_all(source)
    if others:
        raise SettingError(f"{source} holds {len(others) + 1} kinds of game: use measure_all")
    return first
