"""The board's shape and its symmetries as index arrays."""

from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tactrics import _checks, _native
from tactrics._checks import TOWERS
from tactrics._native import Action, Position

ACTIONS = 39
CELLS = 54
PLANE = (6, 11)
"""The rows and columns of the grid that holds the cells."""

Indices = NDArray[np.int64]


class Geometry(NamedTuple):
    edges: Indices
    """Shape (2, 144): the pairs of cells that share a side, in both orders."""
    rings: Indices
    """Shape (19, 6): the cells around each tower."""
    grid: Indices
    """Shape (2, 54): each cell's row and column in a plane."""
    points_up: NDArray[np.bool_]
    """For each cell, whether its triangle points up."""


class Symmetries(NamedTuple):
    """Row s says where symmetry s takes each cell, tower, action and byte of an observation."""

    cells: Indices
    towers: Indices
    actions: Indices
    observation: Indices
    inverse: Indices
    """For each symmetry, the one that undoes it."""


def geometry() -> Geometry:
    """The board as a graph, and as a grid."""
    cells = _native.geometry()["cells"]
    pairs = permutations(range(CELLS), 2)
    return Geometry(
        edges=np.array([(a, b) for a, b in pairs if len({*cells[a]} & {*cells[b]}) == 2]).T.copy(),
        rings=np.array([Position.ring(tower) for tower in TOWERS]),
        grid=np.array([(min(tip[1], base[1]), tip[0] - 1) for tip, base, _ in cells]).T.copy(),
        points_up=np.array([tip[1] < base[1] for tip, base, _ in cells]),
    )


def symmetries(players: int = 2, *, clock: bool = False) -> Symmetries:
    """The board's 12 symmetries, numbered as in `Position.transformed`."""
    players = _checks.whole(players, "players", 1, len(_checks.SEATS))
    cells = np.array(_native.geometry()["images"])
    actions = np.array([[int(Action(a).transformed(s)) for a in range(ACTIONS)] for s in range(12)])
    towers, size = actions[:, :-1:2] // 2, _native.observation_size(players, clock)
    parts = [cells + seat * CELLS for seat in range(players)]
    parts += [towers + players * CELLS + seat * len(TOWERS) for seat in range(players)]
    parts.append(np.tile(np.arange(players * (CELLS + len(TOWERS)), size), (12, 1)))
    inverse = [cells.tolist().index(undone) for undone in cells.argsort().tolist()]
    return Symmetries(cells, towers, actions, np.hstack(parts), np.array(inverse))
