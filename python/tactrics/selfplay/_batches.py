"""Training examples, drawn from the core's shuffle buffer."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from tactrics import _native

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class _Unpacked(NamedTuple):
    observation: NDArray[np.uint8]
    legal: NDArray[np.bool_]
    action: NDArray[np.uint8]
    outcome: NDArray[np.int8]
    """For the mover: 1 won, -1 lost, 0 drawn or unfinished."""


class Batch(_Unpacked):
    """Training examples, one a row. docs/selfplay/environments.md describes an observation.

    It unpacks as `observation, legal, action, outcome`. What the run did not store is None.
    """

    game: NDArray[np.int64] | None = None
    """The game's number in its run."""
    value: NDArray[np.float32] | None = None
    """The mover's winning chance as its search saw it in this turn, or NaN if it did not search."""
    policy: NDArray[np.float32] | None = None
    """A share for each slot. Those of the legal ones add up to 1.

    `search` gives half to its own choice, and spreads half by how good each action looks. `quick`,
    `greedy` and `random` spread it evenly over the actions that they hold equal. A policy's weights
    are kept as they are, and any other bot gives all to its choice.
    """
    random: NDArray[np.bool_] | None = None
    """Whether the action was drawn at random, and so is not the bot's choice."""


def drawn(examples: _native.ShuffleBuffer, size: int, known: frozenset[str]) -> Batch:
    """`known` names the stored columns."""
    flat = examples.draw(size)
    rows = (len(flat["action"]), -1)
    seen, legal = flat["observation"].reshape(rows), flat["legal"].view(bool).reshape(rows)
    batch = Batch(seen, legal, flat["action"], flat["outcome"])
    batch.game = flat["game"]
    batch.value = flat["value"] if "values" in known else None
    batch.policy = flat["policy"].reshape(rows) if "policy" in known else None
    batch.random = flat["random"].view(bool) if "random" in known else None
    return batch
