"""A seat at a served table: the usual game, with the other seats far away."""

import math
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType

from tactrics._util.language import marked, tr
from tactrics.client.mirror import Mirror
from tactrics.errors import TactricsError
from tactrics.game import SEATS
from tactrics.play import wording
from tactrics.play.messages import AnswerDraw, AnswerStandIn, EndStall, OfferDraw
from tactrics.play.protocol import (
    OfferView,
    Refused,
    Rematch,
    ServerMessage,
    State,
    TableCommand,
    shared_length,
)
from tactrics.play.refereed import DRAW, STAND_IN, TAKE_BACK, AnswerTakeBack, OfferTakeBack
from tactrics.tui import phrases
from tactrics.tui.dialogs import Choice, Options, Result
from tactrics.tui.looks import chip, harmless
from tactrics.tui.panels import Caption
from tactrics.tui.play_area import SCREEN_KEYS, Hooks, PlayArea
from tactrics.tui.shell import Page
from tactrics.tui.surroundings import ResultAnnouncer, Scoreboard

_CLOCKS_A_ROW = 2
_LONG_SECONDS = 4 * 3600
_OFFERS: dict[str, tuple[Callable[[bool], TableCommand], str]] = {
    DRAW: (AnswerDraw, marked("{name} offers a draw.")),
    TAKE_BACK: (AnswerTakeBack, marked("{name} asks to take a turn back.")),
    STAND_IN: (AnswerStandIn, marked("{name} has left. Play on, with the computer in that seat?")),
}


def _shown_time(seconds: float) -> str:
    if seconds > _LONG_SECONDS:
        return wording.duration(seconds)
    return "{}:{:02}".format(*divmod(math.ceil(seconds), 60))


class JoinedScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [*SCREEN_KEYS, ("v", "hint"), ("ctrl+s", "app.save_as")]

    def __init__(self, session: Mirror) -> None:
        super().__init__()
        hooks = Hooks(
            self._note,
            drawn=self._drawn,
            advice=self._advice,
            refusal=self._refused,
            is_contest=True,
        )
        self.session, self.area = session, PlayArea(session, hooks)
        self._scores, self._announcer = (
            Scoreboard(self.area),
            ResultAnnouncer(self.area, self._result),
        )
        self.times = Caption()
        rows = math.ceil(len(session.seats) / _CLOCKS_A_ROW)
        self.times.styles.height = rows if session.clocks else 0
        self.area.side = self._scores, self.times, self.area.moves
        self._seen, self._next = session.game.actions, session.state.next
        self._offer: OfferView | None = None
        self._question: Choice | None = None
        self._refusal = ""
        """Why the server has closed the table to us for good."""

    def content(self) -> ComposeResult:
        yield self.area

    def on_screen_resume(self) -> None:
        self.call_later(self._announcer.announce)

    def on_mount(self) -> None:
        self.app.session, self.session.listen = self.session, self._heard
        self.area.changed()
        self.run_worker(self._keep_up())
        if self.session.clocks:
            self.set_interval(0.2, self._show_times)

    # The server

    async def _keep_up(self) -> None:
        try:
            await self.session.connection.keep_up()
        except TactricsError as error:
            self._refusal = str(error)
            self.area.draw()

    def _heard(self, message: ServerMessage | None) -> None:
        session, area, playback = self.session, self.area, self.area.playback
        seen, self._seen = self._seen, session.game.actions
        # The picture follows what others add, but not what they take back.
        if (common := shared_length(seen, self._seen)) < playback.shown:
            playback.shown = common
            playback.show(common)
        elif playback.lag:
            playback.follow()
        else:
            picked = area.hand.picked if session.awaits_person else ()
            area.draw()
            area.pick(picked)
        if session.is_over:
            self._announcer.stop_asking()
        self._ask_about_offer()
        if isinstance(message, Refused):
            area.say(message.why)
        elif isinstance(message, State) and message.notice:
            self.notify(harmless(message.notice), markup=False)
        if session.state.next != self._next:
            self._next = session.state.next
            self._go_to_rematch()

    def _go_to_rematch(self) -> None:
        async def go() -> None:
            try:
                following = await Mirror.of(
                    self.session.connection.link._replace(table=self._next or "")
                )
            except TactricsError as error:
                self.app.complain(str(error))
            else:
                self.app.call_later(self.app.go, JoinedScreen(following))

        self.run_worker(go())

    def _send(self, command: TableCommand) -> None:
        self.session.apply(self.area.hand.person, command)

    def _note(self) -> None:
        self._seen = self.session.game.actions

    def _refused(self, _: object) -> str | None:
        return self._refusal or (None if self.session.people else tr("You are watching this game."))

    # What is shown

    def _drawn(self) -> None:
        self._scores.show()
        self._announcer.follow()

    def _show_times(self) -> None:
        session = self.session
        if clocks := session.clocks:
            shown = Text(no_wrap=True)
            for seat, seconds in enumerate(clocks.read().seconds):
                shown.append("\n " if seat and not seat % _CLOCKS_A_ROW else " ")
                look = "bold reverse" if seat == clocks.ticking else ""
                shown.append(chip(session.seats, seat)).append(f"{_shown_time(seconds):>7} ", look)
            self.times.show(shown)

    def _advice(self) -> str | None:
        session, state = self.session, self.session.state
        if self._refusal:
            return tr(
                "The server has closed this table: {cause}. Ctrl-Q quits.", cause=self._refusal
            )
        if not session.is_connected:
            return tr("The connection is lost. Trying again…")
        if self.area.playback.lag or self.area.hand.picked:
            return None
        if session.is_over:
            advice = tr("Enter shows the choices.")
            if wishes := ", ".join(SEATS[seat] for seat in state.rematch):
                return f"{tr('{seats} would like a rematch.', seats=wishes)} {advice}"
            return advice
        if state.offer and state.offer.seat in session.people:
            return tr("The others have yet to answer.")
        if state.stall and not session.drafted:
            return f"{state.stall.text} {tr('The menu (Esc) can end the game.')}"
        if session.awaits_person:
            return None
        name = session.called(session.seat_in_hand)
        if state.seats[session.seat_in_hand].present:
            return tr("Waiting for {name}.", name=name)
        return tr("Waiting for {name}, who is not connected.", name=name)

    def _ask_about_offer(self) -> None:
        session = self.session
        offer = session.state.offer
        if offer and not set(session.people) & set(offer.undecided):
            offer = None
        if offer == self._offer:
            return
        self._offer = offer
        if self._question:
            self._question.close()
        if offer:
            answer, asks = _OFFERS[offer.kind]
            decline, accept = (partial(self._send, answer(yes)) for yes in (False, True))
            options: Options = [(tr("Decline"), decline), (tr("Accept"), accept)]
            self._question = Result(tr(asks, name=session.called(offer.seat)), [], options)
            self._question.dismissed = accept if offer.kind == STAND_IN else decline
            self.app.push_screen(self._question)

    def _afterwards(self) -> Options:
        rematch: Options = [(tr("Rematch"), partial(self._send, Rematch()))]
        own_seat = next(iter(self.session.people), None)
        if own_seat is None:
            rematch = []
        return [
            *([(tr("Go to the rematch"), self._go_to_rematch)] if self._next else rematch),
            (tr("Review the game"), lambda: self.app.review(self.session.record(), own_seat)),
        ]

    def _result(self) -> Result:
        options: Options = [
            *self._afterwards(),
            (tr("Save as…"), self.app.action_save_as),
            (tr("Look at the board"), lambda: None),
            (tr("Quit"), self.app.leave),
        ]
        return Result(phrases.headline(self.session), [wording.ending(self.session)], options)

    def action_hint(self) -> None:
        self.area.say(tr("At a served table the engine gives no advice."))

    def action_confirm(self) -> None:
        self._announcer.confirm()

    def action_menu(self) -> None:
        app, session = self.app, self.session
        offers: Options = [
            (tr("Offer a draw"), partial(self._send, OfferDraw())),
            (tr("Ask to take back"), partial(self._send, OfferTakeBack())),
            (tr("Resign"), partial(self._announcer.ask_to_resign, session.state.resigning)),
        ]
        if stall := session.state.stall:
            offers = [(tr("End as a draw"), partial(self._send, EndStall())), *offers[1:]]
            if stall.by_nearest:
                offers = [(stall.by_nearest, partial(self._send, EndStall(True))), *offers]
        is_past = session.is_over or session.is_record
        options: Options = [
            (tr("Back to the game"), lambda: None),
            *(self._afterwards() if is_past else offers if session.people else ()),
            (tr("Speed: {speed} (z)", speed=tr(app.profile.speed)), self.area.action_speed),
            (tr("Save as… (Ctrl-S)"), app.action_save_as),
            app.warnings_option,
            (tr("Light or dark"), app.action_toggle_dark),
            (tr("Quit (Ctrl-Q)"), app.leave),
        ]
        self._announcer.ask(tr("Menu"), options)
