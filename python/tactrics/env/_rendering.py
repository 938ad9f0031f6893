"""The render modes of the Gymnasium and PettingZoo adapters."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from tactrics import _native
from tactrics.errors import SettingError
from tactrics.game import TOWERS, Position
from tactrics.game.geometry import CELLS

MODES = ["ansi", "human", "rgb_array"]
FRAMES_A_SECOND = 4

_HEIGHT, _WIDTH, _EDGE = 336, 384, 60
"""In pixels. Video codecs want multiples of 16."""
_SEATS = np.array([list(bytes.fromhex(paint[1:])) for _, paint in _native.COLOURS])
_EMPTY, _LINE, _PAPER = (236, 230, 216), (170, 160, 140), (255, 255, 255)
_FIRST_TOWER, _BORDER, _OUTSIDE = CELLS, CELLS + len(TOWERS), CELLS + len(TOWERS) + 1
_DOT, _DOTS = 6, _OUTSIDE + 1
"""The radius of a rider, and the first of the parts where one can be."""


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in MODES:
        raise SettingError(f"render_mode must be one of {', '.join(MODES)} or None, not {mode!r}")
    return mode


def rendered(position: Position, mode: str | None) -> str | NDArray[np.uint8] | None:
    """`human` prints the diagram that `ansi` gives."""
    if mode == "human":
        print(position.diagram(), end="\n\n", flush=True)
    if mode == "ansi":
        return position.diagram()
    return _picture(position) if mode == "rgb_array" else None


def _picture(position: Position) -> NDArray[np.uint8]:
    """Routers have their seat's colour, and so has the tower that is its target.

    A rider is a dot: white on a router, and in its seat's colour on a tower.
    """
    colours = np.array([_EMPTY] * CELLS + [_PAPER] * len(TOWERS) + [_LINE, _PAPER], np.uint8)
    for seat, target in enumerate(position.targets):
        colours[[*position.routers(seat), _FIRST_TOWER + TOWERS.index(target)]] = _SEATS[seat]
    dots = colours.copy()
    for seat, places in enumerate(position.riders):
        for place in places:
            if isinstance(place, str):
                dots[_FIRST_TOWER + TOWERS.index(place)] = _SEATS[seat]
            else:
                dots[place] = _PAPER
    return np.concatenate([colours, dots])[_parts()]


@cache
def _parts() -> NDArray[np.intp]:
    """For each pixel, the part of the board that it shows. Points are complex numbers."""

    def spot(x: int, y: int) -> complex:
        return complex(x - 6, (y - 3) * 3**0.5) * _EDGE / 2

    shape, parts = _native.geometry(), np.full((_HEIGHT, _WIDTH), _OUTSIDE)
    pixels = np.arange(_WIDTH) - _WIDTH / 2 + 1j * (np.arange(_HEIGHT)[:, None] - _HEIGHT / 2)
    for cell, corners in enumerate(shape["cells"]):
        points = np.array([spot(*corner) for corner in corners])
        inward = (points - points.mean()) / abs(points - points.mean())
        depth = ((pixels[..., None] - points.mean()) / inward).real.min(2) + _EDGE / 12**0.5
        parts[depth > -1] = _BORDER
        parts[depth > 1] = cell
        parts[abs(pixels - points.mean()) < _DOT] = _DOTS + cell
    for tower, point in enumerate(shape["towers"]):
        parts[abs(pixels - spot(*point)) < 11] = _BORDER
        parts[abs(pixels - spot(*point)) < 9] = _FIRST_TOWER + tower
        parts[abs(pixels - spot(*point)) < _DOT] = _DOTS + _FIRST_TOWER + tower
    return parts
