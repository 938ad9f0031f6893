"""A search for set-ups, from its arguments to its ranking."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import Any

from tactrics._util import checks
from tactrics._util.files import StrPath
from tactrics._util.seeds import chunks
from tactrics.arena import RATED_UNDER
from tactrics.balancing import _listing, _schedule
from tactrics.balancing._listing import Towers
from tactrics.balancing._notebook import Notebook
from tactrics.balancing._playing import Task, play_all
from tactrics.balancing._results import Balance, Setup, Trial, worst
from tactrics.bots import Given, entrants, fingerprints
from tactrics.errors import SettingError
from tactrics.game import SEATS, TOWERS, Position, Rules, capped, start_towers, stated_rules
from tactrics.jobs.placing import running, threads_for
from tactrics.jobs.resuming import claimed_file
from tactrics.jobs.runner import Runner
from tactrics.selfplay import Plan, planned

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
    rules: Rules | None = None,
    minority: str | None = None,
    variant: str | None = None,
    standoff: str | None = None,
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
    The standoff rule is by default `nearest:10`.
    `out` is a file that keeps the results so far; the same call goes on from there.
    `client` is a Dask client or a scheduler's address. `progress` gets trials done and planned.
    """
    clock, seed, entered = time.perf_counter(), checks.seed(seed), entrants(bots)
    games = checks.whole(games, "games", 1, _MOST_GAMES)
    if not entered:
        raise SettingError("give at least one bot")
    threads = threads_for(threads, client, entered)
    if sample is not None:
        sample = checks.whole(sample, "sample", 1, _MOST_SAMPLES)
        if targets is not None:
            raise SettingError("sample draws the targets, so they cannot be given")
    players, starts, targets = _given(players, starts, targets)
    if not (listed := _listing.setups(players, starts, targets, sample, seed)):
        raise SettingError("no set-up with these towers can be played")
    stated = stated_rules(
        rules, minority=minority, variant=variant, standoff=standoff, max_turns=max_turns
    )
    rules = capped(Rules(standoff=RATED_UNDER).replace(**stated), players)
    positions = [rules.start(starts=origins, targets=goals) for origins, goals in listed]
    plans = [planned([bot], positions[:1], rules, seed=seed, epsilon=_SLIPS) for bot in entered]
    for bot in entered:
        bot.check(positions, rules)
    settings = {"players": players, "bots": [bot.name for bot in entered], "seed": seed}
    settings |= {"starts": starts, "targets": targets, "sample": sample, "games": games}
    settings |= {name: rule for name, rule in rules.as_dict().items() if rule != "crossing"}
    with ExitStack() as stack:
        if out is not None:
            stack.enter_context(claimed_file(out))
        stack.callback((notebook := Notebook(out, settings, fingerprints(entered))).save)
        search = _Search(plans, notebook, stack.enter_context(running(threads, client)), progress)
        ranked = search.ranked(listed, games)
    return Balance(ranked, search.games, search.resumed, time.perf_counter() - clock)


def _given(players: Any, starts: Any, targets: Any) -> tuple[int, str | None, str | None]:
    """The three in their standard form. The rules say what is wrong with towers."""
    counted: dict[str, Any] = {} if players is None else {"players": players}
    if starts is None and targets is not None:
        towers = "".join(filter(str.isalpha, checks.instance(targets, str, "targets"))).lower()
        if set(towers) - set(TOWERS) or players not in (None, len(towers)):
            raise SettingError(
                f"targets must be a tower from a to s for each seat, not {targets!r}"
            )
        return checks.whole(len(towers), "players", 2, len(SEATS)), None, towers
    start = Position.start(**counted, starts=starts, targets=targets)
    players = checks.whole(start.players, "players", 2, len(SEATS))
    return players, starts and start_towers(start), targets and start.targets


class _Search:
    def __init__(
        self,
        plans: list[Plan],
        notebook: Notebook,
        runner: Runner,
        progress: Callable[[int, int], object] | None,
    ) -> None:
        self._plans, self._notebook, self._runner = plans, notebook, runner
        self._progress, self._done, self._planned = progress, 0, 0
        self.games = self.resumed = 0

    def ranked(self, field: list[Towers], games: int) -> list[Setup]:
        bots, rules = [plan.bots[0] for plan in self._plans], self._plans[0].settings.rules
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
                rules,
                [t for _, t in sorted(trials[towers].items())],
                rank < final[0].setups,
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
        # A task for a cluster costs its client milliseconds, so it has many trials.
        size = 1 + self._runner.is_remote * len(new) // (8 * max(self._runner.width, 1))
        for some, results in self._runner.results(partial(play_all, plan), chunks(new, size)):
            for task, counts in zip(some, results, strict=True):
                self._notebook.add(task.key, counts)
            self._done += len(some)
            if self._progress:
                self._progress(self._done, self._planned)
        seats, trials = plan.settings.start.players, []
        for task in tasks:
            turns, *counts = *found[task.key], task.games
            trials.append(Trial(plan.bots[0].name, counts[seats], counts[:seats], turns))
        return trials
