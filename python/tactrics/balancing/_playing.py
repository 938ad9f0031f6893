"""One set-up's games in one round: here, or on a Dask worker."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from tactrics._players import derived_seed
from tactrics._setups import with_towers
from tactrics._threads import in_order
from tactrics.balancing._notebook import Counts
from tactrics.bots import Tick
from tactrics.selfplay._plan import Plan
from tactrics.selfplay._playing import runner

_A_CALL = 4096
"""The most games that are held at once."""


class Task(NamedTuple):
    round: int
    starts: str
    targets: str
    games: int

    @property
    def key(self) -> str:
        return f"{self.round} {self.starts} {self.targets}"


def _play(plan: Plan, task: Task, tick: Tick) -> tuple[Task, Counts]:
    start = with_towers(plan.settings.start, task.starts, task.targets)
    settings = replace(plan.settings, start=start, seed=derived_seed(plan.settings.seed, task.key))
    player, ends = runner(Plan(settings, [start], plan.bots), 1), dict[int, tuple[int, int]]()
    for first in range(0, task.games, _A_CALL):
        games = player.play(first, min(first + _A_CALL, task.games), tick)
        columns = games.columns()
        results = zip(columns["winners"], memoryview(columns["turns"]).cast("I"), strict=True)
        ends.update(zip(memoryview(games.courses()).cast("Q"), results, strict=True))
    winners, turns = zip(*ends.values(), strict=True)
    return task, [sum(turns), *map(winners.count, range(start.players)), len(ends)]


def _play_there(plan: bytes, bots: bytes, tasks: list[Task]) -> list[tuple[Task, Counts]]:
    from tactrics.selfplay._sending import unpacked

    whole = replace(pickle.loads(plan), bots=unpacked(bots))
    return [_play(whole, task, None) for task in tasks]


def played(
    plan: Plan, tasks: Sequence[Task], threads: int, client: Any
) -> Iterator[tuple[Task, Counts]]:
    """`plan` has the bots and the rules; its start is replaced."""
    if client is None:
        yield from in_order(partial(_play, plan), iter(tasks), threads)
        return
    from tactrics import _dask
    from tactrics.selfplay._sending import packed

    crew, rest = _dask.Crew(client), iter(tasks)
    size = 1 + len(tasks) // (8 * max(crew.threads, 1))
    work = partial(_play_there, pickle.dumps(replace(plan, bots=())), packed(plan.bots))
    for _, found in crew.results(work, iter(lambda: list(islice(rest, size)), []), None):
        yield from found
