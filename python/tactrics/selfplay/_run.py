"""A run from its arguments to its summary."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from tactrics import _checks, _native
from tactrics._entrants import Given
from tactrics._files import StrPath
from tactrics._results import Results
from tactrics._starts import Starts
from tactrics._threads import starting_threads
from tactrics.bots import Tick
from tactrics.errors import SettingError
from tactrics.selfplay._header import Header
from tactrics.selfplay._plan import Plan, planned
from tactrics.selfplay._playing import runner
from tactrics.selfplay._settings import Settings
from tactrics.selfplay._stores import Store, store_at


@dataclass(frozen=True)
class Summary(Results):
    """A run's totals. `seconds` and the rates are those of this call, without games resumed."""

    settings: Settings
    resumed: int
    seconds: float
    actions_per_second: float
    turns_per_second: float

    def as_dict(self) -> dict[str, Any]:
        shares = [share._asdict() for share in self.win_shares]
        return vars(self) | {"settings": self.settings.as_dict(), "win_shares": shares}


def run(
    games: int,
    bots: Given | Sequence[Given] = "quick",
    *,
    start: Starts = None,
    seed: int = 0,
    threads: int | None = None,
    max_turns: int | None = None,
    standoff: str = "off",
    random_turns: int = 0,
    epsilon: float = 0.0,
    values: bool = False,
    columns: Sequence[str] = (),
    in_flight: int | None = None,
    out: StrPath | None = None,
    client: object = None,
    progress: Callable[[int], object] | None = None,
) -> Summary:
    """Plays `games` games, with one bot in every seat or a bot for each.

    A bot is a name, an object with `choose(game)`, or a policy: a function of `States`, which is
    asked about up to `in_flight` games at once. The games take several starts in turn.
    `out` is a folder or an s3:// address for Parquet shards; the same call resumes it, and more
    `games` extend it. `columns` adds any of "policy", "bots" and "distances" to them.
    `client` is a Dask client or a scheduler's address. `progress` gets the number of games done.
    """
    games = _checks.whole(games, "games", 1, _native.MAX_GAMES)
    plan = planned(
        bots,
        start,
        seed=seed,
        max_turns=max_turns,
        standoff=standoff,
        epsilon=epsilon,
        random_turns=random_turns,
        values=values,
        columns=columns,
        in_flight=in_flight,
    )
    store = None if out is None else store_at(out)
    if plan.settings.columns and not store:
        raise SettingError("columns are stored with the games, so they need out")
    if values:
        _check_values(plan)
    job = _Job(plan, _checks.threads(threads), store, progress)
    if threads is not None and (job.threads > 1 or client is not None):
        _check_threads(plan, client)
    return job.run(games, client)


def _check_values(plan: Plan) -> None:
    if not any(bot.family == "search" for bot in plan.bots):
        raise SettingError("values are a search's winning chances, and none of these bots searches")
    if plan.settings.random_turns >= plan.settings.max_turns:
        raise SettingError("values need a search, and random_turns leaves it no turn to play")


def _check_threads(plan: Plan, client: object) -> None:
    if client is not None:
        cause = "a cluster's workers have their own"
    elif not plan.is_native or all(bot.is_policy for bot in plan.bots):
        cause = "a user's bot plays on one thread, or on a Dask cluster"
    else:
        return
    raise SettingError(f"threads has no effect, since {cause}: leave it out")


class _Job:
    def __init__(
        self,
        plan: Plan,
        threads: int,
        store: Store | None,
        progress: Callable[[int], object] | None,
    ) -> None:
        self.plan, self.settings, self.threads, self.store = plan, plan.settings, threads, store
        self.tally = _native.Tally()
        self.tick: Tick = progress and (lambda: progress(self.tally.totals().games))

    def run(self, games: int, client: object) -> Summary:
        with ExitStack() as stack:
            if client is not None:
                from tactrics import _dask
                from tactrics.selfplay import _cluster

                client = stack.enter_context(_dask.connected(client))
            headers = self._headers(games, stack)
            before, clock = self.tally.totals(), time.perf_counter()
            if client is not None:
                _cluster.play(client, self.plan, headers, games, self.store, self.tally, self.tick)
            elif self.store:
                self._play_here(self.store, headers)
            else:
                runner(self.plan, self.threads).count(0, games, self.tally, self.tick)
        seconds = time.perf_counter() - clock
        if self.tick:
            self.tick()
        totals = self.tally.totals()
        return Summary(
            settings=self.settings,
            resumed=before.games,
            seconds=seconds,
            actions_per_second=(totals.actions - before.actions) / seconds,
            turns_per_second=(totals.turns - before.turns) / seconds,
            **Results.fields_of(totals, self.settings.start.players),
        )

    def _headers(self, games: int, stack: ExitStack) -> Iterator[Header]:
        if self.store:
            from tactrics.selfplay._folder import resume

            stack.enter_context(self.store.claimed())
            return resume(self.store, self.plan, games, self.tally)
        size = self.plan.games_a_shard
        firsts = range(0, games, size)
        return (Header(self.settings, size, k, min(size, games - k), None) for k in firsts)

    def _play_here(self, store: Store, headers: Iterator[Header]) -> None:
        """One shard is written while the next is played."""
        from tactrics.selfplay._folder import keep

        def write(header: Header, games: _native.Games) -> None:
            keep(store, header, games)
            self.tally.add(games, self.settings._is_random)

        player = runner(self.plan, self.threads)
        writing: Future[None] | None = None
        with ThreadPoolExecutor(1) as writer, starting_threads():
            for header in headers:
                games = player.play(header.first, header.end, self.tick)
                if writing:
                    writing.result()
                writing = writer.submit(write, header, games)
            if writing:
                writing.result()
