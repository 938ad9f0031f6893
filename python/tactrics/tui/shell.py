"""What a screen can ask of the app, which in turn knows all the screens."""

from abc import abstractmethod
from typing import TYPE_CHECKING

from textual import events
from textual.app import App, ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from tactrics._native import Position
from tactrics.game import Game
from tactrics.session import HUMAN, Event, SaveFailed, Session, make_seats
from tactrics.tui.looks import harmless

MIN_WIDTH, MIN_HEIGHT = 80, 22


class Page(Screen[None]):
    """A screen that gives way to a notice when the window is too small."""

    if TYPE_CHECKING:
        app: "Shell"

    def compose(self) -> ComposeResult:
        yield from self.content()
        notice = f"The window is too small: it needs {MIN_WIDTH}x{MIN_HEIGHT}. Ctrl-Q quits."
        yield Static(notice, id="too-small")

    def content(self) -> ComposeResult:
        raise NotImplementedError


class Shell(App[None]):
    pace = 0.45
    """Seconds between a bot's actions."""
    reviewer = "search:ms=100"
    session: Session | None = None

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
                self.complain(f"The game cannot be saved, but it goes on. {event.cause}")

    def _save(self) -> None:
        self.complain_if_unsaved(self.session.save() if self.session else [])

    def copy_position(self, position: Position) -> None:
        self.copy_to_clipboard(str(position))
        self.notify(str(position), title="Copied", markup=False)

    def quick_game(self, level: str) -> None:
        self.play(Session(Game(), make_seats(2, [HUMAN, level])))

    @abstractmethod
    def play(self, session: Session) -> None: ...

    @abstractmethod
    def review(self, game: Game) -> None: ...

    @abstractmethod
    def action_home(self) -> None: ...

    @abstractmethod
    def action_new_game(self) -> None: ...

    @abstractmethod
    def action_open(self) -> None: ...

    @abstractmethod
    def action_puzzles(self) -> None: ...

    @abstractmethod
    def action_rules(self) -> None: ...

    @abstractmethod
    def action_save_as(self) -> None: ...
