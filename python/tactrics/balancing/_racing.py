"""The rounds of a search, in which hopeless candidates drop out early."""

from collections.abc import Callable
from functools import partial

from tactrics._util.intervals import Estimate, wilson
from tactrics._util.seeds import chunks
from tactrics.balancing import _schedule
from tactrics.balancing._notebook import SKILL, Counts, Notebook
from tactrics.balancing._playing import Candidate, Task, play_all
from tactrics.balancing._results import Setup, Trial, worst
from tactrics.bots import Entrant
from tactrics.jobs.runner import Runner


class Race:
    def __init__(
        self,
        notebook: Notebook,
        runner: Runner,
        seed: int,
        progress: Callable[[int, int], object] | None,
    ) -> None:
        self._notebook, self._runner, self._seed = notebook, runner, seed
        self._progress, self._done, self._planned = progress, 0, 0
        self.games = self.resumed = 0

    def ranked(
        self, field: list[Candidate], bots: list[Entrant], pair: list[Entrant] | None, games: int
    ) -> list[Setup]:
        """`pair` is a weaker and a stronger bot, if skill is to be measured."""
        halving, final = (f(len(field), bots, games) for f in (_schedule.halving, _schedule.final))
        rounds, finalists = [*halving, *final], final[0].setups
        self._planned = sum(round_.setups for round_ in rounds) + len(field) * bool(pair)
        trials: dict[Candidate, dict[int, Trial]] = {candidate: {} for candidate in field}
        for number, (bot, size, each) in enumerate(rounds):
            playing = field[:size]
            tasks = [Task(str(number), candidate, each) for candidate in playing]
            for candidate, counts in zip(playing, self._played([bots[bot]], tasks), strict=True):
                earlier = trials[candidate].get(bot) if number < len(halving) else None
                total = earlier.counts + counts if earlier else counts
                trials[candidate][bot] = Trial(bots[bot].name, total)
            field[:size] = sorted(playing, key=lambda candidate: worst(trials[candidate].values()))
        skills = self._skills(field, finalists, pair, games) if pair else {}
        return [
            Setup(
                one.starts,
                one.targets,
                one.rules,
                [trial for _, trial in sorted(trials[one].items())],
                rank < finalists,
                one.label,
                skills.get(one),
            )
            for rank, one in enumerate(field)
        ]

    def _skills(
        self, field: list[Candidate], finalists: int, pair: list[Entrant], games: int
    ) -> dict[Candidate, Estimate]:
        players, skills = len(field[0].starts), {}
        tasks = [
            Task(SKILL, candidate, _schedule.skill_games(games, players, rank < finalists))
            for rank, candidate in enumerate(field)
        ]
        for candidate, counts in zip(field, self._played(pair, tasks), strict=True):
            points = counts.wins[0] + (counts.games - sum(counts.wins)) / players
            skills[candidate] = wilson(points / counts.games, counts.games)
        return skills

    def _played(self, bots: list[Entrant], tasks: list[Task]) -> list[Counts]:
        notebook, runner = self._notebook, self._runner
        found = {task: kept for task in tasks if (kept := notebook.get(task.key, task.games))}
        new = [task for task in tasks if task not in found]
        notebook.check_players(will_add=bool(new))
        self.games += sum(task.games for task in tasks)
        self.resumed += sum(task.games for task in found)
        self._done += len(found)
        # A task for a cluster costs its client milliseconds, so it has many trials.
        size = 1 + runner.is_remote * len(new) // (8 * max(runner.width, 1))
        for some, results in runner.results(partial(play_all, bots, self._seed), chunks(new, size)):
            for task, counts in zip(some, results, strict=True):
                notebook.add(task.key, counts)
                found[task] = counts
            self._done += len(some)
            if self._progress:
                self._progress(self._done, self._planned)
        return [found[task] for task in tasks]
