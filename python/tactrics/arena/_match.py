"""A match from its arguments to its result."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from typing import BinaryIO

from tactrics import _checks, _starts
from tactrics._entrants import Given, entrants
from tactrics._files import StrPath, is_stream, replacing
from tactrics._native import GameState
from tactrics._threads import Tick, in_order, uninterrupted
from tactrics._time_control import time_control
from tactrics.arena import _journal, _schedule
from tactrics.arena._ledger import Ledger
from tactrics.arena._referee import Played, Referee
from tactrics.arena._results import MatchFailed, MatchInterrupted, MatchResult
from tactrics.arena._resuming import stored_games
from tactrics.arena._schedule import Fixture
from tactrics.arena._statistics import Sprt
from tactrics.errors import BotError, SettingError
from tactrics.game import Game

RATED_UNDER = "nearest:10"
"""The rule under which the levels were rated. Without one, holding for ever scores half."""
_MAX_BOTS = 64
_MAX_GAMES = 10_000_000
_MAX_OPENING_TURNS = 1000


def match(
    bots: Sequence[Given],
    games: int,
    *,
    start: _starts.Starts = None,
    seed: int = 0,
    threads: int | None = None,
    max_turns: int | None = None,
    standoff: str = RATED_UNDER,
    clock: str | None = None,
    opening_turns: int | None = None,
    sprt: Sprt | None = None,
    out: StrPath | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> MatchResult:
    """Plays `games` games at each table, rounded up so that every bot has had every seat.

    Games open with `opening_turns` random turns, by default two more than there are players. If
    `start` is a list or a file of starts, the rounds take them in turn, by default as they are.
    The standoff rule is by default the one under which the levels were rated.
    A fault of a bot in this process raises `MatchFailed`; another program forfeits its game.
    Users' bots play on one thread unless `threads` says otherwise.
    `sprt` stops the match once it decides.
    `clock` is a time control such as "10+0.1": each seat's seconds, and what each turn adds.
    `out` is a `.tgn` file that gets each game as it ends; the same call goes on from there, and
    more `games` extend it. `progress` gets the games done and the games planned.
    """
    entered, starts, seed = entrants(bots), _starts.listed(start), _checks.seed(seed)
    start = starts[0]
    if not 2 <= len(entered) <= _MAX_BOTS or start.players < 2:
        raise SettingError(f"a match needs 2 to {_MAX_BOTS} bots, and at least two players")
    lineups = _schedule.tables(len(entered), start.players)
    if sprt is not None and (_checks.instance(sprt, Sprt, "sprt") and len(lineups) > 1):
        raise SettingError("an SPRT compares two bots")
    rounds = -(-_checks.whole(games, "games", 1, _MAX_GAMES) // start.players)
    planned = rounds * start.players * len(lineups)
    cap = _checks.max_turns(max_turns, start.players)
    first = GameState(start, standoff, cap)
    for bot in entered:
        bot.check(GameState(start, standoff, cap) for start in starts)
    usual = min(start.players + 2, cap) if len(starts) == 1 else 0
    opening = usual if opening_turns is None else opening_turns
    opening = _checks.whole(opening, "opening_turns", 0, min(_MAX_OPENING_TURNS, cap))
    time = None if clock is None else time_control(clock, start.players)
    needs_python = not all(bot.is_built_in or bot.is_program for bot in entered)
    threads = _checks.threads(1 if threads is None and needs_python else threads)

    def schedule() -> Iterator[Fixture]:
        blanks = (Game(start, standoff=standoff, max_turns=cap) for start in starts)
        openings = _schedule.openings(blanks, opening, seed)
        return islice(_schedule.fixtures(lineups, openings), planned)

    ledger = Ledger([bot.name for bot in entered], lineups, sprt, first.standoff)
    job = _Job(referee := Referee(entered, seed, opening, time), ledger)
    with ExitStack() as stack:
        if out is not None:
            job.open(out, schedule(), planned, stack)
        groups = _grouped(schedule(), referee.games_at_once())
        return job.run(groups, threads, progress and (lambda done: progress(done, planned)))


def _grouped(fixtures: Iterator[Fixture], size: int) -> Iterator[list[Fixture]]:
    while group := list(islice(fixtures, size)):
        yield group


class _Job:
    def __init__(self, referee: Referee, ledger: Ledger) -> None:
        self._referee, self._ledger = referee, ledger
        self._journal: _journal.Journal | None = None
        self._stream: BinaryIO | None = None
        self._stored: set[int] = set()
        self._waiting: dict[int, Played] = {}
        """Finished games that the ledger has not counted yet, by number."""

    def open(
        self, out: StrPath, schedule: Iterator[Fixture], planned: int, stack: ExitStack
    ) -> None:
        if is_stream(out):
            self._stream = stack.enter_context(replacing(out))
            return
        stack.enter_context(_journal.claimed(out))
        self._waiting = stored_games(out, self._referee, schedule, planned)
        self._stored, order = set(self._waiting), list(self._waiting)
        self._journal = _journal.Journal(out, order == sorted(order), max(order, default=-1))
        stack.callback(self._journal.close)

    def _play(self, fixtures: list[Fixture], tick: Tick) -> list[tuple[int, Game | None]]:
        games: dict[int, Game | None] = dict.fromkeys(fixture.number for fixture in fixtures)
        new = [fixture for fixture in fixtures if fixture.number not in self._stored]
        with closing(self._referee.play(new, tick)) as ending:
            for fixture, game in ending:
                assert game.outcome is not None
                played, games[fixture.number] = Played.of(fixture, game, game.outcome), game
                with uninterrupted():
                    if self._journal:
                        self._journal.add(fixture.number, game)
                    self._waiting[fixture.number] = played
        return list(games.items())

    def _count(self, number: int) -> None:
        with uninterrupted():
            self._ledger.add(self._waiting.pop(number), number in self._stored)

    def run(
        self,
        schedule: Iterator[list[Fixture]],
        threads: int,
        progress: Callable[[int], object] | None,
    ) -> MatchResult:
        """Counts games in the order of the schedule, so that an SPRT cannot favour short ones."""
        try:
            with closing(in_order(self._play, schedule, threads)) as games:
                for number, game in chain.from_iterable(games):
                    self._count(number)
                    if self._stream:
                        self._stream.write(f"{game}\n".encode())
                        self._stream.flush()
                    if progress:
                        progress(self._ledger.games)
                    if self._ledger.verdict:
                        break
        except (KeyboardInterrupt, BotError) as stop:
            self._close(keep_all=True)
            for number in sorted(self._waiting):
                self._count(number)
            if isinstance(stop, BotError):
                raise MatchFailed(str(stop), self._ledger.result()) from stop.__cause__
            raise MatchInterrupted(self._ledger.result()) from None
        self._close(keep_all=False)
        return self._ledger.result()

    def _close(self, keep_all: bool) -> None:
        """Unless `keep_all`, drops the new games that threads played past an SPRT's verdict."""
        if self._journal:
            self._journal.close()
            self._journal.tidy(set() if keep_all else set(self._waiting) - self._stored)
