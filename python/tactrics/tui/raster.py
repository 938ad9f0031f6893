"""The board's shape in character cells.

Each character is 2 by 2 pixels, drawn with a quadrant block in two colours. Half blocks make the
slanted edges twice as coarse, braille leaves routers dotted, and many fonts lack sextants.
"""

import math
from collections import Counter
from functools import lru_cache
from itertools import chain

from tactrics import _native
from tactrics.game import TOWERS

_GEOMETRY = _native.geometry()
CORNERS, _POINTS = _GEOMETRY["cells"], _GEOMETRY["towers"]
POINTS = dict(zip(TOWERS, _POINTS, strict=True))

# A pixel shows a region: a cell (0 to 53), a cell without its router, the frame, nothing, a tower.
BARE, FRAME, OUTSIDE, DISC = 54, 108, 109, 110

Glyph = tuple[str, int, int]
"""A character, and the regions that give its foreground and background."""

_QUADRANTS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
_MARGIN = 2
_ROW = math.sqrt(3)
"""A row's height in half edges."""
_DISCS = {point: DISC + number for number, point in enumerate(_POINTS)}
_CELLS = {(tip[0], min(tip[1], base[1])): cell for cell, (tip, base, _) in enumerate(CORNERS)}


def points_up(cell: int) -> bool:
    return CORNERS[cell][0][1] < CORNERS[cell][1][1]


def _cell_at(x: float, y: float) -> int | None:
    row, down = math.floor(y), y % 1
    for middle in (math.floor(x), math.floor(x) + 1):
        cell = _CELLS.get((middle, row))
        # A pixel on an edge goes to the cell that points up, which keeps the picture symmetric.
        if cell is not None and abs(x - middle) < (
            down + 1e-6 if points_up(cell) else 1 - down - 1e-6
        ):
            return cell
    return None


@lru_cache(maxsize=4096)
def _glyph(pixels: tuple[int, ...]) -> Glyph:
    (back, _), *others = Counter(pixels).most_common(2)
    front = others[0][0] if others else back
    # A character has two colours. A third cell takes that of a cell, not of the frame or a tower.
    in_front = {front} | {p for p in pixels if p < FRAME and front < FRAME <= back}
    shape = sum(1 << i for i, pixel in enumerate(pixels) if pixel in in_front and pixel != back)
    return _QUADRANTS[shape], front, back


class Raster:
    """A board whose triangles are `lines` high and twice `half` columns wide."""

    def __init__(self, lines: int, half: int) -> None:
        self.lines, self.half = lines, half
        self.width, self.height = 12 * half + 2 * _MARGIN + 1, 6 * lines + 1
        self._regions = [
            [tuple(self._region(*pixel) for pixel in self._pixels(x, y)) for x in range(self.width)]
            for y in range(self.height)
        ]
        self.glyphs = [list(map(_glyph, row)) for row in self._regions]
        self.regions_by_line = [sorted({*chain.from_iterable(row)}) for row in self._regions]

    def _pixels(self, column: int, line: int) -> list[tuple[float, float]]:
        """The centres of a character's pixels, in the board's units."""
        left, right = (column - _MARGIN - 0.25) / self.half, (column - _MARGIN + 0.25) / self.half
        top, bottom = (line - 0.25) / self.lines, (line + 0.25) / self.lines
        return [(left, top), (right, top), (left, bottom), (right, bottom)]

    def _region(self, x: float, y: float) -> int:
        # On a small board a tower is its label alone.
        if self.lines >= 5 and (disc := _DISCS.get((round(x), round(y)))):
            across, down = (x - round(x)) * self.half, 2 * (y - round(y)) * self.lines
            if math.hypot(across, down) < 0.42 * self.lines + 0.1:
                return disc
        if (cell := _cell_at(x, y)) is not None:
            return cell
        return FRAME if abs(x - 6) + abs(y - 3) < 6 + 1.9 / self.half else OUTSIDE

    def tower(self, tower: str) -> tuple[int, int]:
        x, y = POINTS[tower]
        return _MARGIN + x * self.half, y * self.lines

    def centre(self, cell: int) -> tuple[int, int]:
        (x, tip), (_, base), _ = CORNERS[cell]
        return _MARGIN + x * self.half, round((tip + 2 * base) * self.lines / 3)

    def nearest_tower(self, column: int, line: int) -> str | None:
        def away(tower: str) -> float:
            x, y = self.tower(tower)
            return math.hypot((column - x) / self.half, _ROW * (line - y) / self.lines)

        tower = min(TOWERS, key=away)
        return tower if away(tower) < 2 else None

    def place(self, column: int, line: int) -> int | str | None:
        """The tower or the cell that a character shows."""
        for tower in TOWERS:
            x, y = self.tower(tower)
            if abs(column - x) <= 1 + self.lines // 5 and abs(line - y) <= self.lines // 5:
                return tower
        return _cell_at((column - _MARGIN) / self.half, line / self.lines)

    def turned(self, tower: str, routers: set[int], sixths: float) -> dict[tuple[int, int], Glyph]:
        """The characters round a tower, with its `routers` turned `sixths` of a circle."""
        (x0, y0), (column0, line0) = POINTS[tower], self.tower(tower)
        bare = {cell: BARE + cell for cell in _native.Position.ring(tower)}
        cos, sin = math.cos(sixths * math.pi / 3), math.sin(sixths * math.pi / 3)

        def region(pixel: tuple[float, float], under: int) -> int:
            dx, dy = pixel[0] - x0, (pixel[1] - y0) * _ROW
            source = _cell_at(x0 + dx * cos + dy * sin, y0 + (dy * cos - dx * sin) / _ROW)
            return source if source in routers and under < DISC else bare.get(under, under)

        return {
            (x, y): _glyph(tuple(map(region, self._pixels(x, y), self._regions[y][x])))
            for y in range(line0 - self.lines, line0 + self.lines + 1)
            for x in range(column0 - 2 * self.half, column0 + 2 * self.half + 1)
        }


_raster = lru_cache(maxsize=8)(Raster)


def fitting(width: int, height: int) -> Raster:
    """The largest board for this room. Characters are about twice as high as they are wide."""
    widest = (width - 2 * _MARGIN - 1) // 12
    lines = max(2, min((height - 1) // 6, widest, 12))
    return _raster(lines, max(2, min(widest, round(lines * 1.2))))
