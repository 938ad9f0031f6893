"""A real game: bots, offers of a draw, the evaluation bar and the menu."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from tactrics._util.language import tr
from tactrics.analysis import Analysis, analyse, as_judged
from tactrics.errors import BotError
from tactrics.play import endings, wording
from tactrics.play.messages import (
    AnswerDraw,
    AnswerStandIn,
    DrawDeclined,
    DrawOffered,
    Ended,
    EndStall,
    Event,
    Forfeit,
    OfferDraw,
)
from tactrics.play.pondering import ponderer
from tactrics.play.session import Session
from tactrics.play.thinking import Thought
from tactrics.tui.dialogs import Choice, Options
from tactrics.tui.ending import counted_result, result_of
from tactrics.tui.hinting import HintPanel
from tactrics.tui.panels import Caption, chance_bar
from tactrics.tui.play_area import SCREEN_KEYS, Hooks, PlayArea
from tactrics.tui.shell import Page
from tactrics.tui.surroundings import ResultAnnouncer, Scoreboard
from tactrics.tui.thinking import Thinker

_MOST_LAG = 24
"""Bots wait when they are so many actions ahead of the picture."""


class GameScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [*SCREEN_KEYS, ("v", "bar"), ("ctrl+s", "app.save_as")]

    def __init__(self, session: Session) -> None:
        super().__init__()
        hooks = Hooks(self._drop_thought, self._changed, self._drawn, self._report, is_contest=True)
        self.session, self.area = session, PlayArea(session, hooks)
        self.hint, self.bar = HintPanel(self.area), Caption(id="bar")
        self._scores = Scoreboard(self.area)
        self._announcer = ResultAnnouncer(
            self.area, lambda: result_of(self.app, session, self._progress)
        )
        self.area.side = self._scores, self.bar, self.hint, self.area.moves
        self._bot, self._evaluator, self._ponderer = Thinker(self), Thinker(self), Thinker(self)
        self._pondered: object = None
        self._shows_bar = self._is_thinking = self._has_told_of_stall = False
        self._progress: list[str] = []

    def content(self) -> ComposeResult:
        yield self.area

    def on_mount(self) -> None:
        self.area.changed()
        self._report(self.session.save())

    def on_unmount(self) -> None:
        for thinker in (self._bot, self._evaluator, self._ponderer):
            thinker.cancel()

    def on_screen_resume(self) -> None:
        self.call_later(self._announcer.announce)

    def _drop_thought(self) -> None:
        """A person's change cancels whatever was thought of before it."""
        self._bot.cancel()
        self._is_thinking = False

    def _changed(self) -> None:
        self.hint.follow()
        self._ask_about_offer()
        self._ask_about_stand_in()

    def _drawn(self) -> None:
        self._scores.show()
        self._evaluate()
        self._let_bot_ponder()
        self._let_bots_think()
        self._announcer.follow()
        self._tell_of_stall()

    def _let_bots_think(self) -> None:
        if (
            not self._is_thinking
            and self.area.playback.lag < _MOST_LAG
            and (think := self.session.thinking())
        ):
            self._is_thinking = True
            self._bot.start(think, self._carry_out, self._bot_failed)

    def _carry_out(self, thought: Thought) -> None:
        self._is_thinking, seat = False, thought.seat
        events = [e for command in thought.commands for e in self.session.apply(seat, command)]
        if self.area.playback.lag:
            self._let_bots_think()
            self.area.playback.follow()
        else:
            self.area.changed()
        self._report(events)

    def _bot_failed(self, error: Exception) -> None:
        """A bot in this process has failed, or its thinking has, as when memory runs out."""
        session = self.session
        cause = str(error) if isinstance(error, BotError) else f"{type(error).__name__}: {error}"
        if session.undecided:
            self._carry_out(Thought(session.undecided[0], [AnswerDraw(False)]))
        else:
            self._carry_out(Thought(session.seat_in_hand, [Forfeit(cause)]))

    def _report(self, events: list[Event]) -> None:
        self.app.complain_if_unsaved(events)
        for event in events:
            if isinstance(event, DrawOffered):
                self.area.message.show(tr("A draw is offered…"))
            elif isinstance(event, DrawDeclined):
                said = tr("{name} declines the draw.", name=self.session.called(event.seat))
                self.area.say(said)
            elif isinstance(event, Ended):
                self._progress = counted_result(self.app, self.session)
                self._announcer.stop_asking()

    def _stall_endings(self) -> Options:
        if not endings.can_end_stall(self.session):
            return []
        options = [(tr("End as a draw"), partial(self.area.attempt, EndStall()))]
        if label := wording.by_nearest(self.session):
            options.append((label, partial(self.area.attempt, EndStall(by_nearest=True))))
        return options

    def _tell_of_stall(self) -> None:
        """Once for each stall, when a person's turn has come."""
        session = self.session
        if not session.is_stalled:
            self._has_told_of_stall = False
        elif not self._has_told_of_stall and session.awaits_person and not self.area.playback.lag:
            self._has_told_of_stall = True
            if options := self._stall_endings():
                playing_on = tr("Play on"), lambda: None
                self._announcer.ask(wording.stall(session), [playing_on, *options])
            else:
                advice = tr("You can offer a draw in the menu (Esc).")
                self.notify(f"{wording.stall(session)} {advice}", timeout=15)

    def _ask_about_offer(self) -> None:
        session = self.session
        if not session.undecided or set(session.undecided) - set(session.people):
            return
        options: Options = [
            (label, partial(self.area.attempt, AnswerDraw(accept), session.undecided[0]))
            for label, accept in ((tr("Play on"), False), (tr("Accept the draw"), True))
        ]
        offerer, asked = map(session.called, (session.seat_in_hand, session.undecided[0]))
        question = tr("{name} offers a draw. Does {other} accept?", name=offerer, other=asked)
        self.app.push_screen(Choice(question, options, dismissed=options[0][1]))

    def _ask_about_stand_in(self) -> None:
        if leaving := self.session.leaving:
            asked, called = leaving.undecided[0], self.session.called
            options: Options = [
                (label, partial(self.area.attempt, AnswerStandIn(accept), asked))
                for label, accept in ((tr("Play on"), True), (tr("End the game"), False))
            ]
            question = tr(
                "{name} has left. Does {other} play on against the computer?",
                name=called(leaving.seat),
                other=called(asked),
            )
            self.app.push_screen(Choice(question, options, dismissed=options[0][1]))

    def _let_bot_ponder(self) -> None:
        session = self.session
        turn = ponderer(session) and session.game.actions[: session.turn_began]
        if turn != self._pondered:
            self._pondered = turn
            self._ponderer.cancel()
            if ponderer(session) and (ponder := session.pondering()):
                self._ponderer.start(ponder, lambda _: None)

    def _evaluate(self) -> None:
        def show(found: Analysis) -> None:
            self.bar.show(
                chance_bar(self.session.seats, found.position.mover, found.lines[0].chance)
            )

        self._evaluator.cancel()
        if self._shows_bar and not (game := self.area.playback.game.copy()).outcome:
            self._evaluator.start(
                lambda tick: analyse(
                    as_judged(game), "search:ms=150", lines=1, prove=False, tick=tick
                ),
                show,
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
        self._announcer.confirm()

    def _review(self) -> None:
        if not self.session.is_over:
            self.session.mark_helped()
        self.app.review(self.session.record())

    def action_menu(self) -> None:
        app, session = self.app, self.session
        may_end = bool(session.people) and not session.game.outcome
        offer = partial(self.area.attempt, OfferDraw())
        resign = partial(
            self._announcer.ask_to_resign, wording.resigning(session, self.area.hand.person)
        )
        ways_out = [
            *(self._stall_endings() or [(tr("Offer a draw"), offer)]),
            (tr("Resign"), resign),
        ]
        options: Options = [
            (tr("Back to the game"), lambda: None),
            (tr("Evaluation bar on or off (v)"), self.action_bar),
            (tr("Speed: {speed} (z)", speed=tr(app.profile.speed)), self.area.action_speed),
            (tr("Review the game so far"), self._review),
            (tr("Save as… (Ctrl-S)"), app.action_save_as),
            (
                tr("Copy the position text"),
                lambda: app.copy_position(self.area.playback.game.position),
            ),
            *(ways_out if may_end else ()),
            (tr("New game…"), app.action_new_game),
            app.warnings_option,
            (tr("Light or dark"), app.action_toggle_dark),
            (tr("Main menu"), app.action_home),
            (tr("Save and quit (Ctrl-Q)"), app.leave),
        ]
        self._announcer.ask(tr("Menu"), options)
