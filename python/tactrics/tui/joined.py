"""A seat at a served table: the usual game, with the other seats far away."""

import math
from functools import partial

from rich.text import Text
from textual.app import ComposeResult

from tactrics._checks import SEATS
from tactrics._native import Action
from tactrics._remote.mirror import Mirror
from tactrics._remote.protocol import Message, Rematch, TableCommand, shared_length
from tactrics.errors import IllegalActionError, TactricsError
from tactrics.session import AnswerDraw, Event, OfferDraw, _wording
from tactrics.session._refereed import DRAW, AnswerTakeBack, Offer, OfferTakeBack
from tactrics.tui import wording
from tactrics.tui.dialogs import Choice, Options, Result
from tactrics.tui.game_screen import GameScreen
from tactrics.tui.looks import chip, harmless
from tactrics.tui.panels import Caption

_CLOCKS_A_ROW = 2


def _shown_time(seconds: float) -> str:
    return "{}:{:02}".format(*divmod(math.ceil(seconds), 60))


class JoinedScreen(GameScreen):
    session: Mirror

    def __init__(self, session: Mirror) -> None:
        super().__init__(session)
        self.times = Caption()
        self._seen, self._next = session.game.actions, session.state["next"]
        self._offer: Offer | None = None
        self._question: Choice | None = None
        self._refusal = ""
        """Why the server has closed the table to us for good."""

    def side(self) -> ComposeResult:
        table, *rest = super().side()
        rows = math.ceil(len(self.session.seats) / _CLOCKS_A_ROW)
        self.times.styles.height = rows if self.session.clocks else 0
        yield from (table, self.times, *rest)

    def on_mount(self) -> None:
        self.app.session, self.session.listen = self.session, self._heard
        self.run_worker(self._keep_up())
        if self.session.clocks:
            self.set_interval(0.2, self._show_times)

    # The server

    async def _keep_up(self) -> None:
        try:
            await self.session.connection.keep_up()
        except TactricsError as error:
            self._refusal = str(error)
            self.draw()

    def _heard(self, message: Message) -> None:
        session = self.session
        seen, self._seen = self._seen, session.game.actions
        # The picture follows what others add, but not what they take back.
        common = shared_length(seen, self._seen)
        if common < self.shown:
            self.shown = common
            self._show(common)
        elif self.lag:
            self.follow()
        else:
            self._redraw()
        if session.is_over and self._asking:
            self._asking.close()
        self._ask_about_offer()
        if message["type"] == "refused":
            self.message.show(Text(harmless(message["why"]), "bold"))
        elif notice := message.get("notice"):
            self.notify(harmless(notice), markup=False)
        if session.state["next"] != self._next:
            self._next = session.state["next"]
            self._go_to_rematch()

    def _redraw(self) -> None:
        """Keeps the rider in hand, which `draw` would put down."""
        picked = self._picked if self.session.awaits_person else ()
        self.draw()
        self._pick(picked)

    def _go_to_rematch(self) -> None:
        async def go() -> None:
            try:
                following = await Mirror.of(self.session.connection.link._replace(table=self._next))
            except TactricsError as error:
                self.app.complain(str(error))
            else:
                self.app.call_later(self.app.go, JoinedScreen(following))

        self.run_worker(go())

    def _send(self, command: TableCommand) -> None:
        self.session.apply(self.person, command)

    def changed(self, arriving: Action | None = None) -> None:
        self._seen = self.session.game.actions
        super().changed(arriving)

    def report(self, events: list[Event]) -> None:
        """The server keeps this game, and it does not count towards the rating."""

    def _check_somebody_plays(self) -> None:
        if self._refusal or not self.session.people:
            raise IllegalActionError(self._refusal or "You are watching this game.")

    # What is shown

    def _show_times(self) -> None:
        session = self.session
        if clocks := session.clocks:
            shown = Text(no_wrap=True)
            for seat, seconds in enumerate(clocks.read().seconds):
                shown.append("\n " if seat and not seat % _CLOCKS_A_ROW else " ")
                look = "bold reverse" if seat == clocks.ticking else ""
                shown.append(chip(session.seats, seat)).append(f"{_shown_time(seconds):>7} ", look)
            self.times.show(shown)

    def _advice(self) -> str:
        session, state = self.session, self.session.state
        if self._refusal:
            return f"The server has closed this table: {self._refusal}. Ctrl-Q quits."
        if not session.is_connected:
            return "The connection is lost. Trying again…"
        if self.lag or self._picked:
            return super()._advice()
        if session.is_over:
            wishes = " and ".join(SEATS[seat] for seat in state["rematch"])
            return f"{wishes} would like a rematch. " * bool(wishes) + "Enter shows the choices."
        if session.offer and session.offer.seat in session.people:
            return f"You have offered a {session.offer.kind}."
        if session.awaits_person:
            return super()._advice()
        away = "" if state["seats"][session.seat_in_hand]["present"] else ", who is not connected"
        return f"Waiting for {session.called(session.seat_in_hand)}{away}."

    def _ask_about_offer(self) -> None:
        session = self.session
        offer = session.offer if set(session.people) & set(session.undecided) else None
        if offer == self._offer:
            return
        self._offer = offer
        if self._question:
            self._question.close()
        if offer:
            answer = AnswerDraw if offer.kind == DRAW else AnswerTakeBack
            decline, accept = (partial(self._send, answer(yes)) for yes in (False, True))
            asks = "offers a draw" if offer.kind == DRAW else "asks to take a turn back"
            options: Options = [("Decline", decline), ("Accept", accept)]
            self._question = Result(f"{session.called(offer.seat)} {asks}", [], options)
            self._question.dismissed = decline
            self.app.push_screen(self._question)

    def _afterwards(self) -> Options:
        rematch: Options = [("Rematch", partial(self._send, Rematch()))] * len(self.session.people)
        return [
            *([("Go to the rematch", self._go_to_rematch)] if self._next else rematch),
            ("Review the game", self._review),
        ]

    def _result(self) -> Result:
        options: Options = [
            *self._afterwards(),
            ("Save as…", self.app.action_save_as),
            ("Look at the board", lambda: None),
            ("Quit", self.app.leave),
        ]
        return Result(wording.headline(self.session), [_wording.ending(self.session)], options)

    def action_hint(self) -> None:
        self.message.show(Text("At a served table the engine gives no advice.", "bold"))

    def action_bar(self) -> None:
        self.action_hint()

    def action_menu(self) -> None:
        app, session = self.app, self.session
        offers: Options = [
            ("Offer a draw", partial(self._send, OfferDraw())),
            ("Ask to take back", partial(self._send, OfferTakeBack())),
            ("Resign", self._resign),
        ]
        is_past = session.is_over or session.is_record
        options: Options = [
            ("Back to the game", lambda: None),
            *(self._afterwards() if is_past else offers if session.people else ()),
            (f"Speed: {app.profile.speed} (z)", self.action_speed),
            ("Save as… (Ctrl-S)", app.action_save_as),
            ("Light or dark", app.action_toggle_dark),
            ("Quit (Ctrl-Q)", app.leave),
        ]
        self._open_menu(options)
