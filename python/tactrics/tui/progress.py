"""The ladder of opponents with the person's results, and progress as a file."""

import os
import time
from functools import partial
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import OptionList, Sparkline, Static

from tactrics._util.language import tr
from tactrics._util.text import explain
from tactrics.bots import RATINGS
from tactrics.coach.profile_file import progress_in, save_progress
from tactrics.errors import TactricsError
from tactrics.play import cast
from tactrics.tui.dialogs import Choice, Dialog, Menu, Options
from tactrics.tui.looks import harmless
from tactrics.tui.panels import Caption, button
from tactrics.tui.prompt import Prompt

_USUAL_FILE = "tactrics-progress.json"
_BACKDROP = "#dfe5ec"


def _portrait(level: str) -> Text:
    """Each character shows two dots, one above the other."""
    (paints, rows), picture = cast.portraits()[level], Text()
    for upper, lower in zip(rows[::2], rows[1::2], strict=True):
        for above, below in zip(f".{upper}.", f".{lower}.", strict=True):
            look = Style(color=paints.get(above, _BACKDROP), bgcolor=paints.get(below, _BACKDROP))
            picture.append("▀", look)
        picture.append("\n")
    return picture


class Progress(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [("s", "save"), ("l", "load")]

    def _row(self, level: str) -> str:
        profile = self.app.profile
        mark = "✓" if profile.has_beaten(level) else " "
        counts = "".join(f"{count:5}" for count in profile.results.get(level, ()))
        return f"{mark} {cast.name_of(level):13}{RATINGS.get(level, ''):>5}{counts}"

    def content(self) -> ComposeResult:
        app, profile = self.app, self.app.profile
        standing = [
            tr("Your rating: {rating}", rating=profile.rating(time.time()).in_words()),
            tr("Streak: {streak} (best {best})", streak=profile.streak, best=profile.best_streak),
        ]
        self.opponent = Caption(id="opponent")
        with Vertical(classes="dialog", id="progress"):
            yield Static(". ".join(standing), classes="question")
            if len(profile.history) > 1:
                yield Sparkline([value for value, *_ in profile.history])
            yield Static(tr("Enter plays. The figures are the rating, wins, losses and draws."))
            ladder = [(self._row(level), partial(app.play_against, level)) for level in cast.CAST]
            yield Horizontal(Menu(ladder), self.opponent, id="ladder")
            with Horizontal(classes="buttons"):
                yield button(tr("Back Esc"), "close", True)
                yield button(tr("Save progress s"), "save")
                yield button(tr("Load progress l"), "load")

    def on_mount(self) -> None:
        self.query_one(Menu).highlighted = list(cast.CAST).index(self.app.fitting_level)

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        level = list(cast.CAST)[event.option_index]
        self.opponent.show(Text.assemble(_portrait(level), cast.described(level)))

    def _write(self, path: str) -> None:
        try:
            save_progress(self.app.profile, path)
        except (OSError, ValueError) as error:
            self.app.complain(tr("Not saved. {cause}", cause=explain(error)))
        else:
            self.notify(harmless(tr("Saved as {path}", path=path)), markup=False)

    def action_save(self) -> None:
        def named(name: str) -> None:
            write = partial(self._write, path := os.path.expanduser(name))
            if os.path.lexists(path):
                options: Options = [(tr("Keep it"), lambda: None), (tr("Replace it"), write)]
                self.app.ask(Choice(tr("{path} exists.", path=path), options))
            else:
                write()

        self.app.ask(Prompt(tr("Save your progress as"), _USUAL_FILE, named))

    def action_load(self) -> None:
        def named(name: str) -> None:
            try:
                with open(os.path.expanduser(name), "rb") as file:
                    other = progress_in(file)
            except (OSError, ValueError, TactricsError) as error:
                self.app.complain(explain(error))
                return
            with self.app.remembering() as profile:
                profile.merge(other)
            self.notify(tr("The file's progress has been added to yours."))
            self.app.action_home()
            self.app.action_progress()

        self.app.ask(Prompt(tr("Load progress from"), _USUAL_FILE, named))
