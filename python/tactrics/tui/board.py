"""The board widget."""

from dataclasses import dataclass, replace
from itertools import chain

from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.reactive import reactive
from textual.strip import Strip
from textual.widget import Widget

from tactrics.game import Action
from tactrics.tui.painting import Place, Scene, paint, rider_mark
from tactrics.tui.raster import Raster, fitting


class Board(Widget):
    """Shows a scene as large as it can. The animation is a picture only: the game never waits."""

    ALLOW_SELECT = False

    to_go = reactive(0.0, repaint=False, init=False)

    @dataclass
    class Pointed(Message):
        """The mouse is near a tower: right of it means clockwise. `button` is 0 without a click."""

        action: Action
        button: int
        place: Place | None = None
        """The tower whose label is under the mouse, or else the cell."""
        rider: Place | None = None
        """The place of the rider whose mark is under the mouse."""

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.scene, self._arriving = scene, Action("end")
        self._painted: tuple[object, object] = (None, None)
        self._rows: list[Strip] = []

    def show(self, scene: Scene, arriving: Action | None = None) -> None:
        has_moved, self.scene = scene.position != self.scene.position, scene
        if has_moved:
            self._arriving = arriving or Action("end")
            if self._arriving.tower and self.app.animation_level != "none":
                self.to_go = 0.85
                self.animate("to_go", 0.0, duration=0.2, easing="linear")
        self._refresh_changes()

    def spin(self, tower: str) -> None:
        """Turns a ring once round, to show it off."""
        if self.app.animation_level != "none":
            self._arriving, self.to_go = Action(tower + "+"), 6.0
            self.animate("to_go", 0.0, duration=1.2, easing="out_cubic")

    @property
    def raster(self) -> Raster:
        return fitting(*self.size)

    def _corner(self) -> tuple[int, int]:
        spare = self.size.width - self.raster.width, self.size.height - self.raster.height
        return max(spare[0] // 2, 0), max(spare[1] // 2, 0)

    def offset_of(self, tower: str) -> tuple[int, int]:
        (left, top), (x, y) = self._corner(), self.raster.tower(tower)
        return left + x, top + y

    def _repaint(self) -> list[int]:
        """Gives the lines that have changed. Asking a widget for its size and style takes long."""
        scene = replace(self.scene, arriving=(self._arriving, self.to_go) if self.to_go else None)
        wanted = (scene, self.raster, self.background_colors[1].hex6, self.app.no_color)
        if self._painted == (wanted, size := self.size):
            return []
        (left, top), style = self._corner(), self.rich_style
        rows, before = paint(*wanted), self._rows
        if len(rows) != len(before) or self._painted[1] != size:
            before = [Strip([])] * len(rows)
        self._margin, self._top = Strip.blank(left, style), top
        self._blank, self._rows, self._painted = (
            Strip.blank(size.width, style),
            rows,
            (wanted, size),
        )
        return [top + y for y, row in enumerate(rows) if row is not before[y]]

    def _refresh_changes(self) -> None:
        if self._rows and (changed := self._repaint()):
            width = self.size.width
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def watch_to_go(self) -> None:
        self._refresh_changes()

    def render_lines(self, crop: Region) -> list[Strip]:
        self._repaint()
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        if not 0 <= y - self._top < len(self._rows):
            return self._blank
        return Strip.join([self._margin, self._rows[y - self._top], self._blank]).crop(
            0, self._blank.cell_length
        )

    def _point(self, event: events.MouseEvent, button: int) -> None:
        left, top = self._corner()
        raster, x, y = self.raster, event.x - left, event.y - top
        if tower := raster.nearest_tower(x, y):
            clockwise = event.x >= self.offset_of(tower)[0] and button != 3
            marks = {at: rider_mark(raster, at) for at in chain(*self.scene.position.riders)}
            hit = (
                at for at, (column, line) in marks.items() if line == y and -1 <= x - column <= 1
            )
            action = Action(tower + "-+"[clockwise])
            self.post_message(self.Pointed(action, button, raster.place(x, y), next(hit, None)))

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._point(event, 0)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._point(event, event.button)
