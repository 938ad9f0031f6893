"""The list of saved games. Only the lines in sight are read."""

import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widget import Widget

from tactrics._util.language import tr, trn
from tactrics.game import Position
from tactrics.play.listing import entry_of
from tactrics.play.storage import games_folder, kept_games, records_in
from tactrics.tui.board import Board
from tactrics.tui.looks import harmless
from tactrics.tui.painting import Scene
from tactrics.tui.panels import Caption, button
from tactrics.tui.prompt import Prompt
from tactrics.tui.shell import Page

_FIXED_COLUMNS = 28


class _Lines(Widget):
    def __init__(self, library: "Library") -> None:
        super().__init__(id="games")
        self._library, self._top = library, 0

    def render(self) -> Text:
        library, height = self._library, max(self.size.height - 1, 1)
        self._top = max(min(self._top, library.cursor), library.cursor - height + 1)
        rows = [self._row(tr("Date"), tr("Players"), tr("Result"), tr("Turns"), "dim")]
        for place in range(self._top, min(self._top + height, len(library.paths))):
            entry = library.entry(library.paths[place])
            look = "reverse" if place == library.cursor else ""
            turns = "" if entry.turns is None else str(entry.turns)
            rows.append(self._row(entry.date, entry.players, entry.result, turns, look))
        return Text("\n", no_wrap=True).join(rows)

    def _row(self, date: str, players: str, result: str, turns: str, look: str) -> Text:
        row = Text(" ", look)
        for cell, width in ((date, 10), (players, max(self.size.width - _FIXED_COLUMNS, 1))):
            shown = Text(harmless(cell, width))
            shown.truncate(width + 1, pad=True)
            row.append(shown)
        return row.append(f"{result:9}{turns:>5} ")

    def on_click(self, event: events.Click) -> None:
        library, place = self._library, self._top + event.y - 1
        if place == library.cursor:
            library.action_open()
        elif event.y and place < len(library.paths):
            library.action_move(place - library.cursor)

    def on_mouse_scroll_up(self) -> None:
        self._library.action_move(-3)

    def on_mouse_scroll_down(self) -> None:
        self._library.action_move(3)


class Library(Page):
    """The records in the working folder, and then the games that were kept."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("up", "move(-1)"),
        ("down", "move(1)"),
        ("pageup", "move(-15)"),
        ("pagedown", "move(15)"),
        ("home", "move(-10000000)"),
        ("end", "move(10000000)"),
        ("enter", "open"),
        ("p", "path"),
        ("escape", "close"),
    ]

    def __init__(self, open_file: Callable[[Path], object]) -> None:
        super().__init__()
        here = [] if os.path.realpath(".") == os.path.realpath(games_folder()) else records_in(".")
        self.paths, self.cursor, self.entry = here + kept_games(), 0, cache(entry_of)
        self._open, self._lines = open_file, _Lines(self)
        self.board = Board(Scene(Position.start(), ("red", "black")))
        self.status, self.message = Caption(id="status"), Caption(id="message")

    def content(self) -> ComposeResult:
        yield self.status
        yield Horizontal(self._lines, self.board, id="table")
        yield self.message
        buttons = button(tr("Open ⏎"), "open", True), button(tr("Type a path p"), "path")
        yield Horizontal(*buttons, button(tr("Back Esc"), "close"), classes="buttons")

    def on_mount(self) -> None:
        self.status.show(" " + trn("{count} saved game", "{count} saved games", len(self.paths)))
        self.action_move(0)

    def action_move(self, step: int) -> None:
        self.cursor = max(0, min(self.cursor + step, len(self.paths) - 1))
        entry = self.entry(self.paths[self.cursor]) if self.paths else None
        self.board.visible = bool(entry and entry.position)
        if entry and entry.position:
            self.board.show(Scene(entry.position, entry.colours))
        self.message.show(os.path.basename(self.paths[self.cursor]) if self.paths else "")
        self._lines.refresh()

    def action_open(self) -> None:
        if self.paths:
            self._open(Path(self.paths[self.cursor]))

    def action_path(self) -> None:
        self.app.ask(
            Prompt(tr("Open the file"), "", lambda n: self._open(Path(os.path.expanduser(n))))
        )

    def action_close(self) -> None:
        self.app.back(self)
