"""A course of lessons."""

from rich.text import Text
from textual.app import ComposeResult

from tactrics._util.language import tr
from tactrics.coach.lessons import LESSONS, Lesson
from tactrics.game import Game
from tactrics.play import wording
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
        self.text = Caption(id="lesson")
        self.area.side = [self.text]

    def content(self) -> ComposeResult:
        yield self.area

    def on_mount(self) -> None:
        self.area.changed()

    @property
    def _is_done(self) -> bool:
        return self.lesson.is_done(self.session.game)

    def _changed(self) -> None:
        lesson, count = self.lesson, len(self._course)
        title = tr(
            "{number} of {count}: {title}",
            number=self.number + 1,
            count=count,
            title=tr(lesson.title),
        )
        meter = f"\n\n{lesson.meter(self.session.position)}" if lesson.meter else ""
        self.text.show(Text.assemble((title, "bold"), "\n\n", tr(lesson.text), (meter, "bold")))
        if self._is_done:
            with self.app.remembering() as profile:
                profile.count_lesson(LESSONS.index(lesson))
            last = self.number + 1 == len(self._course)
            then = tr("Enter starts a game.") if last else tr("Enter goes on.")
            self.area.say(f"{tr('Well done!')} {then}")

    def action_confirm(self) -> None:
        if not self._is_done:
            self.area.confirm()
        elif self.number + 1 < len(self._course):
            self.app.go(Tutorial(self._course, self.number + 1))
        else:
            self.app.play_against(self.app.fitting_level, self.session.position.variant)

    def action_hint(self) -> None:
        solution = wording.actions(self.lesson.solution.split())
        self.area.say(tr("From the start (u undoes): {actions}", actions=solution))

    def action_menu(self) -> None:
        self.app.action_home()
