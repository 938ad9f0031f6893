"""The gating matches: a new network against what it is to replace."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tactrics._native import Network
from tactrics.arena import Standing, match
from tactrics.game import Position
from tactrics.training._plan import Job

_SEARCH = "search:nodes=1000"


def gate(job: Job, new: Network, old: Network | None, games: int, threads: int) -> Standing:
    """How `new` does at equal nodes against `old`, or else against the default search."""
    with TemporaryDirectory() as folder:

        def bot(network: Network, name: str) -> str:
            Path(folder, name).write_bytes(bytes(network))
            return f"{_SEARCH},net={Path(folder, name)}"

        # Under the rulebook two searches hold each other for ever, whichever is the better.
        rule = job.standoff if job.standoff.startswith("nearest") else "nearest:10"
        bots, start = [bot(new, "new"), bot(old, "old") if old else _SEARCH], Position(job.start)
        result = match(bots, games, start=start, seed=job.seed, threads=threads, standoff=rule)
    rival = "the network that it started from" if old else "the default search"
    return replace(result.standings[0], bot="the new network", against=[rival])
