"""A real game: bots, hints, the evaluation bar, autosave and the result."""

from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.timer import Timer

from tactrics import _native
from tactrics._native import Action
from tactrics._text import counted
from tactrics.analysis import Analysis, analyse
from tactrics.session import (
    AnswerDraw,
    DrawDeclined,
    DrawOffered,
    Event,
    Forfeit,
    OfferDraw,
    Play,
    Resign,
    Session,
    Stalled,
    Thought,
)
from tactrics.tui import wording
from tactrics.tui.dialogs import Choice, Options
from tactrics.tui.panels import Caption, Moves, chance_bar, seat_table
from tactrics.tui.playing import Playing
from tactrics.tui.thinking import Thinker


class GameScreen(Playing):
    BINDINGS: ClassVar[list[BindingType]] = [("v", "bar"), ("ctrl+s", "app.save_as")]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table, self.bar, self.moves = Caption(id="seats"), Caption(id="bar"), Moves()
        self.clock = Caption(id="clock")
        self._bot, self._adviser, self._evaluator, self._tables = (Thinker(self) for _ in range(4))
        self._next_action: Timer | None = None
        self._plan: Thought | None = None
        self._announced = self._shows_bar = False

    def side(self) -> ComposeResult:
        self.table.styles.height = len(self.session.seats) + 1
        yield from (self.table, self.clock, self.bar, self.moves)

    def on_mount(self) -> None:
        start = self.session.game.start
        self._tables.start(lambda _: _native.distance(start), lambda _: self._show_side())
        self.changed()
        self.report(self.session.save())
        if self.session.is_stalled:
            self.report([Stalled(self.session.game.stalled // len(self.session.seats))])

    def on_unmount(self) -> None:
        for thinker in (self._bot, self._adviser, self._evaluator, self._tables):
            thinker.cancel()

    def on_screen_resume(self) -> None:
        self.call_later(self._announce)

    def changed(self, arriving: Action | None = None, plan: Thought | None = None) -> None:
        """Every change comes through here, and cancels whatever was thought of before it."""
        self._bot.cancel()
        self._adviser.cancel()
        if self._next_action:
            self._next_action.stop()
        self._plan, session = None, self.session
        super().changed(arriving)
        self._show_side()
        if plan and plan.commands:
            self._play_out(plan)
        elif think := session.thinking():
            self._bot.start(think, self._play_out, self._bot_failed)
        elif session.undecided:
            self._ask_about_draw(session.undecided[0])
        self._announced &= session.is_over
        if session.is_over:
            self.set_timer(2 * self.app.pace, self._announce)
        self._evaluate()

    def _play_out(self, plan: Thought) -> None:
        """Applies a bot's commands one at a time, slowly enough to follow."""

        def step() -> None:
            if self._plan is plan:
                command, *rest = plan.commands
                events = self.session.apply(plan.seat, command)
                arriving = Action(command.action) if isinstance(command, Play) else None
                self.changed(arriving, Thought(plan.seat, rest))
                self.report(events)

        self._plan = plan
        self._next_action = self.set_timer(self.app.pace, step)

    def _bot_failed(self, error: Exception) -> None:
        """The thinking itself failed, as when memory runs out."""
        session, cause = self.session, f"{type(error).__name__}: {error}"
        if session.undecided:
            self._play_out(Thought(session.undecided[0], [AnswerDraw(False)]))
        else:
            self._play_out(Thought(session.seat_in_hand, [Forfeit(cause)]))

    def report(self, events: list[Event]) -> None:
        self.app.complain_if_unsaved(events)
        for event in events:
            if isinstance(event, DrawOffered):
                self.message.show("A draw is offered…")
            elif isinstance(event, DrawDeclined):
                label = self.session.seats[event.seat].label
                self.message.show(Text(f"{label} declines the draw.", "bold"))
            elif isinstance(event, Stalled):
                self.notify(
                    f"Nobody has come nearer to home for {counted(event.rounds, 'round')}, and the "
                    "rulebook does not end such a game. You can offer a draw in the menu (Esc).",
                    title="The game has stalled",
                    timeout=15,
                )

    def _ask_about_draw(self, seat: int) -> None:
        offerer, asked = (self.session.seats[i].label for i in (self.session.seat_in_hand, seat))
        options: Options = [
            (label, partial(self.attempt, AnswerDraw(accept), seat))
            for label, accept in (("Play on", False), ("Accept the draw", True))
        ]
        question = f"{offerer} offers a draw. Does {asked} accept?"
        self.app.push_screen(Choice(question, options, dismissed=options[0][1]))

    def _show_side(self) -> None:
        session, game = self.session, self.session.game
        self.table.show(
            seat_table(game, session.seats, None if session.is_over else session.seat_in_hand)
        )
        self.clock.show(Text(wording.clock(game), "bold" if session.is_stalled else ""))
        self.moves.show(game.turns(), session.seats, len(game.actions), {})
        if len(session.seats) == 1 and _native.tables_ready(game.start):
            self.bar.show(f" Par {_native.distance(game.start)}, used {wording.rotations(game)}")

    def _evaluate(self) -> None:
        def show(found: Analysis) -> None:
            self.bar.show(
                chance_bar(self.session.seats, found.position.mover, found.lines[0].chance)
            )

        self._evaluator.cancel()
        game = self.session.game.copy()
        if self._shows_bar and not game.outcome:
            self._evaluator.start(
                lambda tick: analyse(game, "search:ms=150", lines=1, tick=tick), show
            )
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
        self._announced, outcome = True, wording.ending(session)
        options: Options = [
            ("Rematch", lambda: app.play(session.rematch())),
            ("Review the game", self._review),
        ]
        if len(session.seats) == 1 and _native.tables_ready(session.position):
            par = _native.distance(session.game.start)
            perfect = session.position.winner is not None and wording.rotations(session.game) == par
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
        resign = partial(self.attempt, Resign())
        self.app.push_screen(
            Choice("Resign this game?", [("Play on", lambda: None), ("Resign", resign)])
        )

    def action_menu(self) -> None:
        app, session = self.app, self.session
        may_end, has_rivals = bool(session.people) and not session.is_over, len(session.seats) > 1
        options: Options = [
            ("Back to the game", lambda: None),
            ("Evaluation bar on or off (v)", self.action_bar),
            ("Step through the game", self._review),
            ("Save as… (Ctrl-S)", app.action_save_as),
            ("Copy the position text", lambda: app.copy_position(self.session.position)),
            *[("Offer a draw", partial(self.attempt, OfferDraw()))] * (may_end and has_rivals),
            *[("Resign", self._resign)] * may_end,
            ("New game…", app.action_new_game),
            ("Light or dark", app.action_toggle_dark),
            ("Main menu", app.action_home),
            ("Save and quit (Ctrl-Q)", app.leave),
        ]
        app.ask(Choice("Menu", options))
