"""The first screen."""

import time
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from tactrics._util.language import languages, name_of, tr
from tactrics._util.text import explain
from tactrics.errors import TactricsError
from tactrics.game import Game, Position
from tactrics.play import cast
from tactrics.play.seats import COLOURS
from tactrics.play.session import Session
from tactrics.play.storage import FileStorage, kept_games
from tactrics.play.study import Study, is_study
from tactrics.tui.board import Board
from tactrics.tui.dialogs import Choice, Menu, Options
from tactrics.tui.painting import Scene
from tactrics.tui.shell import Page


class Home(Page):
    def _unfinished(self) -> Session | Study | None:
        """The game in hand or else the last one kept, if it can go on."""
        session = self.app.session
        if session is None and (kept := kept_games()):
            try:
                game, storage = Game.load(kept[0]), FileStorage(kept[0])
                session = Study(game, storage) if is_study(game) else Session(game, storage=storage)
            except (TactricsError, OSError) as error:
                self.app.complain(
                    tr("The last game cannot be resumed. {cause}", cause=explain(error))
                )
        if isinstance(session, Session | Study) and session.game.actions and not session.is_over:
            return session
        return None

    def _ask_for_language(self) -> None:
        options: Options = [(name_of(code), partial(self.app.speak, code)) for code in languages()]
        self.app.ask(Choice(tr("Language"), options))

    def _standing(self) -> str:
        opponent = tr("Next opponent: {name}", name=cast.name_of(self.app.fitting_level))
        if not self.app.profile.rated[2]:
            return opponent
        rating = self.app.profile.rating(time.time()).in_words()
        return f"{tr('Your rating: {rating}', rating=rating)}\n{opponent}"

    def content(self) -> ComposeResult:
        app, scene = self.app, Scene(Position.start(6), COLOURS)
        options: Options = [
            (tr("Play the computer"), lambda: app.play_against(app.fitting_level)),
            (tr("Quick game (ours)"), app.quick_game),
            (tr("Learn in two minutes"), app.action_tutorial),
            (tr("New game…"), app.action_new_game),
            (tr("Puzzles…"), app.action_puzzles),
            (tr("Open a game…"), app.action_open),
            (tr("Opponents, progress…"), app.action_progress),
            (tr("More lessons…"), app.action_lessons),
            (tr("Rules"), app.action_rules),
            (tr("Analysis board"), lambda: app.study(Game())),
            (tr("Language…"), self._ask_for_language),
            (tr("Quit"), app.leave),
        ]
        if session := self._unfinished():
            options = [
                (
                    tr("Resume at turn {turn}", turn=session.position.turn),
                    lambda: app.play(session),
                ),
                *options,
            ]
            scene = Scene(session.position, tuple(seat.colour for seat in session.seats))
        with Horizontal(id="table"):
            yield Board(scene)
            with Vertical(id="side", classes="home"):
                yield Static("[b]T A C T R I C S[/b]\nVortex: Crossing", classes="question")
                yield Menu(options)
                yield Static("\n" + self._standing())
                yield Static(tr("A game by Hans Beeftink.\nUnofficial version."), classes="credit")
