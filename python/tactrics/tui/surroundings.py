"""What a whole game has around its board, here or at a served table: the scores and the ending."""

from collections.abc import Callable
from functools import partial

from rich.text import Text
from textual.containers import Vertical

from tactrics import _native
from tactrics._util.language import tr
from tactrics.coach.advice import danger, may_be_near
from tactrics.play import wording
from tactrics.play.messages import Resign
from tactrics.tui.dialogs import Choice, Options, Result
from tactrics.tui.panels import Caption, house_lines, seat_table
from tactrics.tui.play_area import PlayArea
from tactrics.tui.thinking import Thinker
from tactrics.tui.timing import later


class Scoreboard(Vertical):
    """The seats' distances, and the standoff clock."""

    def __init__(self, area: PlayArea) -> None:
        self._area, self._tables = area, Thinker(area)
        self._seats, self._clock = Caption(id="seats"), Caption(id="clock")
        super().__init__(self._seats, self._clock)
        self._house = [Text(f" {line}", "dim") for line in house_lines(area.session.game)]
        self._seats.styles.height = (rows := len(area.session.seats) + 1 + len(self._house))
        self.styles.height = rows + 1

    def on_mount(self) -> None:
        start = self._area.session.game.start
        self._tables.start(lambda _: _native.distance(start), lambda _: self.show())

    def on_unmount(self) -> None:
        self._tables.cancel()

    def show(self) -> None:
        session, playback = self._area.session, self._area.playback
        game, in_hand = playback.game, None if session.is_over else session.seat_in_hand
        marked = game.position.mover if playback.lag else in_hand
        rows = [seat_table(game, session.seats, marked), *self._house]
        self._seats.show(Text("\n", no_wrap=True).join(rows))
        self._clock.show(Text(wording.clock(game), "bold" if session.is_stalled else ""))


class ResultAnnouncer:
    """It announces the `result` once the board has shown the game's end, and holds the menu."""

    def __init__(self, area: PlayArea, result: Callable[[], Result]) -> None:
        self._area, self._result, self._is_announced = area, result, False
        self._asking: Choice | None = None
        """A menu or a question that the end of the game makes void."""

    @property
    def _is_due(self) -> bool:
        return self._area.session.is_over and not self._area.playback.lag

    def follow(self) -> None:
        """Call it whenever the board has been drawn."""
        self._is_announced &= self._area.session.is_over
        if self._is_due and not self._is_announced:
            later(self._area, 0.01 + self._area.app.pace, self.announce)

    def announce(self) -> None:
        area, position = self._area, self._area.session.position
        if self._is_due and not self._is_announced and area.app.screen is area.screen:
            self._is_announced = True
            if position.winner is not None:
                area.board.spin(position.targets[position.winner])
            area.app.push_screen(self._result())

    def confirm(self) -> None:
        """Enter ends a turn, and after the game shows the result again."""
        if self._is_due:
            self._is_announced = False
            self.announce()
        elif warning := self._warning():
            self.ask(
                warning,
                [(tr("Think again"), lambda: None), (tr("End the turn"), self._area.confirm)],
            )
        else:
            self._area.confirm()

    def _warning(self) -> str | None:
        area, session = self._area, self._area.session
        if (
            not area.app.profile.is_careful
            or area.playback.lag
            or not session.awaits_person
            or session.game.outcome
        ):
            return None
        if not (session.unconfirmed or session.position.is_legal("end")):
            return None
        end = session.position if session.unconfirmed else session.position.play("end")
        return danger(end, session.seat_in_hand) if may_be_near(end) else None

    def ask(self, question: str, options: Options) -> None:
        if self._area.app.screen is self._area.screen:
            self._asking = Choice(question, options)
            self._area.app.push_screen(self._asking)

    def ask_to_resign(self, follows: str) -> None:
        """`follows` says what becomes of the game for the others."""
        resign = partial(self._area.attempt, Resign())
        question = f"{tr('Resign this game?')} {follows}"
        self.ask(question.strip(), [(tr("Play on"), lambda: None), (tr("Resign"), resign)])

    def stop_asking(self) -> None:
        if self._asking:
            self._asking.close()
