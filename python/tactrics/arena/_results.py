"""From games to standings."""

import math
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from tactrics._intervals import Estimate
from tactrics.arena._schedule import Fixture
from tactrics.arena._statistics import Sample, Sprt, log_likelihood_ratio, verdict
from tactrics.game import Game


@dataclass(frozen=True)
class Forfeit:
    game: int
    bot: str
    reason: str


@dataclass(frozen=True)
class Standing:
    """One bot's results `against` others. `score` and `elo` rest on `sets` distinct sets."""

    bot: str
    against: list[str]
    games: int
    wins: int
    losses: int
    unfinished: int
    sets: int
    score: Estimate
    elo: Estimate
    pentanomial: list[int] | None
    """With two players, the pairs that scored 0, 1/2, 1, 3/2 and 2 points."""


@dataclass(frozen=True)
class MatchResult:
    games: int
    unfinished: int
    repeated: int
    """Games in sets that copy an earlier set move for move. They add nothing to the intervals."""
    standings: list[Standing]
    """Each bot against all that it met, in the order in which they were given."""
    pairings: list[Standing]
    """The first bot of each table."""
    forfeits: list[Forfeit]
    llr: float | None
    verdict: str | None
    """Once an SPRT has decided: "H0" or "H1"."""

    def as_dict(self) -> dict[str, Any]:
        """Fit for JSON: an infinite Elo is None."""

        def plain(value: object) -> object:
            if isinstance(value, Estimate):
                return {k: v if math.isfinite(v) else None for k, v in value._asdict().items()}
            return value

        return asdict(self, dict_factory=lambda items: {k: plain(v) for k, v in items})


class Played(NamedTuple):
    fixture: Fixture
    game: Game
    forfeit: tuple[int, str] | None
    """The seat that forfeited, and why."""

    def points(self, bot: int) -> float:
        """A win is 1. Seats share the point of an unfinished game, or of another's forfeit."""
        seats = self.fixture.seats
        sharing = [
            seat for seat in range(len(seats)) if not self.forfeit or seat != self.forfeit[0]
        ]
        sharing = sharing if self.game.winner is None else [self.game.winner]
        return sum(seats[seat] == bot for seat in sharing) / len(sharing)

    @property
    def is_unfinished(self) -> bool:
        return self.game.winner is None and self.forfeit is None


@dataclass
class _Account:
    sample: Sample
    against: set[int] = field(default_factory=set)
    games: int = 0
    wins: int = 0
    unfinished: int = 0
    pentanomial: list[int] = field(default_factory=lambda: [0] * 5)


class Ledger:
    def __init__(self, names: list[str], lineups: list[tuple[int, ...]], sprt: Sprt | None) -> None:
        self._names, self._lineups, self._sprt = names, lineups, sprt
        self.games = self._unfinished = self._repeated = 0
        self._forfeits: list[Forfeit] = []
        self._open_sets: dict[tuple[int, int], list[Played]] = defaultdict(list)
        self._seen: set[int] = set()
        self._tables = [_Account(Sample(1 / len(lineup))) for lineup in lineups]
        self._bots = []
        for bot in range(len(names)):
            shares = [lineup.count(bot) / len(lineup) for lineup in lineups if bot in lineup]
            self._bots.append(_Account(Sample(sum(shares) / len(shares))))

    def add(self, played: Played) -> None:
        number, table, seats, _ = played.fixture
        self.games += 1
        self._unfinished += played.is_unfinished
        if played.forfeit:
            seat, reason = played.forfeit
            self._forfeits.append(Forfeit(self.games, self._names[seats[seat]], reason))
        accounts = [(self._lineups[table][0], self._tables[table])]
        accounts += [(bot, self._bots[bot]) for bot in set(seats)]
        for bot, account in accounts:
            account.against |= set(seats) - {bot}
            account.games += 1
            account.unfinished += played.is_unfinished
            account.wins += not played.is_unfinished and played.points(bot) > 0
        self._open_sets[number, table].append(played)
        if len(self._open_sets[number, table]) == len(seats):
            self._close(self._open_sets.pop((number, table)), accounts)

    def _close(self, games: list[Played], accounts: list[tuple[int, _Account]]) -> None:
        moves = hash(tuple((played.fixture.seats, *played.game.actions) for played in games))
        if moves in self._seen:
            self._repeated += len(games)
            return
        self._seen.add(moves)
        for bot, account in accounts:
            score = sum(played.points(bot) for played in games) / len(games)
            account.sample.add(score)
            account.pentanomial[round(4 * score)] += 1

    def verdict(self) -> str | None:
        return verdict(self._sprt, self._tables[0].sample) if self._sprt else None

    def _standing(self, bot: int, account: _Account) -> Standing:
        sample, games, wins, unfinished = (
            account.sample,
            account.games,
            account.wins,
            account.unfinished,
        )
        return Standing(
            self._names[bot],
            [self._names[other] for other in sorted(account.against)],
            *(games, wins, games - wins - unfinished, unfinished),
            *(sample.count, sample.score(), sample.elo()),
            account.pentanomial.copy() if len(self._lineups[0]) == 2 else None,
        )

    def result(self) -> MatchResult:
        tables = zip(self._lineups, self._tables, strict=True)
        return MatchResult(
            *(self.games, self._unfinished, self._repeated),
            standings=[self._standing(bot, account) for bot, account in enumerate(self._bots)],
            pairings=[self._standing(lineup[0], account) for lineup, account in tables],
            forfeits=self._forfeits.copy(),
            llr=log_likelihood_ratio(self._sprt, self._tables[0].sample) if self._sprt else None,
            verdict=self.verdict(),
        )
