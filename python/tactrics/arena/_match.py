"""A match from its arguments to its result."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle, islice
from typing import BinaryIO

from tactrics._util import checks
from tactrics._util.files import StrPath, is_stream, replacing
from tactrics._util.seeds import chunks
from tactrics._util.threads import Tick, uninterrupted
from tactrics.arena import _journal, _schedule
from tactrics.arena._referee import Played, Referee
from tactrics.arena._results import MatchFailed, MatchInterrupted, MatchResult
from tactrics.arena._resuming import opened_at_random, stored_games
from tactrics.arena._schedule import Fixture
from tactrics.arena._standings import Standings
from tactrics.arena._statistics import Sprt
from tactrics.books import NoEvenStart, for_a_match
from tactrics.bots import Given, entrants
from tactrics.errors import BotError, SettingError, TactricsWarning
from tactrics.game import Game, Position, Rules, Starts, ruled_starts, stated_rules, time_control
from tactrics.jobs.placing import running, threads_for
from tactrics.jobs.runner import Runner

RATED_UNDER = "nearest:10"
"""The rule under which the levels were rated. Without one, holding for ever scores half."""
_MAX_BOTS = 64
_MAX_GAMES = 10_000_000
_MAX_OPENING_TURNS = 1000


def match(
    bots: Sequence[Given],
    games: int,
    *,
    start: Starts = None,
    rules: Rules | None = None,
    house: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_turns: int | None = None,
    standoff: str | None = None,
    clock: str | None = None,
    opening_turns: int | None = None,
    openings: StrPath | Sequence[Game | Position] | None = None,
    sprt: Sprt | None = None,
    out: StrPath | None = None,
    client: object = None,
    progress: Callable[[int, int], object] | None = None,
) -> MatchResult:
    """Plays `games` games for each pairing, rounded up so that every bot has had every seat.

    Each round is played from an even start, as `openings` makes them, or with `opening_turns` from
    so many random turns. If `start` is a list or a file of starts, the rounds take them in turn.
    `openings` are games or positions, or a file of them. The rounds take them in turn, and each
    game keeps its opening's actions.
    The standoff rule is by default the one under which the levels were rated.
    A fault of a bot in this process raises `MatchFailed`; another program forfeits its game.
    Users' bots play on one thread unless `threads` says otherwise.
    `sprt` stops the match once it decides.
    `clock` is a time control such as "10+0.1": each seat's seconds, and what each turn adds.
    `out` is a `.tgn` file that gets each game as it ends; the same call goes on from there, and
    more `games` extend it. `progress` gets the games done and the games planned.
    `client` is a Dask client or a scheduler's address, whose workers then play the games.
    """
    stated = stated_rules(rules, house=house, standoff=standoff, max_turns=max_turns)
    book = None if openings is None else _schedule.read_openings(openings)
    if book and (start is not None or opening_turns is not None):
        raise SettingError("openings bring their own start and turns: give no other")
    start = [game.start for game in book] if book else start
    starts, rules = ruled_starts(start, {"standoff": RATED_UNDER} | stated)
    entered, seed, start = entrants(bots), checks.seed(seed), starts[0]
    if not 2 <= len(entered) <= _MAX_BOTS or start.players < 2:
        raise SettingError(f"a match needs 2 to {_MAX_BOTS} bots, and at least two players")
    lineups = _schedule.lineups_of(len(entered), start.players)
    if sprt is not None and (checks.instance(sprt, Sprt, "sprt") and len(lineups) > 1):
        raise SettingError("an SPRT compares two bots")
    rounds = -(-checks.whole(games, "games", 1, _MAX_GAMES) // start.players)
    planned = rounds * start.players * len(lineups)
    for bot in entered:
        bot.check(starts, rules)
    cap = min(rules.max_turns or _MAX_OPENING_TURNS, _MAX_OPENING_TURNS)
    opening: int | None = 0
    if opening_turns is not None:
        opening = checks.whole(opening_turns, "opening_turns", 0, cap)
    elif len(starts) == 1 and not book:
        is_even = not opened_at_random(out) and _has_even_starts(start, rules, seed, threads)
        opening = None if is_even else min(start.players + 2, cap)
    time = None if clock is None else time_control(clock, start.players)
    booked = book and _schedule.under(rules, book)

    def schedule() -> Iterator[Fixture]:
        if opening is None:
            even = for_a_match(start, rules, seed, checks.threads(threads))
            rounds: Iterator[Game] = (Game(position, rules=rules) for position in even)
        elif booked:
            rounds = cycle(booked)
        else:
            blanks = (Game(start, rules=rules.on(start)) for start in starts)
            rounds = _schedule.openings(blanks, opening, seed)
        return islice(_schedule.fixtures(lineups, rounds), planned)

    referee = Referee(entered, seed, opening, time)
    job = _Job(referee, Standings(referee.labels, lineups, sprt, rules.standoff))
    with ExitStack() as stack:
        runner = stack.enter_context(running(threads_for(threads, client, entered), client))
        if out is not None:
            job.open(out, schedule(), planned, stack)
        return job.run(schedule(), runner, progress and (lambda done: progress(done, planned)))


def _has_even_starts(start: Position, rules: Rules, seed: int, threads: int | None) -> bool:
    try:
        for_a_match(start, rules, seed, checks.threads(threads))
    except NoEvenStart as error:
        warnings.warn(
            f"{error}; so the games open with random turns", TactricsWarning, stacklevel=3
        )
        return False
    return True


def _play(
    referee: Referee, keep: Callable[[Fixture, Game], None] | None, some: list[Fixture], tick: Tick
) -> list[tuple[Fixture, Game]]:
    """Hands each game to `keep` as it ends. A worker of a cluster has none, and sends them back."""
    if keep is None:
        return list(referee.play(some, tick))
    for fixture, game in referee.play(some, tick):
        keep(fixture, game)
    return []


class _Job:
    def __init__(self, referee: Referee, standings: Standings) -> None:
        self._referee, self._standings = referee, standings
        self._journal: _journal.Journal | None = None
        self._stream: BinaryIO | None = None
        self._stored: set[int] = set()
        self._waiting: dict[int, tuple[Played, Game | None]] = {}
        """Finished games that the standings have not counted yet, by number."""

    def open(
        self, out: StrPath, schedule: Iterator[Fixture], planned: int, stack: ExitStack
    ) -> None:
        if is_stream(out):
            self._stream = stack.enter_context(replacing(out))
            return
        stack.enter_context(_journal.claimed(out))
        order = list(found := stored_games(out, self._referee, schedule, planned))
        self._stored, self._waiting = set(found), {n: (played, None) for n, played in found.items()}
        self._journal = _journal.Journal(out, order == sorted(order), max(order, default=-1))
        stack.callback(self._journal.close)

    def _keep(self, fixture: Fixture, game: Game) -> None:
        assert game.outcome is not None
        played = Played.of(fixture, game, game.outcome)
        with uninterrupted():
            if self._journal:
                self._journal.add(fixture.number, game)
            self._waiting[fixture.number] = played, game

    def _count(self, number: int) -> None:
        with uninterrupted():
            played, game = self._waiting.pop(number)
            self._standings.add(played, number in self._stored)
        if self._stream:
            self._stream.write(f"{game}\n".encode())
            self._stream.flush()

    def _is_decided(self, progress: Callable[[int], object] | None) -> bool:
        """Counts games in the order of the schedule, so that an SPRT cannot favour short ones."""
        while self._standings.games in self._waiting and not self._standings.verdict:
            self._count(self._standings.games)
            if progress:
                progress(self._standings.games)
        return self._standings.verdict is not None

    def run(
        self, schedule: Iterator[Fixture], runner: Runner, progress: Callable[[int], object] | None
    ) -> MatchResult:
        new = (fixture for fixture in schedule if fixture.number not in self._stored)
        work = partial(_play, self._referee, None if runner.is_remote else self._keep)
        groups = chunks(new, self._referee.games_at_once())
        try:
            with closing(runner):
                for _, games in () if self._is_decided(progress) else runner.results(work, groups):
                    for fixture, game in games:
                        self._keep(fixture, game)
                    if self._is_decided(progress):
                        break
        except (KeyboardInterrupt, BotError) as stop:
            self._close(keep_all=True)
            for number in sorted(self._waiting):
                self._count(number)
            if isinstance(stop, BotError):
                raise MatchFailed(str(stop), self._standings.result()) from stop.__cause__
            raise MatchInterrupted(self._standings.result()) from None
        self._close(keep_all=False)
        return self._standings.result()

    def _close(self, keep_all: bool) -> None:
        """Unless `keep_all`, drops the new games that threads played past an SPRT's verdict."""
        if self._journal:
            self._journal.close()
            self._journal.tidy(set() if keep_all else set(self._waiting) - self._stored)
