"""The board's tables, from the core. A set of cells is two words of 27 bits: the board's halves."""

from collections.abc import Iterable, Sequence
from math import comb

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from tactrics import _native
from tactrics.game import TOWERS, Position

CELLS, HALF = 54, 27
Words = NDArray[np.uint32]


def words(cells: Iterable[int]) -> Words:
    bits = sum(1 << cell for cell in cells)
    return np.array([bits % 2**HALF, bits >> HALF], np.uint32)


RINGS = np.stack([words(Position.ring(tower)) for tower in TOWERS])

_ORDERS = [Position.ring(tower)[::way] for tower in TOWERS for way in (1, -1)]
PATHS = np.array([[words([cell]) for cell in ring] for ring in _ORDERS] + [[words([])] * 6])
"""By action: each cell of its ring, in the order in which routers go round. `end` has none."""

_PIPS = np.array(_native.geometry()["pips"])
WITHIN = np.array(
    [[words(map(int, np.flatnonzero(pips <= n))) for n in range(_PIPS.max())] for pips in _PIPS]
)
"""By target: the cells that are at most 0, 1, 2, ... steps from its ring."""

_WEIGHTS = np.array([[comb(cell, place) for place in range(7)] for cell in range(CELLS)], np.int32)


class Distances:
    """The core's exact distances to the targets of some starts."""

    def __init__(self, starts: Sequence[Position]) -> None:
        tables: dict[bytes, int] = {}
        self._numbers = np.zeros(len(TOWERS), np.int32)
        self._sources = np.zeros((len(TOWERS), CELLS), np.uint32)
        seats = {t: (start, seat) for start in starts for seat, t in enumerate(start.targets)}
        for target, (start, seat) in seats.items():
            table, images = _native.distance_table(start, seat)
            self._numbers[TOWERS.index(target)] = tables.setdefault(table, len(tables))
            self._sources[TOWERS.index(target)] = np.argsort(images)
        self._tables = jnp.asarray(np.stack([np.frombuffer(table, np.uint8) for table in tables]))

    def of(self, routers: jax.Array, targets: jax.Array) -> jax.Array:
        """For each seat."""
        sources = jnp.asarray(self._sources)[targets]
        halves = jnp.where(sources < HALF, routers[:, :1], routers[:, 1:])
        taken = (halves >> sources % HALF & 1).astype(jnp.int32)
        ranks = (taken * jnp.asarray(_WEIGHTS)[np.arange(CELLS), taken.cumsum(1)]).sum(1)
        return self._tables[jnp.asarray(self._numbers)[targets], ranks].astype(jnp.int32)
