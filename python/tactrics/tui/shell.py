"""What a screen can ask of the app, which in turn knows all the screens."""

import time
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from textual import events
from textual.app import App, ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from tactrics._util import language
from tactrics._util.language import tr
from tactrics.analysis import REVIEW_BOT
from tactrics.coach.profile import SPEEDS, Profile
from tactrics.coach.profile_file import ProfileFile
from tactrics.game import Game, Position, Rules
from tactrics.play.even import QUICK_GAME, from_an_even_start
from tactrics.play.messages import Event, SaveFailed
from tactrics.play.seated import SeatedGame
from tactrics.play.seats import HUMAN, make_seats
from tactrics.play.session import Session
from tactrics.play.study import Study
from tactrics.tui.looks import harmless

if TYPE_CHECKING:
    from tactrics.explorer import Explorer

MIN_WIDTH, MIN_HEIGHT = 80, 22


class Page(Screen[None]):
    """A screen that gives way to a notice when the window is too small."""

    if TYPE_CHECKING:
        app: "Shell"

    def compose(self) -> ComposeResult:
        yield from self.content()
        notice = tr(
            "The window is too small: it needs {size}. Ctrl-Q quits.",
            size=f"{MIN_WIDTH}x{MIN_HEIGHT}",
        )
        yield Static(notice, id="too-small")

    def content(self) -> ComposeResult:
        raise NotImplementedError


class Shell(App[None]):
    reviewer = REVIEW_BOT
    session: SeatedGame | None = None
    explorer: "Explorer | None" = None

    def __init__(self) -> None:
        super().__init__()
        language.use(language.of_the_terminal())
        self._profile_file = ProfileFile()
        language.use(language.chosen(self.profile.language or language.spoken()))
        self.theme = f"textual-{self.profile.theme}"

    @property
    def profile(self) -> Profile:
        return self._profile_file.profile

    @contextmanager
    def remembering(self) -> Iterator[Profile]:
        with self._profile_file.changing() as profile:
            yield profile
        self.tell_of_profile()

    def tell_of_profile(self) -> None:
        while self._profile_file.notices:
            self.complain(self._profile_file.notices.pop(0))

    @property
    def pace(self) -> float:
        """Seconds between a bot's actions."""
        return SPEEDS[self.profile.speed]

    def action_toggle_dark(self) -> None:
        with self.remembering() as profile:
            profile.theme = "light" if self.current_theme.dark else "dark"
        self.theme = f"textual-{profile.theme}"

    def speak(self, code: str) -> None:
        with self.remembering() as profile:
            profile.language = code
        language.use(code)
        self.action_home()

    def toggle_warnings(self) -> None:
        with self.remembering() as profile:
            profile.is_careful = not profile.is_careful

    @property
    def warnings_option(self) -> tuple[str, Callable[[], None]]:
        label = tr("Warn of a loss: on") if self.profile.is_careful else tr("Warn of a loss: off")
        return label, self.toggle_warnings

    async def on_event(self, event: events.Event) -> None:
        """Behind the notice that the window is too small, only quitting works."""
        is_input = isinstance(event, events.Key | events.MouseEvent | events.Paste)
        quits = isinstance(event, events.Key) and event.key in ("ctrl+q", "ctrl+c")
        if quits or not (is_input and self.has_class("-small")):
            await super().on_event(event)

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < MIN_WIDTH or event.size.height < MIN_HEIGHT, "-small")

    def go(self, page: Page) -> None:
        """Leaves every screen for this one."""
        self._save()
        while len(self.screen_stack) > 2:
            self.pop_screen()
        self.switch_screen(page)

    def ask(self, page: Page) -> None:
        """Lays a screen over the others, once however often it is asked for."""
        if type(self.screen) is not type(page):
            self.push_screen(page)

    def back(self, page: Page) -> None:
        if page.is_active:
            self.pop_screen()

    def leave(self) -> None:
        self._save()
        self.exit()

    def complain(self, message: str) -> None:
        self.notify(harmless(message), severity="error", timeout=10, markup=False)

    def complain_if_unsaved(self, happened: list[Event]) -> None:
        for event in happened:
            if isinstance(event, SaveFailed):
                self.complain(
                    tr("The game cannot be saved, but it goes on. {cause}", cause=event.cause)
                )

    def _save(self) -> None:
        self.complain_if_unsaved(self.session.save() if self.session else [])

    def copy_position(self, position: Position) -> None:
        self.copy_to_clipboard(str(position))
        self.notify(str(position), title=tr("Copied"), markup=False)

    @property
    def fitting_level(self) -> str:
        return self.profile.rating(time.time()).level

    def _play_as_first(self, game: Game, level: str) -> None:
        whos, names = [HUMAN, level], [self.profile.name, ""]
        if game.position.mover:
            whos, names = whos[::-1], names[::-1]
        self.play(Session(game, make_seats(2, whos, names)))

    def play_against(self, level: str, variant: str = "crossing") -> None:
        self._play_as_first(Game(Position.start(variant=variant)), level)

    def quick_game(self) -> None:
        self._play_as_first(from_an_even_start(Game(rules=QUICK_GAME)), self.fitting_level)

    def play_from(self, game: Game) -> None:
        """The person takes the mover's seat, and the computer all others."""
        whos = [
            HUMAN if seat == game.position.mover else self.fitting_level
            for seat in range(game.start.players)
        ]
        self.play(session := Session(game, make_seats(len(whos), whos)))
        session.mark_helped()

    @abstractmethod
    def play(self, session: Session | Study) -> None: ...

    @abstractmethod
    def review(self, game: Game, own_seat: int | None = None) -> None: ...

    @abstractmethod
    def study(self, game: Game, actions: int | None = None) -> None: ...

    @abstractmethod
    def edit(self, position: Position, rules: Rules) -> None: ...

    @abstractmethod
    def pose(self, series: str) -> None: ...

    @abstractmethod
    def action_progress(self) -> None: ...

    @abstractmethod
    def action_tutorial(self) -> None: ...

    @abstractmethod
    def action_lessons(self) -> None: ...

    @abstractmethod
    def action_own_mistakes(self) -> None: ...

    @abstractmethod
    def action_home(self) -> None: ...

    @abstractmethod
    def action_new_game(self) -> None: ...

    @abstractmethod
    def action_open(self, to_study: bool = False) -> None: ...

    @abstractmethod
    def action_puzzles(self) -> None: ...

    @abstractmethod
    def action_rules(self) -> None: ...

    @abstractmethod
    def action_save_as(self) -> None: ...
