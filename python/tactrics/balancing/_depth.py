"""A game's depth: how much Elo each doubling of thought gains."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from tactrics._util.intervals import Estimate
from tactrics.arena import elo_of, match
from tactrics.balancing._playing import Candidate
from tactrics.balancing._trial_file import Doubling

NODES = (500, 1000, 2000, 4000, 8000)


class DepthPoint(NamedTuple):
    """What one doubling of the nodes gains."""

    nodes: int
    elo: Estimate
    """Of a search of so many nodes a turn, above the one of the fewest."""

    def as_dict(self) -> dict[str, Any]:
        return {"nodes": self.nodes, "elo": self.elo.as_dict()}


def doubling(candidate: Candidate, nodes: int, games: int, **options: Any) -> Doubling:
    """A match from even starts, of a search of `nodes` against searches of half as many."""
    bots = [f"search:nodes={nodes}", f"search:nodes={nodes // 2}"]
    found = match(bots, games, start=candidate.start, rules=candidate.rules, **options).standings[0]
    return Doubling(found.games, *found.score)


def curve(doublings: Sequence[Doubling], players: int) -> list[DepthPoint]:
    """The doublings' gains add up, and so do their variances."""
    points, total, spread = [DepthPoint(NODES[0], Estimate(0.0, 0.0, 0.0))], 0.0, 0.0
    for nodes, step in zip(NODES[1:], doublings, strict=True):
        # A perfect score counts as half a point less, which keeps its Elo finite.
        margin = 0.5 / (step.games + 1)
        scores = (min(max(s, margin), 1 - margin) for s in (step.score, step.low, step.high))
        gain, low, high = (elo_of(score, 1 / players) for score in scores)
        total, spread = total + gain, math.hypot(spread, max(gain - low, high - gain))
        points.append(DepthPoint(nodes, Estimate(total, total - spread, total + spread)))
    return points
