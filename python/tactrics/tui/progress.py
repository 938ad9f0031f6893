"""A person's results by level, rating and streak."""

import time

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Sparkline, Static

from tactrics._util.language import tr
from tactrics._util.text import aligned
from tactrics.bots import LADDER, LEVELS, RATINGS
from tactrics.coach.levels import CHARACTERS
from tactrics.tui.dialogs import Dialog
from tactrics.tui.panels import button


class Progress(Dialog):
    def content(self) -> ComposeResult:
        profile = self.app.profile
        rating, rows = (
            profile.rating(time.time()),
            [["", tr("Level"), tr("Rated"), tr("Won"), tr("Lost"), tr("Drawn")]],
        )
        for level in filter(lambda level: level in LADDER or level in profile.results, LEVELS):
            counts = map(str, profile.results.get(level, ["", "", ""]))
            rows.append(
                [
                    "▶" * (level == rating.level),
                    f"{level} {tr(CHARACTERS[level][0])}",
                    str(RATINGS.get(level, "")),
                    *counts,
                ]
            )
        with Vertical(classes="dialog", id="progress"):
            yield Static(tr("Your rating: {rating}", rating=rating), classes="question")
            if len(profile.history) > 1:
                yield Sparkline([value for value, *_ in profile.history])
            yield VerticalScroll(Static(Text(aligned(rows))))
            yield Static(
                tr(
                    "Streak: {streak} (best {best})",
                    streak=profile.streak,
                    best=profile.best_streak,
                )
            )
            yield Horizontal(button(tr("Back Esc"), "close", True), classes="buttons")
