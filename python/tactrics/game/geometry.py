"""The board's shape and its symmetries as index arrays."""

from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tactrics import _native
from tactrics._native import Action, Position
from tactrics.game._names import TOWERS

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
    """Row s says where symmetry s takes each cell, tower, action and byte of an observation.

    The actions are the rotations and `end`. For the riders' slots, see `States.images`.
    """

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


def symmetries(players: int = 2, *, clock: bool = False, variant: str = "crossing") -> Symmetries:
    """The board's 12 symmetries, numbered as in `Position.transformed`."""
    start, plain = Position.start(players, variant=variant), Position.start(players)
    cells = np.array(_native.geometry()["images"])
    actions = np.array(
        [[int(Action(a).transformed(s)) for a in range(plain.slots)] for s in range(12)]
    )
    towers, images = actions[:, :-1:2] // 2, list[Indices]()

    def add(*parts: Indices, until: int = 0) -> None:
        """Adds parts that move, and then bytes that stay."""
        for part in parts:
            images.append(part + sum(image.shape[1] for image in images))
        images.append(np.tile(np.arange(sum(image.shape[1] for image in images), until), (12, 1)))

    add(
        *[cells] * start.players,
        *[towers] * start.players,
        until=_native.observation_size(plain, False),
    )
    riders = [cells, *[towers] * start.players] if any(start.riders) else []
    add(*riders, until=_native.observation_size(start, clock))
    inverse = [cells.tolist().index(undone) for undone in cells.argsort().tolist()]
    return Symmetries(cells, towers, actions, np.hstack(images), np.array(inverse))
