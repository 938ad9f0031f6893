"""The app: which screen shows, and the files."""

import os
import random
from functools import partial
from itertools import islice
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from tactrics import _native
from tactrics._native import Position
from tactrics._text import explain
from tactrics.errors import NotationError
from tactrics.game import Game, read_games
from tactrics.session import FileStorage, Session, make_seats
from tactrics.session._storage import games_folder, kept_games
from tactrics.tui.dialogs import Choice, Options, Prompt, Rules
from tactrics.tui.game_screen import GameScreen
from tactrics.tui.home import Home
from tactrics.tui.looks import harmless
from tactrics.tui.new_game import NewGame
from tactrics.tui.review import Review
from tactrics.tui.shell import Shell
from tactrics.tui.thinking import Thinker

PARS = range(3, 31)
_MOST_LISTED = 1000


def listed_games(path: Path) -> list[Game]:
    """A file's games, and one more than can be listed if it has that many."""
    if not (games := list(islice(read_games(path), _MOST_LISTED + 1))):
        raise NotationError(f"{path} holds no game")
    return games


def _kept(session: Session) -> Session:
    """Every game played here is saved, if nowhere else then among the user's games."""
    session.storage = session.storage or FileStorage()
    return session


class TactricsApp(Shell):
    """Opens on a session, on the games of a file, or else on the menu."""

    TITLE = "Tactrics"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q,ctrl+c", "quit", priority=True),
        ("question_mark,f1", "rules"),
    ]

    def __init__(self, session: Session | None = None, games: list[Game] | None = None) -> None:
        super().__init__()
        self.session, self._games = session and _kept(session), games

    def on_mount(self) -> None:
        self.push_screen(GameScreen(self.session) if self.session else Home())
        if self._games:
            self._offer(self._games, None)

    # Screens

    def play(self, session: Session) -> None:
        self.go(GameScreen(_kept(session)))
        self.session = session

    def review(self, game: Game) -> None:
        self.ask(Review(game))

    def action_home(self) -> None:
        self.go(Home())

    def action_new_game(self) -> None:
        self.ask(NewGame())

    def action_rules(self) -> None:
        self.ask(Rules())

    def action_puzzles(self) -> None:
        def solitaire(start: Position) -> None:
            self.play(Session(Game(start), make_seats(1)))

        def generate(par: int) -> None:
            seed = random.getrandbits(64)
            Thinker(self.screen).start(lambda _: _native.puzzle(par, seed), solitaire)

        options = [(f"A puzzle of par {par}", partial(generate, par)) for par in PARS]
        whole = ("The whole crossing, from h to l", partial(solitaire, Position.start(1)))
        self.ask(Choice("Alone: get home in as few actions as par", [whole, *options]))

    # Files

    async def action_quit(self) -> None:
        self.leave()

    def action_save_as(self) -> None:
        def save(session: Session, path: Path) -> None:
            try:
                session.record().save(path)
            except (OSError, ValueError) as error:
                self.complain(f"Not saved. {explain(error)}")
            else:
                self.notify(harmless(f"Saved as {path}"), markup=False)

        def named(session: Session, name: str) -> None:
            path = Path(
                os.path.expanduser(name if name.lower().endswith(".tgn") else name + ".tgn")
            )
            if os.path.lexists(path):
                options: Options = [
                    ("Keep it", lambda: None),
                    ("Replace it", partial(save, session, path)),
                ]
                self.ask(Choice(f"{path} exists.", options))
            else:
                save(session, path)

        if self.session:
            storage = self.session.storage
            name = storage.path.name if isinstance(storage, FileStorage) else ""
            self.ask(Prompt("Save the game as", name, partial(named, self.session)))

    def action_open(self) -> None:
        typed = Prompt("Open the file", "", lambda name: self.open(Path(os.path.expanduser(name))))
        paths = [*sorted(Path().glob("*.tgn")), *kept_games()][:_MOST_LISTED]
        options = [(path.name, partial(self.open, path)) for path in paths]
        self.ask(Choice("Open a game", [("Type a path…", partial(self.ask, typed)), *options]))

    def open(self, path: Path) -> None:
        def failed(error: Exception) -> None:
            self.complain(explain(error))

        Thinker(self.screen).start(
            lambda _: listed_games(path), lambda games: self._offer(games, path), failed
        )

    def _offer(self, games: list[Game], path: Path | None) -> None:
        """Resumes an unfinished game, and reviews any other. Only autosaves are written over."""
        if len(games) > 1:
            titles = (
                f"{n}. {' v '.join(game.names)}" for n, game in enumerate(games[:_MOST_LISTED], 1)
            )
            options = [
                (title, partial(self.review, game))
                for title, game in zip(titles, games, strict=False)
            ]
            more = f" (the first {_MOST_LISTED})" * (len(games) > _MOST_LISTED)
            self.ask(Choice(f"Which game?{more}", options))
            return
        storage = FileStorage(path if path and path.parent == games_folder() else None)
        session = Session(games[0].copy(), storage=storage)
        if session.is_over:
            self.review(games[0])
        else:
            self.play(session)
