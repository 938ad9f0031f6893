"""Solving a puzzle."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from tactrics import _native
from tactrics._util.language import tr, trn
from tactrics._util.threads import Tick
from tactrics.coach.advice import Hint, hint, reason_for
from tactrics.coach.puzzles import SOLITAIRE, TACTICS, Puzzle, Refutation, rotations
from tactrics.game import Game
from tactrics.play import wording
from tactrics.play.messages import Redo, Undo
from tactrics.play.seats import HUMAN, make_seats
from tactrics.play.session import Session
from tactrics.tui.demonstration import Demonstration
from tactrics.tui.dialogs import Choice, Options, Result
from tactrics.tui.hinting import HintPanel
from tactrics.tui.looks import chip
from tactrics.tui.panels import Caption, seat_table
from tactrics.tui.play_area import SCREEN_KEYS, Hooks, PlayArea
from tactrics.tui.shell import Page
from tactrics.tui.thinking import Thinker

Count = Callable[[Puzzle, bool], object]
"""It is told once whether a puzzle was solved: at the first help, which fails it, or at its end."""


class PuzzleScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [*SCREEN_KEYS, ("v", "tell"), ("ctrl+s", "save")]

    def __init__(
        self,
        puzzle: Puzzle,
        session: Session | None = None,
        count: Count | None = None,
        series: str | None = None,
    ) -> None:
        super().__init__()
        self._series = series or (SOLITAIRE if puzzle.kind == SOLITAIRE else TACTICS)
        players = puzzle.start.players
        self.session = session or Session(
            Game(puzzle.start), make_seats(players, [HUMAN] * players)
        )
        self.puzzle, self._count, self._tells = puzzle, count, False
        self._is_counted = count is not None
        hooks = Hooks(changed=self._changed, drawn=self._drawn, status=self._status)
        hooks.report = lambda events: self.app.complain_if_unsaved(events)
        hooks.advice = lambda: None if self._verdict is None else tr("u takes an action back.")
        hooks.refusal = lambda c: (
            None if self._verdict is None or isinstance(c, Undo | Redo) else ""
        )
        self.area = PlayArea(self.session, hooks)
        self.table, self.note = Caption(id="seats"), Caption(id="note")
        self.table.styles.height = players + 1
        self.hint, self._tables = HintPanel(self.area, self._hint), Thinker(self)
        self.area.side = self.table, self.note, self.hint, self.area.moves
        self.demonstration = Demonstration(self, self.area.board, self.session.seats)
        self._refuter = Thinker(self)

    def content(self) -> ComposeResult:
        yield self.area

    def on_mount(self) -> None:
        self._tables.start(lambda _: self.puzzle.goal, lambda _: self.area.draw())
        self.area.changed()

    def on_unmount(self) -> None:
        self._tables.cancel()
        self._refuter.cancel()

    def _hint(self, game: Game, tick: Tick) -> Hint:
        start, turn = self.puzzle.start, list(self.puzzle.solution)
        known = Hint([], turn, reason_for(start, turn)) if turn else None
        return known if known and known.rest(game) else hint(game, tick)

    @property
    def _verdict(self) -> bool | None:
        return None if self.session.unconfirmed else self.puzzle.verdict(self.session.game)

    def _changed(self) -> None:
        self.hint.follow()
        self._refuter.cancel()
        self.demonstration.stop()
        self._announce()

    def _drawn(self) -> None:
        game, mover = self.area.playback.game, self.puzzle.start.mover
        self.table.show(seat_table(game, self.session.seats, mover, self._tells))
        lines = [self.puzzle.theme]
        if _native.tables_ready(self.puzzle.start):
            lines.append(tr("Rated {rating}", rating=self._rating))
        if self._is_counted:
            lines.append(tr("Streak: {streak}", streak=self.app.profile.streak))
        if not self._tells:
            lines.append(tr("v shows what is to go"))
        self.note.show(Text("\n".join(f" {line}" for line in lines), "dim"))

    @cached_property
    def _rating(self) -> int:
        return self.puzzle.rating

    def _status(self) -> Text:
        start, used = self.puzzle.start, rotations(self.area.playback.game.actions)
        goal = self.puzzle.goal if _native.tables_ready(start) else tr("Get home")
        left = trn("{count} action left", "{count} actions left", max(start.actions_left - used, 0))
        progress = tr("{count} used", count=used) if self.puzzle.kind == SOLITAIRE else left
        seat = chip(self.session.seats, start.mover)
        return Text.assemble(" ", seat, (f" {goal}", "bold"), "  ", progress)

    def action_confirm(self) -> None:
        if self._verdict is None:
            self.area.confirm()
        else:
            self._announce()

    def action_tell(self) -> None:
        self._tells = not self._tells
        self.session.mark_helped()
        self._count_once(False)
        self.area.draw()

    def action_hint(self) -> None:
        if self._verdict is None:
            self.hint.ask()
        if self.session.notes.is_helped:
            self._count_once(False)
            self._drawn()

    def _count_once(self, is_solved: bool) -> None:
        count, self._count = self._count, None
        if count:
            count(self.puzzle, is_solved)

    def _announce(self) -> None:
        if (is_solved := self._verdict) is None or self.app.screen is not self:
            return
        self._count_once(is_solved)
        if is_solved:
            self._show_result(True, None)
        else:
            game = self.session.game.copy()
            self._refuter.start(partial(self.puzzle.refutation, game), self._refuted)

    def _refuted(self, refutation: Refutation | None) -> None:
        if refutation:
            self.demonstration.play(self.session.game, refutation.reply)
        self._show_result(False, refutation)

    def _show_result(self, is_solved: bool, refutation: Refutation | None) -> None:
        game, details = self.session.game, []
        if refutation and refutation.reply:
            details.append(tr("The reply: {actions}.", actions=wording.actions(refutation.reply)))
        if refutation:
            details.append(refutation.text)
        if self.puzzle.kind == SOLITAIRE:
            used, par = rotations(game.actions), _native.distance(game.start)
            how = (
                tr("That is par: it cannot be done in fewer!")
                if is_solved
                else tr("Par is {par}.", par=par)
            )
            details.append(
                trn("You used {count} action.", "You used {count} actions.", used) + " " + how
            )
        elif not (is_solved or refutation):
            details.append(tr("The goal: {goal}.", goal=self.puzzle.goal))
        if self._is_counted:
            if is_solved and self.session.notes.is_helped:
                details.append(tr("Help ends a streak."))
            details.append(
                tr(
                    "Streak: {streak} (best {best})",
                    streak=self.app.profile.streak,
                    best=self.app.profile.best_streak,
                )
            )
        if (winner := game.position.winner) is not None:
            self.area.board.spin(game.position.targets[winner])
        headline = tr("★ Solved! ★") if is_solved else tr("Not quite")
        self.app.ask(Result(headline, details, self._options()))

    def _options(self) -> Options:
        app, series = self.app, self._series
        return [
            (tr("Next puzzle"), partial(app.pose, series)),
            (tr("Try again"), lambda: app.go(PuzzleScreen(self.puzzle, series=series))),
            (tr("Look at the board"), lambda: None),
            (tr("Other puzzles…"), app.action_puzzles),
            (tr("Main menu"), app.action_home),
        ]

    def action_menu(self) -> None:
        app = self.app
        for_a_game: Options = [
            (tr("Review"), lambda: app.review(self.session.record())),
            (tr("Save as…"), app.action_save_as),
        ]
        options: Options = [
            (tr("Back to the puzzle"), lambda: None),
            *(option for option in self._options() if option[0] != tr("Look at the board")),
            *(for_a_game if self.session is app.session else ()),
            (
                tr("Copy the position text"),
                lambda: app.copy_position(self.area.playback.game.position),
            ),
        ]
        app.ask(Choice(tr("Menu"), options))

    def action_save(self) -> None:
        if self.session is self.app.session:
            self.app.action_save_as()
