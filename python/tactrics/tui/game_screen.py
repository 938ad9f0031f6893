"""A real game: bots, hints, the evaluation bar, autosave and the result."""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.timer import Timer

from tactrics import _native
from tactrics._native import Action
from tactrics._players import ask
from tactrics.analysis import Analysis, analyse
from tactrics.bots import make_bot
from tactrics.tui.dialogs import Choice, Options
from tactrics.tui.panels import Line, Moves, chance_bar, seat_table
from tactrics.tui.playing import Playing
from tactrics.tui.session import Session
from tactrics.tui.thinking import Thinker


class GameScreen(Playing):
    BINDINGS: ClassVar[list[BindingType]] = [("v", "bar"), ("ctrl+s", "app.save_as")]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.bar, self.moves = Line(id="seats"), Line(id="bar"), Moves()
        self._bot, self._adviser, self._judge, self._tables = (Thinker(self) for _ in range(4))
        self._next_action: Timer | None = None
        self._saved: object = None
        self._announced = self._shows_bar = False

    def side(self) -> ComposeResult:
        self.table.styles.height = len(self.session.seats) + 1
        yield from (self.table, self.bar, self.moves)

    def on_mount(self) -> None:
        start = self.session.game.start
        self._tables.start(lambda _: _native.distance(start), lambda _: self._show_side())
        self.changed()

    def on_unmount(self) -> None:
        for thinker in (self._bot, self._adviser, self._judge, self._tables):
            thinker.cancel()

    def on_screen_resume(self) -> None:
        self.call_later(self._announce)

    def changed(self, arriving: Action | None = None, plan: list[Action] | None = None) -> None:
        """Every change comes through here, and cancels whatever was thought of before it."""
        self._bot.cancel()
        self._adviser.cancel()
        if self._next_action:
            self._next_action.stop()
        self._plan = plan = plan or []
        session, game = self.session, self.session.game.copy()
        super().changed(arriving)
        self._show_side()
        if self._saved != (state := (game.position.turn, session.unconfirmed, session.is_over)):
            self._saved = state
            self.app.autosave()
        if plan:
            self._play_out(plan)
        elif session.awaits_bot:
            who = session.seats[game.position.mover].who
            self._bot.start(
                lambda tick: ask(make_bot(who), game, tick), self._play_out, self._bot_failed
            )
        self._announced &= session.is_over
        if session.is_over:
            self.set_timer(2 * self.app.pace, self._announce)
        self._evaluate()

    def _play_out(self, plan: list[Action]) -> None:
        """Plays a bot's turn an action at a time, slowly enough to follow."""

        def step() -> None:
            if self._plan is plan:
                self.session.play(plan[0])
                self.changed(plan[0], plan[1:])

        self._plan = plan
        self._next_action = self.set_timer(self.app.pace, step)

    def _bot_failed(self, error: Exception) -> None:
        self.session.game.stop(
            f"{self.session.seats[self.session.seat_in_hand].label} forfeits: {error}"
        )
        self.changed()

    def _show_side(self) -> None:
        session, game = self.session, self.session.game
        self.table.show(
            seat_table(
                game.position, session.seats, None if session.is_over else session.seat_in_hand
            )
        )
        self.moves.show(game.turns(), session.seats, len(game.actions), {})
        if len(session.seats) == 1 and _native.tables_ready(game.start):
            self.bar.show(f" Par {_native.distance(game.start)}, used {session.rotations}")

    def _evaluate(self) -> None:
        def show(found: Analysis) -> None:
            self.bar.show(
                chance_bar(self.session.seats, found.position.mover, found.lines[0].chance)
            )

        self._judge.cancel()
        game = self.session.game.copy()
        if self._shows_bar and not self.session.is_over:
            self._judge.start(lambda tick: analyse(game, "search:ms=150", lines=1, tick=tick), show)
        elif len(self.session.seats) > 1:
            self.bar.show("")

    def action_bar(self) -> None:
        self._shows_bar = not self._shows_bar and len(self.session.seats) > 1
        self._evaluate()

    def action_hint(self) -> None:
        def show(found: Analysis) -> None:
            turn = found.lines[0].turns[0]
            self.choose(turn[0])
            how = "Space plays the first action" if turn[0].tower else "Enter ends the turn"
            self.message.show(Text(f"Hint: {' '.join(map(str, turn))}. {how}.", "bold"))

        if self.session.awaits_person and not self.session.unconfirmed:
            game = self.session.game.copy()
            self.message.show("Thinking of a hint…")
            self._adviser.start(
                lambda tick: analyse(game, "search:ms=300", lines=1, tick=tick), show
            )

    def action_confirm(self) -> None:
        if self.session.is_over:
            self._announced = False
            self._announce()
        else:
            super().action_confirm()

    def _announce(self) -> None:
        session, app = self.session, self.app
        if not session.is_over or self._announced or not self.is_active:
            return
        self._announced, outcome = True, session.outcome()
        options: Options = [
            ("Rematch", lambda: app.play(session.rematch())),
            ("Review the game", self._review),
        ]
        if len(session.seats) == 1 and _native.tables_ready(session.position):
            par = _native.distance(session.game.start)
            perfect = session.position.winner is not None and session.rotations == par
            outcome += " That is par: it cannot be done in fewer!" if perfect else f" Par is {par}."
            options = [
                ("Try again", options[0][1]),
                options[1],
                ("Another puzzle", app.action_puzzles),
            ]
        ends = [
            ("Save as…", app.action_save_as),
            ("Look at the board", lambda: None),
            ("Main menu", app.action_home),
        ]
        app.push_screen(Choice(outcome, [*options, *ends]))

    def _review(self) -> None:
        self.app.review(self.session.game.copy())

    def _resign(self) -> None:
        resign = partial(self.attempt, self.session.resign)
        self.app.push_screen(
            Choice("Resign this game?", [("Play on", lambda: None), ("Resign", resign)])
        )

    def action_menu(self) -> None:
        app = self.app
        options: Options = [
            ("Back to the game", lambda: None),
            ("Evaluation bar on or off (v)", self.action_bar),
            ("Step through the game", self._review),
            ("Save as… (Ctrl-S)", app.action_save_as),
            ("Copy the position text", lambda: app.copy_position(self.session.position)),
            ("Resign", self._resign),
            ("New game…", app.action_new_game),
            ("Light or dark", app.action_toggle_dark),
            ("Main menu", app.action_home),
            ("Save and quit (Ctrl-Q)", app.leave),
        ]
        app.ask(Choice("Menu", options))
