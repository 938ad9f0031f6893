"""From a position to coloured characters. The board brings its own ground, so that black and grey
routers show on any theme, and every router carries its seat's letter."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, groupby
from operator import itemgetter

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.strip import Strip

from tactrics.game import SEATS, TOWERS, Action, Position, Turn
from tactrics.tui.looks import PAINTS, ink_on
from tactrics.tui.raster import BARE, Raster, points_up

_GROUND, _FRAME, _CHOSEN, _MARKED, _COSTLY = "#eadcbd", "#8a6540", "#0b62d6", "#8ed0f5", "#c9a2f2"
_BLACK, _NOTE, _GOLD = "#000000", "#fff9c4", "#ffd54a"
_TEXTURES = " /:=x|"
"""Without colour, these fill each seat's routers."""
Place = int | str
"""A cell, or a tower's letter."""


@dataclass(frozen=True)
class Scene:
    position: Position
    colours: tuple[str, ...]
    inviting: bool = False
    """Whether to show which towers can be turned."""
    chosen: Action | None = None
    marked: tuple[Turn, ...] = ()
    """Turns whose actions are numbered at their towers."""
    before: Position | None = None
    """An earlier position, to show where routers came from."""
    arriving: tuple[Action, float] | None = None
    """The rotation that led to the position, and the share of it that is still to go."""
    picked: tuple[Place, ...] = ()
    """The rider in hand, and the tower that it captures."""
    offered: tuple[Place, ...] = ()
    """Where it may go."""
    lit: tuple[Place, ...] = ()
    """Places that stand out, such as an editor's cursor."""


def rider_mark(raster: Raster, place: Place) -> tuple[int, int]:
    """Where a rider is drawn: on its router, or left of its tower."""
    if isinstance(place, int):
        return raster.centre(place)
    x, y = raster.tower(place)
    return x - 3, y


@cache
def _blend(colour: str, other: str, share: float) -> str:
    return Color.parse(colour).blend(Color.parse(other), share).hex


@cache
def _style(ink: str, paper: str, manner: str) -> Style:
    return Style.parse(f"{manner} {ink} on {paper}")


def _palette(scene: Scene, outside: str, grey: bool) -> list[str]:
    """The colour of each region. In `grey`, a pale router would melt into the ground."""
    position, ground = scene.position, [_GROUND] * 54
    for colour, target in zip(scene.colours, position.targets, strict=True):
        for cell in position.ring(target):
            ground[cell] = _blend(_GROUND, PAINTS[colour], 0.16)
    if scene.chosen and scene.chosen.tower:
        for cell in position.ring(scene.chosen.tower):
            ground[cell] = _blend(ground[cell], _MARKED, 0.8)
    paints = [PAINTS[colour] for colour in scene.colours]
    paints = [_blend(p, _BLACK, 0.5) if grey and ink_on(p) == _BLACK else p for p in paints]
    filled = [ground[c] if s is None else paints[s] for c, s in enumerate(position.cells)]
    shaded = [
        colour
        if points_up(cell % 54)
        else _blend(colour, _BLACK, 0.22 if colour in paints else 0.11)
        for cell, colour in enumerate(filled + ground)
    ]
    return [*shaded, _FRAME, outside, *(_tower_label(scene, tower)[2] for tower in TOWERS)]


def _tower_label(scene: Scene, tower: str) -> tuple[str, str, str, str]:
    """Text, ink, paper and manner: (free), [costs a controller], or locked."""
    position, action = scene.position, tower + "+"
    form, ink, paper, manner = " {} ", "#f3e9d2", _FRAME, ""
    for colour, places in zip(scene.colours, position.riders, strict=True):
        if tower in places:
            ink, paper = ink_on(PAINTS[colour]), PAINTS[colour]
    if scene.inviting and position.is_legal(action):
        form, paper = ("[{}]", _COSTLY) if position.cost(action) else ("({})", "#ffffff")
        ink, manner = _BLACK, "bold"
    if tower in scene.offered:
        form, ink, paper, manner = ">{}<", _BLACK, _MARKED, "bold"
    if position.winner is not None and position.targets[position.winner] == tower:
        form, ink, paper, manner = "★{}★", _BLACK, _GOLD, "bold"
    if tower in scene.lit:
        ink, paper, manner = _BLACK, _MARKED, "bold reverse"
    if tower in scene.picked or (scene.chosen and scene.chosen.tower == tower):
        ink, paper, manner = "#ffffff", _CHOSEN, "bold underline"
    return form.format(tower), ink, paper, manner


def _arrow(raster: Raster, cell: int, to: int) -> str:
    (x, y), (to_x, to_y) = raster.centre(cell), raster.centre(to)
    angle = math.atan2(2 * (to_y - y), to_x - x)
    return "→↘↓↙←↖↑↗"[round(angle / (math.pi / 4)) % 8]


_Character = tuple[str, tuple[str, str, str]]
"""A letter, and its ink, paper and manner."""


class _Canvas:
    def __init__(self, scene: Scene, raster: Raster, palette: list[str]) -> None:
        self.scene, self.raster, self.palette = scene, raster, palette
        self.grid: list[dict[int, _Character]] = [{} for _ in raster.glyphs]
        """By line and column, what is written over the bare picture."""

    def write(
        self, at: tuple[int, int], text: str, ink: str, paper: str, manner: str = "bold"
    ) -> None:
        for column, letter in enumerate(text[: self.raster.width - at[0]], at[0]):
            self.grid[at[1]][column] = letter, (ink, paper, manner)

    def mark_cell(
        self,
        cell: int,
        text: str,
        manner: str = "bold",
        ink: str | None = None,
        paper: str | None = None,
    ) -> None:
        (x, y), paper = self.raster.centre(cell), paper or self.palette[cell]
        self.write((x - (len(text) - 1) // 2, y), text, ink or ink_on(paper), paper, manner)

    def textures(self) -> None:
        cells = self.scene.position.cells
        for y, row in enumerate(self.raster.glyphs):
            for x, (letter, _, region) in enumerate(row):
                if letter == " " and region < BARE and (seat := cells[region]):
                    self.write((x, y), _TEXTURES[seat], "#aaaaaa", self.palette[region], "")

    def routers(self) -> None:
        position, chosen, moving = self.scene.position, self.scene.chosen, set[int]()
        cells = position.cells
        if self.scene.arriving and (tower := self.scene.arriving[0].tower):
            action, to_go = self.scene.arriving
            moving = {cell for cell in position.ring(tower) if cells[cell] is not None}
            turned = self.raster.turned(tower, moving, -to_go if action.clockwise else to_go)
            for (x, y), (letter, front, back) in turned.items():
                self.grid[y][x] = letter, (self.palette[front], self.palette[back], "")
        labels = {cell: SEATS[seat] for cell, seat in enumerate(cells) if seat is not None}
        mounted = {cell for cell in chain(*position.riders) if isinstance(cell, int)}
        labels |= {cell: f"{labels[cell]}*" for cell in mounted}
        if chosen and chosen.tower and not moving and position.is_legal(chosen):
            ring = position.ring(chosen.tower)[:: 1 if chosen.clockwise else -1]
            for cell, to in zip(ring, ring[1:] + ring[:1], strict=True):
                if cells[cell] is not None:
                    labels[cell] += _arrow(self.raster, cell, to)
                    labels.setdefault(to, "•")
        if position.winner is not None:
            labels |= {cell: f"★{labels[cell]}" for cell in position.routers(position.winner)}
        earlier = (self.scene.before or position).cells
        for cell, seat in enumerate(earlier):
            if seat is not None and cell not in labels:
                self.mark_cell(cell, "○", ink=_blend(PAINTS[self.scene.colours[seat]], _BLACK, 0.3))
        for cell in labels.keys() - moving:
            has_come = cells[cell] not in (None, earlier[cell])
            paper = self._rider_paper(cell) if cell in mounted else None
            self.mark_cell(
                cell, labels[cell], "bold underline" if has_come else "bold", paper=paper
            )
        offered = (cell for cell in self.scene.offered if isinstance(cell, int))
        for number, cell in enumerate(offered, 1):
            self.mark_cell(cell, f">{number}<", paper=_MARKED)
        for cell in (place for place in self.scene.lit if isinstance(place, int)):
            self.mark_cell(cell, f"[{labels.get(cell, ' ')}]", paper=_MARKED)

    def _rider_paper(self, place: Place) -> str:
        return _CHOSEN if place in self.scene.picked[:1] else _GOLD

    def marks(self) -> None:
        """Above a tower the last turn that turned it, as in B13+, and below it the one before."""
        found: dict[str, list[tuple[int, str]]] = {}
        for position, actions, _ in reversed(self.scene.marked):
            named = (at for action in actions for at in (action.tower, *action.places))
            for tower in dict.fromkeys(at for at in named if isinstance(at, str)):
                places = {
                    str(n): a for n, a in enumerate(actions, 1) if tower in (a.tower, *a.places)
                }
                signs = {str(action)[1] if action.tower else "*" for action in places.values()}
                order = "1…4" if len(places) == 4 else "".join(places)
                text = f"{SEATS[position.mover]}{order}{'±' if len(signs) > 1 else signs.pop()}"
                found.setdefault(tower, []).append((position.mover, text))
        for tower, marks in found.items():
            x, y = self.raster.tower(tower)
            for line, (seat, text) in zip((y - 1, y + 1), marks, strict=False):
                # On its own colour a mark would vanish among the seat's routers.
                ink = _blend(PAINTS[self.scene.colours[seat]], _BLACK, 0.45)
                self.write((x - len(text) // 2, line), text, ink, _NOTE)

    def towers(self) -> None:
        scene, targets = self.scene, self.scene.position.targets
        for tower in TOWERS:
            x, y = self.raster.tower(tower)
            self.write((x - 1, y), *_tower_label(scene, tower))
            for place, seat in enumerate(s for s, target in enumerate(targets) if target == tower):
                paper = PAINTS[scene.colours[seat]]
                if place == 0:
                    self.write((x + 2, y), "⌂" + SEATS[seat], ink_on(paper), paper)
                else:
                    self.write((x + 3 + place, y), SEATS[seat], ink_on(paper), paper)
        for seat, places in enumerate(scene.position.riders):
            for tower in (place for place in places if isinstance(place, str)):
                paper = self._rider_paper(tower)
                self.write(rider_mark(self.raster, tower), f"{SEATS[seat]}*", ink_on(paper), paper)


@lru_cache(maxsize=1024)
def _line(
    raster: Raster, y: int, colours: tuple[str, ...], written: tuple[tuple[int, _Character], ...]
) -> Strip:
    """Most lines are as they were in an earlier frame, and are then the very same object."""
    palette = dict(zip(raster.regions_by_line[y], colours, strict=True))
    line = [(c, (palette[front], palette[back], "")) for c, front, back in raster.glyphs[y]]
    for x, character in written:
        line[x] = character
    letter, runs = itemgetter(0), groupby(line, itemgetter(1))
    segments = [Segment("".join(map(letter, run)), _style(*look)) for look, run in runs]
    return Strip(segments, raster.width)


def paint(scene: Scene, raster: Raster, outside: str, grey: bool) -> list[Strip]:
    canvas = _Canvas(scene, raster, palette := _palette(scene, outside, grey))
    if grey:
        canvas.textures()
    canvas.routers()
    canvas.marks()
    canvas.towers()
    return [
        _line(raster, y, tuple(map(palette.__getitem__, regions)), tuple(canvas.grid[y].items()))
        for y, regions in enumerate(raster.regions_by_line)
    ]
