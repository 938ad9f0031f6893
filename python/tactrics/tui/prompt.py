"""A dialog that asks for a line of text."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Static

from tactrics._util.language import tr
from tactrics.tui.dialogs import Dialog
from tactrics.tui.panels import button


class Prompt(Dialog):
    def __init__(self, question: str, answer: str, then: Callable[[str], object]) -> None:
        super().__init__()
        self.question, self._answer, self._then = question, answer, then

    def content(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(self.question, classes="question")
            yield Input(self._answer, compact=True)
            yield Horizontal(
                button(tr("OK ⏎"), "submit", True),
                button(tr("Cancel Esc"), "close"),
                classes="buttons",
            )

    def on_input_submitted(self) -> None:
        self.action_submit()

    def action_submit(self) -> None:
        if answer := self.query_one(Input).value.strip():
            self.close(lambda: self._then(answer))
