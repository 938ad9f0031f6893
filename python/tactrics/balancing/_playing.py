"""One set-up's games in one round: here, or on a Dask worker."""

from dataclasses import replace
from typing import NamedTuple

from tactrics._util.seeds import derived_seed, spans
from tactrics._util.threads import Tick
from tactrics.balancing._notebook import Counts
from tactrics.game import with_towers
from tactrics.selfplay import Plan, player_of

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


def play(plan: Plan, task: Task, tick: Tick) -> Counts:
    """`plan` has the bots and the rules; its start is replaced."""
    start = with_towers(plan.settings.start, task.starts, task.targets)
    settings = replace(plan.settings, start=start, seed=derived_seed(plan.settings.seed, task.key))
    player, ends = player_of(Plan(settings, [start], plan.bots), 1), dict[int, tuple[int, int]]()
    for span in spans(range(task.games), _A_CALL):
        games = player.play(span.start, span.stop, tick)
        columns = games.columns()
        results = zip(columns["winners"], memoryview(columns["turns"]).cast("I"), strict=True)
        ends.update(zip(memoryview(games.courses()).cast("Q"), results, strict=True))
    winners, turns = zip(*ends.values(), strict=True)
    return [sum(turns), *map(winners.count, range(start.players)), len(ends)]


def play_all(plan: Plan, tasks: list[Task], tick: Tick) -> list[Counts]:
    return [play(plan, task, tick) for task in tasks]
