"""Solving a puzzle."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from tactrics import _native
from tactrics._native import Action
from tactrics._text import counted
from tactrics.bots import Tick
from tactrics.game import Game
from tactrics.session import HUMAN, Event, Hint, Puzzle, Session, hint, make_seats
from tactrics.session._advice import reason_for
from tactrics.session._puzzles import SOLITAIRE, TACTICS, rotations
from tactrics.session._session import HELPED
from tactrics.tui.dialogs import Choice, Options, Result
from tactrics.tui.following import Following
from tactrics.tui.hinting import HintPanel
from tactrics.tui.looks import chip
from tactrics.tui.panels import Caption, seat_table
from tactrics.tui.thinking import Thinker


class PuzzleScreen(Following):
    """`count` gets whether the puzzle was solved without help, the first time that it ends."""

    BINDINGS: ClassVar[list[BindingType]] = [("v", "tell"), ("ctrl+s", "save")]

    def __init__(
        self,
        puzzle: Puzzle,
        session: Session | None = None,
        count: Callable[[bool], object] | None = None,
    ) -> None:
        players = puzzle.start.players
        super().__init__(
            session or Session(Game(puzzle.start), make_seats(players, [HUMAN] * players))
        )
        self.puzzle, self._count, self._tells = puzzle, count, False
        self.table, self.note = Caption(id="seats"), Caption(id="note")
        self.hint, self._tables = HintPanel(self, self._hint), Thinker(self)

    def side(self) -> ComposeResult:
        self.table.styles.height = len(self.session.seats) + 1
        yield from (self.table, self.note, self.hint, self.moves)

    def on_mount(self) -> None:
        self._tables.start(lambda _: self.puzzle.goal, lambda _: self.draw())
        self.changed()

    def on_unmount(self) -> None:
        self._tables.cancel()

    def _hint(self, game: Game, tick: Tick) -> Hint:
        start, turn = self.puzzle.start, list(self.puzzle.solution)
        known = Hint([], turn, reason_for(start, turn)) if turn else None
        return known if known and known.rest(game) else hint(game, tick)

    @property
    def _verdict(self) -> bool | None:
        return None if self.session.unconfirmed else self.puzzle.verdict(self.session.game)

    def changed(self, arriving: Action | None = None) -> None:
        super().changed(arriving)
        self.hint.follow()
        self._announce()

    def report(self, events: list[Event]) -> None:
        self.app.complain_if_unsaved(events)

    def draw(self, arriving: Action | None = None) -> None:
        super().draw(arriving)
        game, mover = self.shown_game, self.puzzle.start.mover
        self.table.show(seat_table(game, self.session.seats, mover, self._tells))
        streak = f" Streak: {self.app.profile.streak}\n" * bool(self._count)
        self.note.show(Text(streak + " v shows what is to go" * (not self._tells), "dim"))

    def _status(self) -> Text:
        start, used = self.puzzle.start, rotations(self.shown_game.actions)
        goal = self.puzzle.goal if _native.tables_ready(start) else "Get home"
        left = f"  {counted(max(start.actions_left - used, 0), 'action')} left"
        progress = f"  {used} used" if self.puzzle.kind == SOLITAIRE else left
        seat = chip(self.session.seats, start.mover)
        return Text.assemble(" ", seat, (f" {goal}", "bold"), progress)

    def _advice(self) -> str:
        return super()._advice() if self._verdict is None else "u takes an action back."

    def is_ready(self) -> bool:
        return super().is_ready() and self._verdict is None

    def action_confirm(self) -> None:
        if self._verdict is None:
            super().action_confirm()
        else:
            self._announce()

    def action_tell(self) -> None:
        self._tells = not self._tells
        self.session.mark_helped()
        self.draw()

    def action_hint(self) -> None:
        if self._verdict is None:
            self.hint.ask()

    def _announce(self) -> None:
        if (is_solved := self._verdict) is None or self.app.screen is not self:
            return
        game, details = self.session.game, []
        if self.puzzle.kind == SOLITAIRE:
            used, par = rotations(game.actions), _native.distance(game.start)
            how = "That is par: it cannot be done in fewer!" if is_solved else f"Par is {par}."
            details.append(f"You used {counted(used, 'action')}. {how}")
        elif not is_solved:
            details.append(f"The goal: {self.puzzle.goal[0].lower()}{self.puzzle.goal[1:]}.")
        if count := self._count:
            self._count = None
            count(is_solved and HELPED not in game.tags)
            details += ["Help ends a streak."] * (is_solved and HELPED in game.tags)
            details.append(
                f"Streak: {self.app.profile.streak} (best {self.app.profile.best_streak})"
            )
        if (winner := game.position.winner) is not None:
            self.board.spin(game.position.targets[winner])
        headline = "★ Solved! ★" if is_solved else "Not quite"
        self.app.push_screen(Result(headline, details, self._options()))

    def _options(self) -> Options:
        app, series = self.app, SOLITAIRE if self.puzzle.kind == SOLITAIRE else TACTICS
        return [
            ("Next puzzle", partial(app.pose, series)),
            ("Try again", lambda: app.go(PuzzleScreen(self.puzzle))),
            ("Look at the board", lambda: None),
            ("Other puzzles…", app.action_puzzles),
            ("Main menu", app.action_home),
        ]

    def action_menu(self) -> None:
        app, kept = self.app, self.session is self.app.session
        options: Options = [
            ("Back to the puzzle", lambda: None),
            *(option for option in self._options() if option[0] != "Look at the board"),
            *[("Review", lambda: app.review(self.session.game.copy()))] * kept,
            *[("Save as…", app.action_save_as)] * kept,
            ("Copy the position text", lambda: app.copy_position(self.shown_game.position)),
        ]
        app.ask(Choice("Menu", options))

    def action_save(self) -> None:
        if self.session is self.app.session:
            self.app.action_save_as()
