"""Playing a match."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import closing, nullcontext
from itertools import islice

from tactrics import _checks
from tactrics._files import StrPath, replacing
from tactrics._native import Position
from tactrics._players import Entrant, ask, entrants, goes_on, is_built_in, name_of, seated
from tactrics.arena import _schedule
from tactrics.arena._results import Ledger, MatchResult, Played
from tactrics.arena._schedule import Fixture
from tactrics.arena._statistics import Sprt
from tactrics.errors import BotError, SettingError
from tactrics.game import Game


class MatchInterrupted(KeyboardInterrupt):
    """Ctrl-C during a match. `result` has the games that were finished, and so has the file."""

    def __init__(self, result: MatchResult) -> None:
        super().__init__()
        self.result = result


class _Referee:
    def __init__(self, bots: list[Entrant], seed: int, max_turns: int) -> None:
        self._bots, self._seed, self._max_turns = bots, seed, max_turns
        self._stopping = threading.Event()
        self.left_over: list[Played] = []
        """Games that were finished out of turn when the match stopped."""

    def _tick(self) -> None:
        if self._stopping.is_set():
            raise CancelledError

    def _play(self, fixture: Fixture) -> Played:
        bots, game = [self._bots[bot] for bot in fixture.seats], fixture.opening.copy()
        players = seated(bots, self._seed, fixture.round, fixture.seats)
        game.tags = {
            **Game(game.start, list(map(name_of, bots))).tags,
            "Round": str(fixture.round + 1),
        }
        if game.actions:
            game.comments[len(game.actions)] = "end of the random opening"
        while goes_on(game, self._max_turns):
            self._tick()
            seat = game.position.mover
            try:
                turn = ask(players[seat], game, self._tick)
            except BotError as error:
                reason = str(error)[:500]
                game.stop(
                    f"{_checks.SEATS[seat]} forfeits: {reason}",
                    1 - seat if len(bots) == 2 else None,
                )
                return Played(fixture, game, (seat, reason))
            for action in turn:
                game.play(action)
        return Played(fixture, game, None)

    def play_all(self, fixtures: Iterator[Fixture], threads: int) -> Generator[Played, None, None]:
        """In the order of the schedule, so that a sequential test cannot favour short games."""
        if threads == 1:
            yield from map(self._play, fixtures)
            return
        pool, pending = ThreadPoolExecutor(threads), deque[Future[Played]]()
        try:
            pending.extend(
                pool.submit(self._play, fixture) for fixture in islice(fixtures, 16 * threads)
            )
            while pending:
                played = pending[0].result()
                pending.popleft()
                yield played
                pending.extend(pool.submit(self._play, fixture) for fixture in islice(fixtures, 1))
        finally:
            self._stopping.set()
            pool.shutdown(wait=False, cancel_futures=True)
            done = (task for task in pending if task.done() and not task.cancelled())
            self.left_over = [task.result() for task in done if task.exception() is None]


def match(
    bots: Sequence[Entrant],
    games: int,
    *,
    start: Position | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_turns: int | None = None,
    opening_turns: int | None = None,
    sprt: Sprt | None = None,
    out: StrPath | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> MatchResult:
    """Plays `games` games at each table, rounded up so that every bot has had every seat.

    Games open with `opening_turns` random turns, by default two more than there are players. Users'
    bots play on one thread unless `threads` says otherwise. `sprt` stops the match once it decides.
    `out` is a `.tgn` file for the games. `progress` gets the games done and the games planned.
    """
    entered, start, seed = entrants(bots), _checks.start(start), _checks.seed(seed)
    if not 2 <= len(entered) <= 64 or start.players < 2:
        raise SettingError("a match needs 2 to 64 bots, and at least two players")
    lineups = _schedule.tables(len(entered), start.players)
    if sprt is not None and (_checks.instance(sprt, Sprt, "sprt") and len(lineups) > 1):
        raise SettingError("an SPRT compares two bots")
    rounds = -(-_checks.whole(games, "games", 1, 10_000_000) // start.players)
    planned, cap = (
        rounds * start.players * len(lineups),
        _checks.max_turns(max_turns, start.players),
    )
    opening = start.players + 2 if opening_turns is None else opening_turns
    opening = _checks.whole(opening, "opening_turns", 0, 1000)
    threads = _checks.threads(
        1 if threads is None and not all(map(is_built_in, entered)) else threads
    )
    fixtures = islice(
        _schedule.fixtures(lineups, _schedule.openings(start, min(opening, cap), seed)), planned
    )
    referee, ledger = (
        _Referee(entered, seed, cap),
        Ledger(list(map(name_of, entered)), lineups, sprt),
    )
    with nullcontext() if out is None else replacing(out) as file:

        def keep(played: Played) -> None:
            text = f"{played.game}\n".encode() if file else b""
            ledger.add(played)
            if file:
                file.write(text)

        try:
            with closing(referee.play_all(fixtures, threads)) as results:
                for played in results:
                    keep(played)
                    if progress:
                        progress(ledger.games, planned)
                    if ledger.verdict():
                        break
        except KeyboardInterrupt:
            for played in referee.left_over:
                keep(played)
        else:
            return ledger.result()
    raise MatchInterrupted(ledger.result())
