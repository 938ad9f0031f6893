"""The first screen."""

import time

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from tactrics._util.text import explain
from tactrics.errors import TactricsError
from tactrics.game import Game, Position
from tactrics.play.seats import COLOURS
from tactrics.play.session import Session
from tactrics.play.storage import FileStorage, kept_games
from tactrics.tui.board import Board
from tactrics.tui.dialogs import Menu, Options
from tactrics.tui.painting import Scene
from tactrics.tui.shell import Page


class Home(Page):
    def _unfinished(self) -> Session | None:
        """The game in hand or else the last one kept, if it can go on."""
        session = self.app.session
        if session is None and (kept := kept_games()):
            try:
                session = Session(Game.load(kept[0]), storage=FileStorage(kept[0]))
            except (TactricsError, OSError) as error:
                self.app.complain(f"The last game cannot be resumed. {explain(error)}")
        return session if session and session.game.actions and not session.is_over else None

    def content(self) -> ComposeResult:
        app, scene = self.app, Scene(Position.start(6), COLOURS)
        options: Options = [
            ("Play the computer", lambda: app.quick_game(app.fitting_level)),
            ("Learn in two minutes", app.action_tutorial),
            ("New game…", app.action_new_game),
            ("Puzzles…", app.action_puzzles),
            ("Open a game…", app.action_open),
            ("Your progress", app.action_progress),
            ("Learn Advanced", app.action_rider_tutorial),
            ("Rules", app.action_rules),
            ("Quit", app.leave),
        ]
        if session := self._unfinished():
            options = [
                (f"Resume at turn {session.position.turn}", lambda: app.play(session)),
                *options,
            ]
            scene = Scene(session.position, tuple(seat.colour for seat in session.seats))
        with Horizontal(id="table"):
            yield Board(scene)
            with Vertical(id="side", classes="home"):
                yield Static("[b]T A C T R I C S[/b]\nVortex: Crossing", classes="question")
                yield Menu(options)
                rating = f"Your rating: {app.profile.rating(time.time())}\n" * any(
                    app.profile.rated[2:]
                )
                yield Static(f"\n{rating}The computer is {app.fitting_level}.")
                yield Static("\nA game by Hans Beeftink.\nUnofficial version.", classes="credit")
