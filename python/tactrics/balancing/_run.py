"""A search for set-ups, from its arguments to its ranking."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from tactrics import _checks
from tactrics._entrants import Entrant, Given, entrants, fingerprints
from tactrics._files import StrPath, check_not_a_shard, check_writable, is_stream, locked
from tactrics._native import GameState, Position
from tactrics._setups import start_towers
from tactrics.balancing import _listing, _schedule
from tactrics.balancing._listing import Towers
from tactrics.balancing._notebook import Notebook
from tactrics.balancing._playing import Task, played
from tactrics.balancing._results import Balance, Setup, Trial, worst
from tactrics.errors import SettingError
from tactrics.selfplay._plan import Plan, planned

BOTS = ("quick", "greedy", "search:nodes=100")
_SLIPS = 0.01
"""The share of random actions, so that a result does not hang on a bot's few favourite lines."""
_MOST_SAMPLES = 100_000
_MOST_GAMES = 1_000_000


def balance(
    players: int | None = None,
    bots: Given | Sequence[Given] = BOTS,
    *,
    starts: str | None = None,
    targets: str | None = None,
    sample: int | None = None,
    games: int = 200,
    minority: str = "off",
    variant: str = "crossing",
    standoff: str = "nearest:10",
    max_turns: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    out: StrPath | None = None,
    client: object = None,
    progress: Callable[[int, int], object] | None = None,
) -> Balance:
    """Ranks set-ups by how evenly the seats share the wins, and how many games are won.

    It tries every order of start towers, each seat heading for the opposite tower or for `targets`.
    `sample` draws that many set-ups with any targets instead, from any towers or from `starts`.
    `bots` go from weak to strong, and a set-up is as good as its worst result with any of them.
    A search plays `games` fresh games of each finalist, and a fast bot ten times as many.
    `out` is a file that keeps the results so far; the same call goes on from there.
    `client` is a Dask client or a scheduler's address. `progress` gets trials done and planned.
    """
    clock, seed, entered = time.perf_counter(), _checks.seed(seed), entrants(bots)
    games = _checks.whole(games, "games", 1, _MOST_GAMES)
    if not entered:
        raise SettingError("give at least one bot")
    if threads is not None and client is not None:
        raise SettingError("threads has no effect on a cluster, whose workers have their own")
    if sample is not None:
        sample = _checks.whole(sample, "sample", 1, _MOST_SAMPLES)
        if targets is not None:
            raise SettingError("sample draws the targets, so they cannot be given")
    players, starts, targets = _given(players, starts, targets)
    if not (listed := _listing.setups(players, starts, targets, sample, seed)):
        raise SettingError("no set-up with these towers can be played")
    positions = [
        Position.start(starts=s, targets=t, minority=minority, variant=variant) for s, t in listed
    ]
    rules: dict[str, Any] = {"seed": seed, "max_turns": max_turns, "standoff": standoff}
    plans = [planned(bot.given, positions[0], epsilon=_SLIPS, **rules) for bot in entered]
    for bot in entered:
        bot.check(GameState(position, standoff, None) for position in positions)
    first, names = plans[0].settings, [bot.name for bot in entered]
    settings = {"players": players, "bots": names, "starts": starts, "targets": targets}
    settings |= {"sample": sample, "games": games, "minority": first.start.minority}
    settings |= {name: getattr(first, name) for name in rules}
    settings |= {"variant": first.start.variant} if any(first.start.riders) else {}
    is_ours = all(bot.is_built_in for bot in entered)
    threads = _checks.threads(1 if threads is None and not is_ours else threads)
    with ExitStack() as stack:
        notebook = stack.enter_context(_opened(out, settings, entered))
        if client is not None:
            from tactrics import _dask

            client = stack.enter_context(_dask.connected(client))
        search = _Search(plans, notebook, threads, client, progress)
        ranked = search.ranked(listed, games)
    return Balance(ranked, search.games, search.resumed, time.perf_counter() - clock)


def _given(players: Any, starts: Any, targets: Any) -> tuple[int, str | None, str | None]:
    """The three in their standard form. The rules say what is wrong with towers."""
    counted: dict[str, Any] = {} if players is None else {"players": players}
    if starts is None and targets is not None:
        towers = "".join(filter(str.isalpha, _checks.instance(targets, str, "targets"))).lower()
        if set(towers) - set(_checks.TOWERS) or players not in (None, len(towers)):
            raise SettingError(
                f"targets must be a tower from a to s for each seat, not {targets!r}"
            )
        return _checks.whole(len(towers), "players", 2, len(_checks.SEATS)), None, towers
    start = Position.start(**counted, starts=starts, targets=targets)
    players = _checks.whole(start.players, "players", 2, len(_checks.SEATS))
    return players, starts and start_towers(start), targets and start.targets


@contextmanager
def _opened(
    out: StrPath | None, settings: dict[str, Any], bots: list[Entrant]
) -> Iterator[Notebook]:
    with ExitStack() as stack:
        if out is not None:
            check_not_a_shard(out)
            check_writable(out)
            if is_stream(out):
                raise SettingError(f"{out} is no ordinary file, and a search reads its file again")
            stack.enter_context(locked(Path(f"{os.path.realpath(out)}.lock"), out))
        notebook = Notebook(out, settings, fingerprints(bots))
        stack.callback(notebook.save)
        yield notebook


class _Search:
    def __init__(
        self,
        plans: list[Plan],
        notebook: Notebook,
        threads: int,
        client: object,
        progress: Callable[[int, int], object] | None,
    ) -> None:
        self._plans, self._notebook, self._threads, self._client = plans, notebook, threads, client
        self._progress, self._done, self._planned = progress, 0, 0
        self.games = self.resumed = 0

    def ranked(self, field: list[Towers], games: int) -> list[Setup]:
        bots, like = [plan.bots[0] for plan in self._plans], self._plans[0].settings.start
        halving, final = (f(len(field), bots, games) for f in (_schedule.halving, _schedule.final))
        rounds = [*halving, *final]
        self._planned = sum(round_.setups for round_ in rounds)
        trials: dict[Towers, dict[int, Trial]] = {towers: {} for towers in field}
        for number, round_ in enumerate(rounds):
            playing, is_final = field[: round_.setups], number >= len(halving)
            for towers, trial in zip(playing, self._round(number, round_, playing), strict=True):
                earlier = None if is_final else trials[towers].get(round_.bot)
                trials[towers][round_.bot] = earlier + trial if earlier else trial
            field[: round_.setups] = sorted(playing, key=lambda t: worst(trials[t].values()))
        return [
            Setup(
                *towers,
                like.minority,
                [t for _, t in sorted(trials[towers].items())],
                rank < final[0].setups,
                like.variant,
            )
            for rank, towers in enumerate(field)
        ]

    def _round(self, number: int, round_: _schedule.Round, field: list[Towers]) -> list[Trial]:
        plan, found = self._plans[round_.bot], self._notebook.trials
        tasks = [Task(number, *towers, round_.games) for towers in field]
        new = [task for task in tasks if task.key not in found]
        self._notebook.check_players(will_add=bool(new))
        self.games += len(tasks) * round_.games
        self.resumed += (len(tasks) - len(new)) * round_.games
        self._done += len(tasks) - len(new)
        for task, counts in played(plan, new, self._threads, self._client):
            self._notebook.add(task.key, counts)
            self._done += 1
            if self._progress:
                self._progress(self._done, self._planned)
        seats, trials = plan.settings.start.players, []
        for task in tasks:
            turns, *counts = *found[task.key], task.games
            trials.append(Trial(plan.bots[0].name, counts[seats], counts[:seats], turns))
        return trials
