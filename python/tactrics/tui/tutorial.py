"""A course of lessons."""

from rich.text import Text
from textual.app import ComposeResult

from tactrics._util.language import tr
from tactrics.coach.lessons import Lesson
from tactrics.game import Game
from tactrics.play.seats import HUMAN, make_seats
from tactrics.play.session import Session
from tactrics.tui.panels import Caption
from tactrics.tui.play_area import SCREEN_KEYS, Hooks, PlayArea
from tactrics.tui.shell import Page


class Tutorial(Page):
    BINDINGS = SCREEN_KEYS

    def __init__(self, course: list[Lesson], number: int = 0) -> None:
        super().__init__()
        self.number, self.lesson, self._course = number, course[number], course
        start = self.lesson.start
        self.session = Session(Game(start), make_seats(start.players, [HUMAN] * start.players))
        self.area = PlayArea(self.session, Hooks(changed=self._changed))
        text, title = (
            Caption(id="lesson"),
            tr(
                "{number} of {count}: {title}",
                number=number + 1,
                count=len(course),
                title=tr(self.lesson.title),
            ),
        )
        text.show(Text.assemble((title, "bold"), "\n\n", tr(self.lesson.text)))
        self.area.side = [text]

    def content(self) -> ComposeResult:
        yield self.area

    def on_mount(self) -> None:
        self.area.changed()

    def _changed(self) -> None:
        if self.lesson.is_done(self.session.game):
            last = self.number + 1 == len(self._course)
            then = tr("You know the rules: Enter starts a game.") if last else tr("Enter goes on.")
            self.area.say(f"{tr('Well done!')} {then}")

    def action_confirm(self) -> None:
        if not self.lesson.is_done(self.session.game):
            self.area.confirm()
        elif self.number + 1 < len(self._course):
            self.app.go(Tutorial(self._course, self.number + 1))
        else:
            self.app.quick_game("beginner", self.session.position.variant)

    def action_hint(self) -> None:
        self.area.say(tr("From the start (u undoes): {actions}", actions=self.lesson.solution))

    def action_menu(self) -> None:
        self.app.action_home()
