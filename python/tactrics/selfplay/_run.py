"""A run from its arguments to its summary."""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tactrics import _checks, _native
from tactrics._entrants import Entrant, Given, entrants
from tactrics._files import StrPath
from tactrics._native import GameState, Position
from tactrics.bots import Tick
from tactrics.errors import SettingError, TactricsWarning
from tactrics.selfplay._header import Header
from tactrics.selfplay._playing import games_a_shard, runner
from tactrics.selfplay._settings import Settings


@dataclass(frozen=True)
class Summary:
    """A run's totals. `seconds` and the rates are those of this call, without games resumed."""

    settings: Settings
    games: int
    wins: list[int]
    unfinished: int
    actions: int
    turns: int
    distinct: int
    distinct_is_exact: bool
    resumed: int
    seconds: float
    actions_per_second: float
    turns_per_second: float
    draws: int = 0
    standoffs: int = 0
    """The games, won or drawn, that the standoff rule ended."""
    yielded: int = 0
    """The games in which a bot gave up a hold."""
    unmarked: int = 0
    """Games that release 0.1 stored without saying whether one did."""

    def as_dict(self) -> dict[str, Any]:
        return vars(self) | {"settings": self.settings.as_dict()}


def run(
    games: int,
    bots: Given | Sequence[Given] = "quick",
    *,
    start: Position | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_turns: int | None = None,
    standoff: str = "off",
    random_turns: int = 0,
    epsilon: float = 0.0,
    values: bool = False,
    out: StrPath | None = None,
    client: object = None,
    progress: Callable[[int], object] | None = None,
) -> Summary:
    """Plays `games` games, with one bot in every seat or a bot for each.

    `out` is a folder for Parquet shards; the same call resumes it, and more `games` extend it.
    `client` is a Dask client or a scheduler's address. `progress` gets the number of games done.
    """
    games = _checks.whole(games, "games", 1, _native.MAX_GAMES)
    seats = entrants(bots)
    start = _checks.start(start, len(seats) if start is None and len(seats) > 1 else None)
    seats = seats * start.players if len(seats) == 1 else seats
    if len(seats) != start.players:
        raise SettingError(
            f"give one bot, or one for each of {start.players} seats; not {len(seats)}"
        )
    settings = Settings(
        start=start,
        bots=tuple(bot.name for bot in seats),
        seed=_checks.seed(seed),
        max_turns=_checks.max_turns(max_turns, start.players),
        random_turns=_checks.whole(random_turns, "random_turns", 0, _native.MAX_TURNS),
        epsilon=_checks.real(epsilon, "epsilon", 0, 1),
        values=_checks.instance(values, bool, "values"),
        standoff=GameState(start, standoff, None).standoff,
    )
    for bot in seats:
        bot.check(settings._first_state)
    folder = None if out is None else Path(out)
    if values and not (folder and any(folder.glob("*.parquet"))):
        _check_values(settings, seats)
    job = _Job(settings, seats, _checks.threads(threads), folder, progress)
    if threads is not None and job.threads > 1:
        _check_threads(seats, client)
    return job.run(games, client)


def _check_values(settings: Settings, bots: list[Entrant]) -> None:
    """For a new run only: one that release 0.1 stored with such values can still be extended."""
    if not any(bot.searches(settings._first_state) for bot in bots):
        raise SettingError("values are a search's winning chances, and none of these bots searches")
    if settings.random_turns >= settings.max_turns:
        raise SettingError("values need a search, and random_turns leaves it no turn to play")


def _check_threads(bots: list[Entrant], client: object) -> None:
    if client is not None:
        cause = "a cluster's workers have their own"
    elif not all(bot.is_built_in for bot in bots):
        cause = "a user's bot plays on one thread, or on a Dask cluster"
    else:
        return
    warnings.warn(f"threads has no effect: {cause}", TactricsWarning, stacklevel=3)


class _Job:
    def __init__(
        self,
        settings: Settings,
        bots: list[Entrant],
        threads: int,
        folder: Path | None,
        progress: Callable[[int], object] | None,
    ) -> None:
        self.settings, self.bots, self.threads, self.folder = settings, bots, threads, folder
        self.tally = _native.Tally()
        self.tick: Tick = progress and (lambda: progress(self.tally.totals().games))

    def run(self, games: int, client: object) -> Summary:
        with ExitStack() as stack:
            if client is not None:
                from tactrics import _dask
                from tactrics.selfplay import _cluster

                client = stack.enter_context(_dask.connected(client))
            headers = self._plan(games, stack) if self.folder or client is not None else None
            before, clock = self.tally.totals(), time.perf_counter()
            if headers is None:
                runner(self.settings, self.bots, self.threads).count(
                    0, games, self.tally, self.tick
                )
            elif client is None:
                self._play_here(headers)
            else:
                stored = self.folder is not None
                for shard in _cluster.shards(client, headers, self.bots, stored, self.tick):
                    self._keep(*shard)
        seconds = time.perf_counter() - clock
        if self.tick:
            self.tick()
        totals = self.tally.totals()
        return Summary(
            settings=self.settings,
            games=games,
            wins=totals.wins[: self.settings.start.players],
            unfinished=totals.unfinished,
            actions=totals.actions,
            turns=totals.turns,
            distinct=totals.distinct,
            distinct_is_exact=totals.distinct_is_exact,
            resumed=before.games,
            seconds=seconds,
            actions_per_second=(totals.actions - before.actions) / seconds,
            turns_per_second=(totals.turns - before.turns) / seconds,
            draws=totals.draws,
            standoffs=totals.standoffs,
            yielded=totals.yielded,
            unmarked=totals.unmarked,
        )

    def _plan(self, games: int, stack: ExitStack) -> Iterator[Header]:
        from tactrics.selfplay import _folder

        if self.folder:
            stack.enter_context(_folder.claimed(self.folder))
            return _folder.resume(self.folder, self.settings, self.bots, games, self.tally)
        size = games_a_shard(self.settings)
        return (Header(self.settings, size, k, min(size, games - k)) for k in range(0, games, size))

    def _play_here(self, headers: Iterator[Header]) -> None:
        """One shard is written while the next is played."""
        from tactrics.selfplay._shards import encode

        def write(header: Header, games: _native.Games) -> None:
            self._keep(header, games, encode(games, header))

        player = runner(self.settings, self.bots, self.threads)
        writing: Future[None] | None = None
        with ThreadPoolExecutor(1) as writer:
            for header in headers:
                games = player.play(header.first, header.end, self.tick)
                if writing:
                    writing.result()
                writing = writer.submit(write, header, games)
            if writing:
                writing.result()

    def _keep(self, header: Header, games: _native.Games, data: bytes) -> None:
        from tactrics.selfplay._folder import store

        if self.folder:
            store(self.folder, header, games, data)
        self.tally.add(games)
