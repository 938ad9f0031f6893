"""The rounds of a search, in which hopeless candidates drop out early."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import fmean

from tactrics._util.intervals import Estimate, wilson
from tactrics._util.seeds import chunks
from tactrics.arena import score_of
from tactrics.balancing import _depth, _schedule
from tactrics.balancing._playing import Candidate, Task, play_all
from tactrics.balancing._results import Setup, Trial
from tactrics.balancing._trial_file import FORMAT, SKILL, Counts, Doubling, TrialFile
from tactrics.bots import Entrant
from tactrics.jobs.runner import Runner

_MOST_HEATS = 3
"""So many of the bots play the rounds before the final."""


class Race:
    def __init__(
        self,
        trial_file: TrialFile,
        runner: Runner,
        bots: list[Entrant],
        seed: int,
        progress: Callable[[int, int], object] | None,
    ) -> None:
        self._trial_file, self._runner, self._bots, self._seed = trial_file, runner, bots, seed
        self._progress, self._done, self._planned = progress, 0, 0
        self.games = self.resumed = 0

    def ranked(
        self,
        field: list[Candidate],
        games: int,
        play_doubling: Callable[[Candidate, int], Doubling] | None,
    ) -> list[Setup]:
        """With `play_doubling`, which takes the larger number of nodes, finalists get a depth."""
        is_older, bots = self._trial_file.format < FORMAT, self._bots
        step = 1 if is_older else math.ceil(len(bots) / _MOST_HEATS)
        heats = _schedule.halving(len(field), bots[::step], games)
        final = _schedule.final(len(field), bots, games)
        finalists = final[0].setups
        self._planned = sum(round_.setups for round_ in heats + final)
        if play_doubling and not is_older:
            self._planned += finalists * (len(_depth.NODES) - 1)
        trials: dict[Candidate, dict[int, Trial]] = {candidate: {} for candidate in field}
        for number, (place, size, each) in enumerate(heats):
            tasks = [Task(number, candidate, place * step, each) for candidate in field[:size]]
            for task, counts in zip(tasks, self._played(tasks), strict=True):
                if earlier := trials[task.candidate].get(task.bot):
                    counts += earlier.counts
                trials[task.candidate][task.bot] = Trial(bots[task.bot].name, counts)
            field[:size] = sorted(
                field[:size], key=lambda c: max(t.flaw for t in trials[c].values())
            )
        # The strongest bots take longest, so they begin.
        tasks = [
            Task(len(heats) + bot, candidate, bot, each)
            for bot, _, each in reversed(final)
            for candidate in field[:finalists]
        ]
        for task, counts in zip(tasks, self._played(tasks), strict=True):
            trials[task.candidate][task.bot] = Trial(bots[task.bot].name, counts)
        field[:finalists] = sorted(
            field[:finalists], key=lambda one: fmean(t.flaw for t in trials[one].values())
        )
        setups = []
        for rank, candidate in enumerate(field):
            starts, targets, rules, label, _ = candidate
            own = [trial for _, trial in sorted(trials[candidate].items())]
            setup = Setup(starts, targets, rules, own, rank < finalists, label)
            if is_older:
                setup = replace(setup, skill=self._stored_skill(candidate))
            elif play_doubling and rank < finalists:
                setup = self._with_depth(setup, candidate, play_doubling)
            setups.append(setup)
        return setups

    def _stored_skill(self, candidate: Candidate) -> Estimate | None:
        if not (counts := self._trial_file.get(candidate.key(SKILL), 0)):
            return None
        points = counts.wins[0] + (counts.games - sum(counts.wins)) / len(candidate.starts)
        return wilson(points / max(counts.games, 1), counts.games)

    def _with_depth(
        self, setup: Setup, candidate: Candidate, play: Callable[[Candidate, int], Doubling]
    ) -> Setup:
        doublings, players = [], len(candidate.starts)
        for nodes in _depth.NODES[1:]:
            if doubling := self._trial_file.doublings.get(key := candidate.key(nodes)):
                self.resumed += doubling.games
            else:
                self._trial_file.check_players(will_add=True)
                self._trial_file.add_doubling(key, doubling := play(candidate, nodes))
            doublings.append(doubling)
            self.games += doubling.games
            self._advance(1)
        depth = _depth.curve(doublings, players)
        # Four times the nodes are two doublings.
        skill = (score_of(2 * elo / len(doublings), 1 / players) for elo in depth[-1].elo)
        return replace(setup, depth=depth, skill=Estimate(*skill))

    def _played(self, tasks: list[Task]) -> list[Counts]:
        trial_file, runner = self._trial_file, self._runner
        found = {task.key: kept for task in tasks if (kept := trial_file.get(task.key, task.games))}
        new = [task for task in tasks if task.key not in found]
        trial_file.check_players(will_add=bool(new))
        self.games += sum(task.games for task in tasks)
        self.resumed += sum(task.games for task in tasks if task.key in found)
        self._done += len(found)
        # A task for a cluster costs its client milliseconds, so it has many trials.
        size = 1 + len(new) // (8 * max(runner.width, 1)) if runner.is_remote else 1
        work = partial(play_all, self._bots, self._seed)
        for some, results in runner.results(work, chunks(new, size)):
            for task, counts in zip(some, results, strict=True):
                trial_file.add(task.key, counts)
                found[task.key] = counts
            self._advance(len(some))
        return [found[task.key] for task in tasks]

    def _advance(self, trials: int) -> None:
        self._done += trials
        if self._progress:
            self._progress(self._done, self._planned)
