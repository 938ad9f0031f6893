"""The gating matches: a new network against what it is to replace."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tactrics._native import Network
from tactrics.arena import Standing, match
from tactrics.books import openings
from tactrics.game import Position
from tactrics.training._plan import Job

_SEARCH = "search:nodes=1000"


def _standing(
    job: Job, network: Network, rival: Network | str, games: int, threads: int
) -> Standing:
    """How `network` does against another at equal nodes, or against the bot `rival`."""
    with TemporaryDirectory() as folder:

        def bot(network: Network, name: str) -> str:
            Path(folder, name).write_bytes(bytes(network))
            return f"{_SEARCH},net={Path(folder, name)}"

        # Under the rulebook two searches hold each other for ever, whichever is the better.
        rule = job.standoff if job.standoff.startswith("nearest") else "nearest:10"
        bots = [bot(network, "new"), rival if isinstance(rival, str) else bot(rival, "old")]
        start = Position(job.start)
        options: dict[str, Any] = {"standoff": rule, "threads": threads}
        if job.even_starts:
            # The network has learned the book of seed 0, so it is tried on another.
            book = openings(-(-games // start.players), start=start, seed=job.seed or 1, **options)
            return match(bots, games, openings=book, seed=job.seed, **options).standings[0]
        return match(bots, games, start=start, seed=job.seed, **options).standings[0]


def does_worse(job: Job, new: Network, old: Network, games: int, threads: int) -> bool:
    """Whether `new` loses to `old`; or, if it is to beat an opponent, scores less against that."""
    if job.against is None:
        return (
            _standing(job, new, old, games, threads).score.value < 1 / Position(job.start).players
        )
    now, before = (_standing(job, one, job.against, games, threads).score for one in (new, old))
    return now.value < before.value


def gate(job: Job, network: Network, games: int, threads: int) -> Standing:
    """How `network` does against the default search, at equal nodes."""
    standing = _standing(job, network, _SEARCH, games, threads)
    return replace(standing, bot="the new network", against=["the default search"])
