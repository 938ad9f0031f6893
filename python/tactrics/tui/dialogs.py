"""The small screens: a choice, a question, the rules."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from tactrics._util.language import tr
from tactrics.coach.lessons import RULES
from tactrics.tui.looks import harmless
from tactrics.tui.panels import button
from tactrics.tui.phrases import controls
from tactrics.tui.shell import Page

Options = Sequence[tuple[str, Callable[[], object]]]


class Menu(OptionList):
    """Options that each call a function."""

    def __init__(self, options: Options) -> None:
        super().__init__(*(Text(harmless(label, 70)) for label, _ in options), compact=True)
        self._calls = [call for _, call in options]

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        screen, call = self.screen, self._calls[event.option_index]
        if isinstance(screen, Dialog):
            screen.close(call)
        elif screen.is_active:
            call()


class Dialog(Page, ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "close")]

    def close(self, then: Callable[[], object] | None = None) -> None:
        """Only the first of several quick answers counts."""
        if self.is_attached and self.is_active:
            self.app.pop_screen()
            if then:
                then()

    def action_close(self) -> None:
        self.close()


class Choice(Dialog):
    def __init__(
        self, question: str, options: Options, dismissed: Callable[[], object] | None = None
    ) -> None:
        super().__init__()
        self.question, self._options, self.dismissed = question, options, dismissed

    def action_close(self) -> None:
        self.close(self.dismissed)

    def content(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:
            # Short options fit beside the board, and leave in sight what they are about.
            longest = max(len(label) for label, _ in self._options)
            box.styles.width = max(27, min(longest + 7, 76))
            yield Static(Text(harmless(self.question)), classes="question")
            yield Menu(self._options)


class Result(Choice):
    """No option is chosen at first, so that one Enter too many does nothing."""

    def __init__(self, headline: str, details: list[str], options: Options) -> None:
        super().__init__(" ".join(details), options)
        self._headline, self._details = headline, details

    def content(self) -> ComposeResult:
        with Vertical(classes="dialog result"):
            yield Static(Text(harmless(self._headline)), id="headline")
            yield Static(Text("\n".join(map(harmless, self._details))), id="details")
            yield Menu(self._options)
            yield Static(tr("Choose with ↓, or click"), classes="credit")

    def on_mount(self) -> None:
        self.query_one(Menu).highlighted = None


class Rulebook(Dialog):
    def __init__(self, house_rules: str) -> None:
        super().__init__()
        self._house_rules = house_rules

    def content(self) -> ComposeResult:
        with VerticalScroll(id="rulebook"):
            house = [(tr("House rules in this game"), self._house_rules)]
            yield Static(tr("Crossing, the basic game of Tactrics Vortex by Hans Beeftink") + "\n")
            for title, text in [
                *(house if self._house_rules else ()),
                *((tr(rule.title), tr(rule.text)) for rule in RULES),
                *controls(),
            ]:
                yield Static(Text.assemble((title, "bold"), "  ", text, "\n"))
            yield Static(tr("This is an unofficial implementation."))
        yield Horizontal(button(tr("Back Esc"), "close", True), classes="buttons")
