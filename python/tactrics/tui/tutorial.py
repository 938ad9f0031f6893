"""Two short courses. A lesson is a position and a goal."""

from collections.abc import Callable
from typing import NamedTuple

from rich.text import Text
from textual.app import ComposeResult

from tactrics.game import Game, Position
from tactrics.play.seats import HUMAN, make_seats
from tactrics.play.session import Session
from tactrics.tui.panels import Caption
from tactrics.tui.play_area import SCREEN_KEYS, Hooks, PlayArea
from tactrics.tui.shell import Page


class Lesson(NamedTuple):
    title: str
    rows: str
    """The board's two middle rows, and the other fields of the position."""
    text: str
    hint: str
    is_done: Callable[[Game], bool]


LESSONS = [
    Lesson(
        "Turning",
        "......AA.AA/.........AA l 4 0 off",
        "The triangles marked A are your routers. Bring all six round your home, tower l.\n\n"
        "Turning a tower moves every router next to it.\n\n"
        "Choose tower k: type k, or click it. Then turn it clockwise with + until you are home.",
        "Type k, then + twice.",
        lambda game: game.winner == 0,
    ),
    Lesson(
        "Majorities",
        ".AAA..BBB../.AAA..BBB.. lh 5 0 off",
        "You may turn a tower only if you have a router there and nobody has more.\n\n"
        "B has two at j, so j is locked. Bring two of yours there: a tie is enough.\n\n"
        "Then turn j, and see B's routers ride along.",
        "Turn i twice the same way, then turn j.",
        lambda game: any(action.tower == "j" for action in game.actions),
    ),
    Lesson(
        "The opening",
        "AAA.....BBB/AAA.....BBB lh 1 0 off",
        "The first turn of a game has one action, the second two, the third three, "
        "and all others four.\n\n"
        "Play both sides up to turn 4. Enter confirms a turn, or ends it early. "
        "Until then, u takes it back.",
        "Play i+ and press Enter; k+ k+ and Enter; then h+ and Enter.",
        lambda game: game.position.turn >= 4,
    ),
    Lesson(
        "Controllers",
        "..AAA.BBB../.AAA..BBB.. lh 5 0 turn:22",
        "With the minority rule, each seat has two controllers for the whole game.\n\n"
        "One opens towers where you lack the majority. They show as [j].\n\n"
        "Spend one now: turn j.",
        "Type j, then +, and answer Spend it.",
        lambda game: game.position.controllers[0] < 2,
    ),
]
RIDER_LESSONS = [
    Lesson(
        "Claiming",
        "..AAA.BBB../.AAA..BBB.. lh 5 0 off 18,20/24,35",
        "In Crossing Advanced, two of your routers carry a rider, shown as A*.\n\n"
        "It can claim a tower where you have more routers than anyone. "
        "Then no other seat may turn it.\n\n"
        "Pick a rider with * or a click, and claim i.",
        "Type *, then i.",
        lambda game: "i" in game.position.riders[0],
    ),
    Lesson(
        "Capturing",
        "..AAAA.BBB./...AA..BBB. lh 5 0 off 18,30/25,j",
        "B has claimed j, so you may not turn it, although you have the majority.\n\n"
        "Move a rider along your routers to one next to j. Then claim j, and "
        "choose where B's rider goes.",
        "Type * 2, then * j 1.",
        lambda game: "j" in game.position.riders[0],
    ),
]


class Tutorial(Page):
    BINDINGS = SCREEN_KEYS

    def __init__(self, number: int = 0, course: list[Lesson] = LESSONS) -> None:
        super().__init__()
        self.number, self.lesson, self._course = number, course[number], course
        rows, fields = self.lesson.rows.split(" ", 1)
        start = Position(f"......./........./{rows}/........./....... {fields}")
        self.session = Session(Game(start), make_seats(start.players, [HUMAN] * start.players))
        self.area = PlayArea(self.session, Hooks(changed=self._changed))
        text, title = Caption(id="lesson"), f"{number + 1} of {len(course)}: {self.lesson.title}"
        text.show(Text.assemble((title, "bold"), "\n\n", self.lesson.text))
        self.area.side = [text]

    def content(self) -> ComposeResult:
        yield self.area

    def on_mount(self) -> None:
        self.area.changed()

    def _changed(self) -> None:
        if self.lesson.is_done(self.session.game):
            last = self.number + 1 == len(self._course)
            then = "You know the rules: Enter starts a game." if last else "Enter goes on."
            self.area.say(f"Well done! {then}")

    def action_confirm(self) -> None:
        if not self.lesson.is_done(self.session.game):
            self.area.confirm()
        elif self.number + 1 < len(self._course):
            self.app.go(Tutorial(self.number + 1, self._course))
        else:
            self.app.quick_game("beginner", self.session.position.variant)

    def action_hint(self) -> None:
        self.area.say(f"From the start (u undoes): {self.lesson.hint}")

    def action_menu(self) -> None:
        self.app.action_home()
