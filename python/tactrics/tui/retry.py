"""Trying a turn of a reviewed game again."""

from rich.text import Text
from textual.app import ComposeResult

from tactrics._util.language import tr
from tactrics._util.threads import Tick
from tactrics.analysis import TurnReview
from tactrics.coach.advice import Hint, hint
from tactrics.coach.reviewing import GameReview, verdict_on_a_try
from tactrics.game import Action, Game
from tactrics.play.messages import Command, Undo
from tactrics.play.seats import HUMAN, Seat
from tactrics.play.session import Session
from tactrics.tui import phrases
from tactrics.tui.hinting import HintPanel
from tactrics.tui.panels import Caption
from tactrics.tui.play_area import SCREEN_KEYS, Hooks, PlayArea
from tactrics.tui.shell import Page
from tactrics.tui.thinking import Thinker


class Retry(Page):
    BINDINGS = SCREEN_KEYS

    def __init__(self, review: GameReview, place: int, seats: list[Seat]) -> None:
        super().__init__()
        self._review, self._place, self._played = review, place, review.game.turns()[place]
        people = [Seat(HUMAN, seat.name, seat.colour) for seat in seats]
        self.session = Session(review.game.until(self._played.first), people)
        self.area = PlayArea(self.session, Hooks(changed=self._changed, refusal=self._refused))
        self.text, self.hint = Caption(id="lesson"), HintPanel(self.area, self._hint)
        self.area.side, self._judge = (self.text, self.hint), Thinker(self)

    def content(self) -> ComposeResult:
        yield self.area

    def on_mount(self) -> None:
        self.area.changed()

    def on_unmount(self) -> None:
        self._judge.cancel()

    def _hint(self, game: Game, tick: Tick) -> Hint:
        better = self._review.turns[self._place].best.turns[0]
        known = Hint(game.actions[: self._played.first], better, self._review.reason(self._place))
        return known if known.rest(game) else hint(game, tick)

    @property
    def _tried(self) -> list[Action]:
        return self.session.game.actions[self._played.first :]

    @property
    def _is_done(self) -> bool:
        position = self.session.position
        has_ended = position.turn > self._played.position.turn or position.winner is not None
        return has_ended and not self.session.unconfirmed

    def _refused(self, command: Command | None) -> str | None:
        """Only this one turn can be played, or taken back."""
        is_allowed = bool(self._tried) if isinstance(command, Undo) else not self._is_done
        return None if is_allowed else ""

    def _say(self, verdict: str) -> None:
        played = tr("In the game: {actions}", actions=phrases.actions(self._played.actions))
        self.text.show(Text.assemble((tr("Try again"), "bold"), "\n\n", played, "\n\n", verdict))

    def _changed(self) -> None:
        self.hint.follow()
        self._judge.cancel()
        self._say(tr("Judging…") if self._is_done else tr("Find a better turn."))
        if self._is_done:
            self.area.message.show(tr("u takes it back, and Enter returns to the review."))
            tried = self._tried
            self._judge.start(
                lambda tick: self._review.judge(self._place, tried, tick), self._judged
            )

    def _judged(self, found: TurnReview) -> None:
        self._say(verdict_on_a_try(found))

    def action_confirm(self) -> None:
        if self._is_done:
            self.action_menu()
        else:
            self.area.confirm()

    def action_hint(self) -> None:
        if not self._is_done:
            self.hint.ask()

    def action_menu(self) -> None:
        self.app.back(self)
