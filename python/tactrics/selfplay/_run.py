"""A run from its arguments to its summary."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any

from tactrics import _native
from tactrics._util import checks
from tactrics._util.files import StrPath
from tactrics._util.threads import Tick, awaited
from tactrics.books import for_a_run
from tactrics.bots import Given, entrants
from tactrics.errors import SettingError
from tactrics.game import Rules, Starts, ruled_starts, stated_rules
from tactrics.jobs.placing import running, threads_for
from tactrics.jobs.runner import Runner, Threads
from tactrics.selfplay._header import Header
from tactrics.selfplay._plan import Plan, planned
from tactrics.selfplay._playing import player_of
from tactrics.selfplay._results import Results
from tactrics.selfplay._settings import Settings
from tactrics.selfplay._stores import Store, store_at


@dataclass(frozen=True, repr=False)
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
    rules: Rules | None = None,
    house: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    max_turns: int | None = None,
    standoff: str | None = None,
    even_starts: bool = False,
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
    asked about up to `in_flight` games at once. The games take several starts in turn,
    and with `even_starts` those of the set-up's book.
    `out` is a folder or an s3:// address for Parquet shards; the same call resumes it, and more
    `games` extend it. `columns` adds any of "policy", "bots" and "distances" to them.
    `client` is a Dask client or a scheduler's address. `progress` gets the number of games done.
    """
    games = checks.whole(games, "games", 1, _native.MAX_GAMES)
    seats, stated = (
        entrants(bots),
        stated_rules(rules, house=house, standoff=standoff, max_turns=max_turns),
    )
    players = len(seats) if start is None and len(seats) > 1 else None
    starts, rules = ruled_starts(start, stated, players)
    plan = planned(
        seats,
        for_a_run(starts, rules) if checks.instance(even_starts, bool, "even_starts") else starts,
        rules,
        seed=seed,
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
    count = checks.threads(threads) if client is None else threads_for(threads, client, seats)
    is_users = not plan.is_native or all(bot.is_policy for bot in plan.bots)
    if threads is not None and count > 1 and is_users:
        raise SettingError(
            "threads has no effect, since a user's bot plays on one thread, or on a Dask cluster"
        )
    # The core spreads a chunk over its own threads, so the runner needs only the caller's.
    with running(1, client) as runner:
        return _Job(plan, count, store, progress).run(games, runner)


def _check_values(plan: Plan) -> None:
    if not any(bot.family == "search" for bot in plan.bots):
        raise SettingError("values are a search's winning chances, and none of these bots searches")
    if plan.settings.random_turns >= plan.settings.max_turns:
        raise SettingError("values need a search, and random_turns leaves it no turn to play")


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
        self.tick: Tick = progress and (lambda: progress(self.tally.games()))

    def run(self, games: int, runner: Runner) -> Summary:
        with ExitStack() as stack:
            headers = self._headers(games, runner, stack)
            before, clock = self.tally.totals(), time.perf_counter()
            if runner.is_remote:
                from tactrics.selfplay import _cluster

                _cluster.play(runner, self.plan, headers, games, self.store, self.tally, self.tick)
            elif self.store:
                self._play_here(runner, self.store, headers)
            else:
                player_of(self.plan, self.threads).count(0, games, self.tally, self.tick)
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

    def _headers(self, games: int, runner: Runner, stack: ExitStack) -> Iterator[Header]:
        if self.store:
            from tactrics.selfplay._folder import resume, whole

            stack.enter_context(self.store.claimed())
            stored, headers = resume(self.store, self.plan, games)
            if runner.is_remote:
                from tactrics.selfplay import _cluster

                stored = _cluster.count(runner, stored, self.tally)
            for shard in stored:
                self.tally.add(whole(shard), self.settings.is_random)
            return headers
        size = self.plan.games_a_shard
        firsts = range(0, games, size)
        return (Header(self.settings, size, k, min(size, games - k), None) for k in firsts)

    def _play_here(self, runner: Runner, store: Store, headers: Iterator[Header]) -> None:
        """One shard is written while the next is played."""
        from tactrics.selfplay._folder import keep

        def play(header: Header, tick: Tick) -> _native.Games:
            return player.play(header.first, header.end, tick)

        def write(shard: tuple[Header, _native.Games], _: Tick) -> None:
            keep(store, *shard)
            self.tally.add(shard[1], self.settings.is_random)

        player, writing = player_of(self.plan, self.threads), None
        with closing(Threads(1)) as writer:
            try:
                for shard in runner.results(play, headers, self.tick):
                    if writing:
                        awaited(writing)
                    writing = writer.submit(write, shard)
            finally:
                if writing:
                    awaited(writing)
