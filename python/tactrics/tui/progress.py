"""A person's results by level, rating and streak."""

import time

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Static

from tactrics._util.text import aligned
from tactrics.bots import LEVELS
from tactrics.coach.levels import LADDER, RATINGS
from tactrics.tui.dialogs import Dialog
from tactrics.tui.panels import button


class Progress(Dialog):
    def content(self) -> ComposeResult:
        profile = self.app.profile
        rating, rows = profile.rating(time.time()), [["", "Level", "Rated", "Won", "Lost", "Drawn"]]
        for level in filter(lambda level: level in LADDER or level in profile.results, LEVELS):
            counts = map(str, profile.results.get(level, ["", "", ""]))
            rows.append(
                ["▶" * (level == rating.level), level, str(RATINGS.get(level, "")), *counts]
            )
        with Vertical(classes="dialog", id="progress"):
            yield Static(f"Your rating: {rating}", classes="question")
            yield VerticalScroll(Static(Text(aligned(rows))))
            yield Static(f"Puzzle streak: {profile.streak} (best {profile.best_streak})")
            yield Horizontal(button("Back Esc", "close", True), classes="buttons")
