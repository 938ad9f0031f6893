"""The gating match: a new network against what it is to replace."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tactrics import _native
from tactrics.arena import Standing, match
from tactrics.game import Position
from tactrics.training._plan import Job

_NODES = 1000


def gate(
    job: Job, new: _native.Network, old: _native.Network | None, games: int, threads: int
) -> Standing:
    """How `new` does against `old`, or against the hand-made evaluation, at equal nodes."""
    with TemporaryDirectory() as folder:

        def bot(network: _native.Network | None, name: str) -> str:
            if network is None:
                return f"search:nodes={_NODES},eval=hand"
            Path(folder, name).write_bytes(bytes(network))
            return f"search:nodes={_NODES},net={Path(folder, name)}"

        # Under the rulebook a game that has stalled would go on to the turn cap.
        rule = "draw:10" if job.standoff == "off" else job.standoff
        bots, start = [bot(new, "new"), bot(old, "old")], Position(job.start)
        result = match(bots, games, start=start, seed=job.seed, threads=threads, standoff=rule)
    rival = "the hand-made evaluation" if old is None else "the network that it started from"
    return replace(result.standings[0], bot="the new network", against=[rival])
