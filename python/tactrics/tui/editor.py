"""The position editor."""

from typing import ClassVar, cast

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from tactrics._util.language import tr
from tactrics.errors import TactricsError
from tactrics.game import SEATS, TOWERS, Game, Position, Rules
from tactrics.play.seats import COLOURS
from tactrics.play.sketch import Place, Sketch, checked, checked_start, game_from
from tactrics.tui.board import Board
from tactrics.tui.painting import Scene
from tactrics.tui.panels import Caption, button
from tactrics.tui.prompt import Prompt
from tactrics.tui.raster import CORNERS, POINTS
from tactrics.tui.shell import Page

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_CELLS: dict[Place, tuple[int, int]] = {
    n: (tip[0], min(tip[1], base[1])) for n, (tip, base, _) in enumerate(CORNERS)
}
_MODES = ("off", "turn", "action")


class Editor(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        *((arrow, f"step('{arrow}')") for arrow in _ARROWS),
        *((f"{seat.lower()},{seat}", f"put({number})") for number, seat in enumerate(SEATS)),
        *((str(players), f"players({players})") for players in range(1, 7)),
        Binding("tab", "layer", priority=True),
        ("space,delete,backspace,full_stop", "clear"),
        ("asterisk", "rider"),
        ("plus", "turn(1)"),
        ("minus", "turn(-1)"),
        ("m", "minority"),
        ("t", "text"),
        ("p", "play"),
        ("enter", "study"),
        ("escape", "close"),
    ]

    def __init__(self, position: Position, rules: Rules) -> None:
        """The edited game keeps the standoff rule and the turn cap of `rules`."""
        super().__init__()
        self._rules = rules
        self.sketch, self.board = (
            Sketch.of(position),
            Board(Scene(position, COLOURS[: position.players])),
        )
        self.cursor: Place = 21
        self.status, self.message, self.keys = (
            Caption(id=id) for id in ("status", "message", "lesson")
        )

    def content(self) -> ComposeResult:
        yield self.status
        yield Horizontal(self.board, Vertical(self.keys, id="side"), id="table")
        yield self.message
        buttons = (
            button(tr("Analyse ⏎"), "study", True),
            button(tr("Play p"), "play"),
            button(tr("Text t"), "text"),
        )
        yield Horizontal(*buttons, button(tr("Back Esc"), "close"), classes="buttons")

    def on_mount(self) -> None:
        keys = tr(
            "arrows  move\nTab     cells or towers\na to f  a seat's router,\n"
            "        or its target\nSpace   empty the cell\n*       a rider\n"
            "1 to 6  seats\n+ -     the turn\nm       minority rule"
        )
        self.keys.show(Text("\n" + keys))
        self._show(self.sketch)

    def _show(self, sketch: Sketch) -> Position | None:
        """Gives the position, if it is one that can be played."""
        self.sketch, players = sketch, len(sketch.targets)
        self.board.show(Scene(cast(Position, sketch), COLOURS[:players], lit=(self.cursor,)))
        facts = {
            "turn": sketch.turn,
            "seat": SEATS[(sketch.turn - 1) % players],
            "rule": tr(sketch.minority),
        }
        self.status.show(
            " " + tr("Editor: turn {turn}, {seat} to move, minority rule: {rule}", **facts)
        )
        try:
            position = checked_start(str(sketch))
        except TactricsError as error:
            self.message.show(Text(str(error), "bold"))
            return None
        self.message.show(tr("This position can be played."))
        return position

    def action_step(self, arrow: str) -> None:
        places: dict[Place, tuple[int, int]] = (
            _CELLS if isinstance(self.cursor, int) else {t: POINTS[t] for t in TOWERS}
        )
        (x, y), (dx, dy) = places[self.cursor], _ARROWS[arrow]
        ahead = [p for p, (u, v) in places.items() if v == y + dy and (dy or (u - x) * dx > 0)]
        self.cursor = min(ahead, key=lambda place: abs(places[place][0] - x), default=self.cursor)
        self._show(self.sketch)

    def action_layer(self) -> None:
        cursor = self.cursor
        self.cursor = (
            Position.ring(cursor)[0]
            if isinstance(cursor, str)
            else next(t for t in TOWERS if cursor in Position.ring(t))
        )
        self._show(self.sketch)

    def on_board_pointed(self, event: Board.Pointed) -> None:
        if event.button and event.place is not None:
            self.cursor = event.place
            self._show(self.sketch)

    def action_put(self, seat: int) -> None:
        sketch, cursor = (
            self.sketch.with_players(max(seat + 1, len(self.sketch.targets))),
            self.cursor,
        )
        self._show(
            sketch.with_router(cursor, seat)
            if isinstance(cursor, int)
            else sketch.with_target(cursor, seat)
        )

    def action_clear(self) -> None:
        if isinstance(self.cursor, int):
            self._show(self.sketch.with_router(self.cursor, None))

    def action_rider(self) -> None:
        self._show(self.sketch.with_next_rider(self.cursor))

    def action_players(self, players: int) -> None:
        self._show(self.sketch.with_players(players))

    def action_turn(self, step: int) -> None:
        self._show(self.sketch.with_counters(self.sketch.turn + step, self.sketch.minority))

    def action_minority(self) -> None:
        following = _MODES[(_MODES.index(self.sketch.minority) + 1) % len(_MODES)]
        self._show(self.sketch.with_counters(self.sketch.turn, following))

    def action_text(self) -> None:
        def take(text: str) -> None:
            try:
                self._show(Sketch.of(checked(text)))
            except TactricsError as error:
                self.message.show(str(error))

        self.app.ask(Prompt(tr("Position text"), str(self.sketch), take))

    def _game(self) -> Game | None:
        position = self._show(self.sketch)
        return None if position is None else game_from(position, self._rules)

    def action_study(self) -> None:
        if game := self._game():
            self.app.study(game)

    def action_play(self) -> None:
        if game := self._game():
            self.app.play_from(game)

    def action_close(self) -> None:
        self.app.back(self)
