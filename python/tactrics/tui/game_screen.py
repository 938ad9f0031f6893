"""A real game: bots, offers of a draw, the evaluation bar and the menu."""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from tactrics import _native
from tactrics._native import Action
from tactrics._text import counted
from tactrics.analysis import Analysis, analyse, as_judged
from tactrics.errors import BotError
from tactrics.session import (
    AnswerDraw,
    DrawDeclined,
    DrawOffered,
    Ended,
    Event,
    Forfeit,
    OfferDraw,
    Resign,
    Session,
    Stalled,
    Thought,
    _wording,
)
from tactrics.tui.dialogs import Choice, Options, Result
from tactrics.tui.ending import counted_result, result_of
from tactrics.tui.following import Following
from tactrics.tui.hinting import HintPanel
from tactrics.tui.panels import Caption, chance_bar, seat_table
from tactrics.tui.thinking import Thinker

_MOST_LAG = 24
"""Bots wait when they are so many actions ahead of the picture."""


class GameScreen(Following):
    BINDINGS: ClassVar[list[BindingType]] = [("v", "bar"), ("ctrl+s", "app.save_as")]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.clock, self.bar = (Caption(id=id) for id in ("seats", "clock", "bar"))
        self.hint = HintPanel(self)
        self._bot, self._evaluator, self._tables = (Thinker(self) for _ in range(3))
        self._announced = self._shows_bar = self._is_thinking = False
        self._progress: list[str] = []
        self._asking: Choice | None = None
        """A menu or a question that the end of the game makes void."""

    def side(self) -> ComposeResult:
        self.table.styles.height = len(self.session.seats) + 1
        yield from (self.table, self.clock, self.bar, self.hint, self.moves)

    def on_mount(self) -> None:
        start = self.session.game.start
        self._tables.start(lambda _: _native.distance(start), lambda _: self._show_side())
        self.changed()
        self.report(self.session.save())
        if self.session.is_stalled:
            self.report([Stalled(self.session.game.stalled // len(self.session.seats))])

    def on_unmount(self) -> None:
        for thinker in (self._bot, self._evaluator, self._tables):
            thinker.cancel()

    def on_screen_resume(self) -> None:
        self.call_later(self._announce)

    def changed(self, arriving: Action | None = None) -> None:
        """A person's change cancels whatever was thought of before it."""
        self._bot.cancel()
        self._is_thinking = False
        self._announced &= self.session.is_over
        super().changed(arriving)
        self.hint.follow()
        self._ask_about_offer()

    def draw(self, arriving: Action | None = None) -> None:
        super().draw(arriving)
        self._show_side()
        self._evaluate()
        self._let_bots_think()
        if self.session.is_over and not self.lag and not self._announced:
            self.set_timer(0.01 + self.app.pace, self._announce)

    def _let_bots_think(self) -> None:
        if not self._is_thinking and self.lag < _MOST_LAG and (think := self.session.thinking()):
            self._is_thinking = True
            self._bot.start(think, self._carry_out, self._bot_failed)

    def _carry_out(self, thought: Thought) -> None:
        self._is_thinking, seat = False, thought.seat
        events = [e for command in thought.commands for e in self.session.apply(seat, command)]
        if self.lag:
            self._let_bots_think()
            self.follow()
        else:
            self.changed()
        self.report(events)

    def _bot_failed(self, error: Exception) -> None:
        """A bot in this process has failed, or its thinking has, as when memory runs out."""
        session, cause = (
            self.session,
            str(error) if isinstance(error, BotError) else f"{type(error).__name__}: {error}",
        )
        if session.undecided:
            self._carry_out(Thought(session.undecided[0], [AnswerDraw(False)]))
        else:
            self._carry_out(Thought(session.seat_in_hand, [Forfeit(cause)]))

    def report(self, events: list[Event]) -> None:
        self.app.complain_if_unsaved(events)
        for event in events:
            if isinstance(event, DrawOffered):
                self.message.show("A draw is offered…")
            elif isinstance(event, DrawDeclined):
                said = f"{self.session.called(event.seat)} declines the draw."
                self.message.show(Text(said, "bold"))
            elif isinstance(event, Ended):
                self._progress = counted_result(self.app, self.session)
                if self._asking:
                    self._asking.close()
            elif isinstance(event, Stalled):
                self.notify(
                    f"Nobody has come nearer to home for {counted(event.rounds, 'round')}, and the "
                    "rulebook does not end such a game. You can offer a draw in the menu (Esc).",
                    title="The game has stalled",
                    timeout=15,
                )

    def _ask_about_offer(self) -> None:
        session = self.session
        if not session.undecided or set(session.undecided) - set(session.people):
            return
        options: Options = [
            (label, partial(self.attempt, AnswerDraw(accept), session.undecided[0]))
            for label, accept in (("Play on", False), ("Accept the draw", True))
        ]
        offerer, asked = map(session.called, (session.seat_in_hand, session.undecided[0]))
        question = f"{offerer} offers a draw. Does {asked} accept?"
        self.app.push_screen(Choice(question, options, dismissed=options[0][1]))

    def _show_side(self) -> None:
        session, game = self.session, self.shown_game
        in_hand = None if session.is_over else session.seat_in_hand
        self.table.show(
            seat_table(game, session.seats, game.position.mover if self.lag else in_hand)
        )
        self.clock.show(Text(_wording.clock(game), "bold" if session.is_stalled else ""))

    def _evaluate(self) -> None:
        def show(found: Analysis) -> None:
            self.bar.show(
                chance_bar(self.session.seats, found.position.mover, found.lines[0].chance)
            )

        self._evaluator.cancel()
        if self._shows_bar and not (game := self.shown_game.copy()).outcome:
            self._evaluator.start(
                lambda tick: analyse(as_judged(game), "search:ms=150", lines=1, tick=tick), show
            )
        else:
            self.bar.show("")

    def action_bar(self) -> None:
        self._shows_bar = not self._shows_bar
        if not self.session.is_over:
            self.session.mark_helped()
        self._evaluate()

    def action_hint(self) -> None:
        self.hint.ask()

    def action_confirm(self) -> None:
        if self.session.is_over and not self.lag:
            self._announced = False
            self._announce()
        else:
            super().action_confirm()

    def _announce(self) -> None:
        session = self.session
        if session.is_over and not self.lag and not self._announced and self.app.screen is self:
            self._announced = True
            if (winner := session.position.winner) is not None:
                self.board.spin(session.position.targets[winner])
            self.app.push_screen(self._result())

    def _result(self) -> Result:
        return result_of(self.app, self.session, self._progress)

    def _review(self) -> None:
        if not self.session.is_over:
            self.session.mark_helped()
        self.app.review(self.session.game.copy())

    def _resign(self) -> None:
        resign = partial(self.attempt, Resign())
        self._asking = Choice("Resign this game?", [("Play on", lambda: None), ("Resign", resign)])
        self.app.push_screen(self._asking)

    def action_menu(self) -> None:
        app, session = self.app, self.session
        may_end = bool(session.people) and not session.game.outcome
        offer = partial(self.attempt, OfferDraw())
        endings: Options = [("Offer a draw", offer), ("Resign", self._resign)]
        options: Options = [
            ("Back to the game", lambda: None),
            ("Evaluation bar on or off (v)", self.action_bar),
            (f"Speed: {app.profile.speed} (z)", self.action_speed),
            ("Review the game so far", self._review),
            ("Save as… (Ctrl-S)", app.action_save_as),
            ("Copy the position text", lambda: app.copy_position(self.shown_game.position)),
            *(endings if may_end else ()),
            ("New game…", app.action_new_game),
            ("Light or dark", app.action_toggle_dark),
            ("Main menu", app.action_home),
            ("Save and quit (Ctrl-Q)", app.leave),
        ]
        self._open_menu(options)

    def _open_menu(self, options: Options) -> None:
        if self.app.screen is self:
            self._asking = Choice("Menu", options)
            self.app.push_screen(self._asking)
