"""One candidate's games in one round: here, or on a Dask worker."""

from collections.abc import Sequence
from functools import reduce
from operator import add
from typing import NamedTuple

from tactrics import _native
from tactrics._util.seeds import derived_seed, spans
from tactrics._util.threads import Tick
from tactrics.balancing._trial_file import Counts
from tactrics.bots import Entrant
from tactrics.game import Position, Reason, Rules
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
    book: Sequence[Position] = ()
    """Even starts, if its games begin at those."""

    @property
    def start(self) -> Position:
        return self.rules.start(starts=self.starts, targets=self.targets)

    def key(self, round_: object) -> str:
        """Under which the file of trials keeps its games of that round."""
        return f"{round_} {self.starts} {self.targets} {self.label}".strip()


class Task(NamedTuple):
    round: int
    candidate: Candidate
    bot: int
    games: int

    @property
    def key(self) -> str:
        return self.candidate.key(self.round)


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
    candidate, seed = task.candidate, derived_seed(seed, task.key)
    starts = candidate.book or [candidate.start]
    player = player_of(planned([bot], starts, candidate.rules, seed=seed, epsilon=_SLIPS), 1)
    played = (
        player.play(span.start, span.stop, tick) for span in spans(range(task.games), _A_CALL)
    )
    return reduce(add, (_counted(games, task) for games in played))


def play_all(bots: list[Entrant], seed: int, tasks: list[Task], tick: Tick) -> list[Counts]:
    return [_trial(bots[task.bot], seed, task, tick) for task in tasks]
