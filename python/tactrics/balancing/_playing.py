"""One candidate's games in one round: here, or on a Dask worker."""

from collections.abc import Iterator
from functools import reduce
from operator import add
from typing import NamedTuple

from tactrics import _native
from tactrics._util.seeds import derived_seed, spans
from tactrics._util.threads import Tick
from tactrics.balancing._notebook import Counts
from tactrics.bots import Entrant
from tactrics.game import Reason, Rules
from tactrics.selfplay import planned, player_of

_A_CALL = 4096
"""The most games that are held at once."""
_SLIPS = 0.01
"""The share of random actions, so that a result does not hang on a bot's few favourite lines."""
_HOME = list(Reason).index(Reason.HOME)


class Candidate(NamedTuple):
    starts: str
    targets: str
    rules: Rules
    label: str
    """What tells its rules from the others'. It is empty unless rules are compared."""


class Task(NamedTuple):
    round: str
    candidate: Candidate
    games: int

    @property
    def key(self) -> str:
        starts, targets, _, label = self.candidate
        return f"{self.round} {starts} {targets} {label}".strip()


def _games(
    task: Task, seats: list[Entrant], games: int, seed: int, slips: float, tick: Tick
) -> Iterator[_native.Games]:
    starts, targets, rules, _ = task.candidate
    start = rules.start(starts=starts, targets=targets)
    player = player_of(planned(seats, [start], rules, seed=seed, epsilon=slips), 1)
    return (player.play(span.start, span.stop, tick) for span in spans(range(games), _A_CALL))


def _counted(games: _native.Games, task: Task) -> Counts:
    columns, seats = games.columns(), range(len(task.candidate.starts))
    winners, turns = columns["winners"], memoryview(columns["turns"]).cast("I")
    counts = Counts(len(games), list(map(winners.count, seats)), sum(turns))
    if task.candidate.label:
        ends, census = list(zip(winners, columns["reasons"], strict=True)), _native.Census()
        counts.home_wins = [ends.count((seat, _HOME)) for seat in seats]
        counts.squared_turns = sum(length**2 for length in turns)
        census.add(games)
        for changes, count in census.lead_changes().items():
            counts.lead_changes += count * changes
            counts.squared_lead_changes += count * changes**2
    return counts


def _trial(bot: Entrant, seed: int, task: Task, tick: Tick) -> Counts:
    played = _games(task, [bot], task.games, derived_seed(seed, task.key), _SLIPS, tick)
    return reduce(add, (_counted(games, task) for games in played))


def _skill(weaker: Entrant, stronger: Entrant, seed: int, task: Task, tick: Tick) -> Counts:
    """The stronger bot takes each seat equally often."""
    total, players = Counts(0, [0, 0], 0), len(task.candidate.starts)
    for seat in range(players):
        seats = [stronger if other == seat else weaker for other in range(players)]
        own_seed = derived_seed(seed, f"{task.key} {seat}")
        for games in _games(task, seats, task.games // players, own_seed, 0, tick):
            found = _counted(games, task)
            won = found.wins[seat]
            total += Counts(found.games, [won, sum(found.wins) - won], found.turns)
    return total


def play_all(bots: list[Entrant], seed: int, tasks: list[Task], tick: Tick) -> list[Counts]:
    """One bot plays itself. Of two, the second is the stronger, and plays against the first."""
    if len(bots) == 1:
        return [_trial(bots[0], seed, task, tick) for task in tasks]
    return [_skill(bots[0], bots[1], seed, task, tick) for task in tasks]
