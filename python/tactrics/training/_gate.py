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


def gate(job: Job, new: Network, old: Network | None, games: int, threads: int) -> Standing:
    """How `new` does at equal nodes against `old`, or else against the default search."""
    with TemporaryDirectory() as folder:

        def bot(network: Network, name: str) -> str:
            Path(folder, name).write_bytes(bytes(network))
            return f"{_SEARCH},net={Path(folder, name)}"

        # Under the rulebook two searches hold each other for ever, whichever is the better.
        rule = job.standoff if job.standoff.startswith("nearest") else "nearest:10"
        bots, start = [bot(new, "new"), bot(old, "old") if old else _SEARCH], Position(job.start)
        options: dict[str, Any] = {"standoff": rule, "threads": threads}
        if job.even_starts:
            # The network has learned the book of seed 0, so it is tried on another.
            book = openings(-(-games // start.players), start=start, seed=job.seed or 1, **options)
            result = match(bots, games, openings=book, seed=job.seed, **options)
        else:
            result = match(bots, games, start=start, seed=job.seed, **options)
    rival = "the network that it started from" if old else "the default search"
    return replace(result.standings[0], bot="the new network", against=[rival])
