"""From games to standings."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import chain

from tactrics.arena._ratings import Lineup, Opening
from tactrics.arena._referee import Played
from tactrics.arena._results import Forfeit, MatchResult, Standing
from tactrics.arena._statistics import Sample, Sprt, log_likelihood_ratio, verdict
from tactrics.game import Position, Reason

_MOST_FORFEITS = 0.1
"""A program that forfeits a larger share of its games is not ranked: those that it plays out may be
the ones that it wins."""


@dataclass
class _Tally:
    """The results of `bot`, in one pairing or in all."""

    bot: int
    sample: Sample
    against: set[int] = field(default_factory=set)
    counts: Counter[str] = field(default_factory=Counter)
    pentanomial: list[int] = field(default_factory=lambda: [0] * 5)

    def add(self, played: Played) -> None:
        self.against |= set(played.fixture.seats) - {self.bot}
        shared = "draws" if played.outcome.is_draw else "unfinished"
        self.counts["games"] += 1
        self.counts["yielded"] += self.bot in played.yielded
        if played.outcome.reason == Reason.FORFEIT:
            self.counts["forfeited"] += 1
            self.counts["own_forfeits"] += bool(played.forfeit and played.forfeit[0] == self.bot)
            return
        result = {1.0: "wins", 0.0: "losses"}.get(played.points(self.bot), shared)
        self.counts[result] += 1
        self.counts["yielded_wins"] += result == "wins" and bool(played.yielded - {self.bot})


class Standings:
    def __init__(
        self, names: list[str], lineups: list[tuple[int, ...]], sprt: Sprt | None, standoff: str
    ) -> None:
        self._standoff = standoff
        self._names, self._players, self._sprt = names, len(lineups[0]), sprt
        self.games = 0
        self._counts = Counter[str]()
        self.verdict: str | None = None
        self._forfeits: list[Forfeit] = []
        self._open_sets: dict[tuple[int, int], list[Played]] = defaultdict(list)
        self._points = defaultdict[Position, dict[Lineup, tuple[float, ...]]](dict)
        """By opening and lineup, the points of each of its seats."""
        self._pairings = [_Tally(lineup[0], Sample(1 / len(lineup))) for lineup in lineups]
        self._bots = []
        for bot in range(len(names)):
            shares = [lineup.count(bot) / len(lineup) for lineup in lineups if bot in lineup]
            self._bots.append(_Tally(bot, Sample(sum(shares) / len(shares))))

    def add(self, played: Played, resumed: bool) -> None:
        fixture = played.fixture
        self.games += 1
        self._counts["resumed"] += resumed
        self._counts["unfinished"] += played.is_unfinished
        self._counts["draws"] += played.outcome.is_draw
        self._counts["standoffs"] += played.outcome.reason == Reason.STANDOFF
        self._counts["yielded"] += bool(played.yielded)
        if played.forfeit:
            bot, cause = played.forfeit
            self._forfeits.append(Forfeit(fixture.number + 1, self._names[bot], cause))
        tallies = [
            self._pairings[fixture.pairing],
            *(self._bots[bot] for bot in set(fixture.seats)),
        ]
        for tally in tallies:
            tally.add(played)
        self._open_sets[key := (fixture.round, fixture.pairing)].append(played)
        if len(self._open_sets[key]) == self._players:
            self._close(self._open_sets.pop(key), tallies)

    def _close(self, games: list[Played], tallies: list[_Tally]) -> None:
        """A set is evidence only if all of its games were played out."""
        if any(played.outcome.reason == Reason.FORFEIT for played in games):
            return
        opening = games[0].fixture.opening.position.canonical()
        lineup = tuple(sorted(games[0].fixture.seats))
        if lineup in self._points[opening]:
            self._counts["repeated"] += len(games)
        before = self._points[opening].get(lineup, [0.0] * len(lineup))
        self._points[opening][lineup] = tuple(
            earlier + sum(played.points(bot) for played in games) / lineup.count(bot)
            for earlier, bot in zip(before, lineup, strict=True)
        )
        for tally in tallies:
            score = sum(played.points(tally.bot) for played in games) / len(games)
            tally.sample.add(opening, score)
            tally.pentanomial[round(4 * score)] += 1
        if self._sprt:
            self.verdict = verdict(self._sprt, self._pairings[0].sample)

    def _standing(self, tally: _Tally) -> Standing:
        counted = (
            "games",
            "wins",
            "losses",
            "draws",
            "unfinished",
            "forfeited",
            "yielded",
            "yielded_wins",
        )
        return Standing(
            bot=self._names[tally.bot],
            against=[self._names[other] for other in sorted(tally.against)],
            sets=tally.sample.sets,
            openings=len(tally.sample.openings),
            is_ranked=tally.sample.sets > 0
            and tally.counts["own_forfeits"] <= _MOST_FORFEITS * tally.counts["games"],
            score=tally.sample.score(),
            elo=tally.sample.elo(),
            pentanomial=tally.pentanomial.copy() if self._players == 2 else None,
            **{name: tally.counts[name] for name in counted},
        )

    def _crosstable(self) -> list[list[float | None]]:
        points = defaultdict[tuple[int, int], float](float)
        for lineup, scored in chain.from_iterable(map(dict.items, self._points.values())):
            for bot, own in zip(lineup, scored, strict=True):
                for other in set(lineup) - {bot}:
                    points[bot, other] += own / lineup.count(bot)

        def share(bot: int, other: int) -> float | None:
            both = points[bot, other] + points[other, bot]
            return points[bot, other] / both if both else None

        bots = range(len(self._names))
        return [[share(bot, other) for other in bots] for bot in bots]

    def result(self) -> MatchResult:
        counted = ("unfinished", "repeated", "draws", "standoffs", "yielded", "resumed")
        openings = Counter[Opening](tuple(sorted(each.items())) for each in self._points.values())
        return MatchResult(
            standoff=self._standoff,
            games=self.games,
            standings=list(map(self._standing, self._bots)),
            pairings=list(map(self._standing, self._pairings)),
            forfeits=self._forfeits.copy(),
            llr=log_likelihood_ratio(self._sprt, self._pairings[0].sample) if self._sprt else None,
            verdict=self.verdict,
            _openings=tuple(sorted(openings.items())),
            crosstable=self._crosstable(),
            **{name: self._counts[name] for name in counted},
        )
