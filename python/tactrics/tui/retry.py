"""Trying a turn of a reviewed game again."""

from rich.text import Text
from textual.app import ComposeResult

from tactrics._native import Action
from tactrics.analysis import TurnReview
from tactrics.bots import Tick
from tactrics.game import Game
from tactrics.session import HUMAN, GameReview, Hint, Seat, Session, hint
from tactrics.tui import wording
from tactrics.tui.hinting import HintPanel
from tactrics.tui.panels import Caption
from tactrics.tui.riding import Riding
from tactrics.tui.thinking import Thinker


class Retry(Riding):
    def __init__(self, review: GameReview, place: int, seats: list[Seat]) -> None:
        self._review, self._place, self._played = review, place, review.game.turns()[place]
        people = [Seat(HUMAN, seat.name, seat.colour) for seat in seats]
        super().__init__(Session(review.game._until(self._played.first), people))
        self.text, self.hint = Caption(id="lesson"), HintPanel(self, self._hint)
        self._judge = Thinker(self)

    def side(self) -> ComposeResult:
        yield from (self.text, self.hint)

    def on_mount(self) -> None:
        self.changed()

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

    def is_ready(self) -> bool:
        return not self._is_done

    def _say(self, verdict: str) -> None:
        played = f"In the game: {wording.actions(self._played.actions)}\n\n"
        self.text.show(Text.assemble(("Try again\n\n", "bold"), played, verdict))

    def changed(self, arriving: Action | None = None) -> None:
        super().changed(arriving)
        self.hint.follow()
        self._judge.cancel()
        self._say("Judging…" if self._is_done else "Find a better turn.")
        if self._is_done:
            self.message.show("u takes it back, and Enter returns to the review.")
            tried = self._tried
            self._judge.start(
                lambda tick: self._review.judge(self._place, tried, tick), self._judged
            )

    def _judged(self, found: TurnReview) -> None:
        chance, best = f"{found.played.chance:.0%}", f"{found.best.chance:.0%}"
        if found.verdict == "slow":
            self._say("Not yet: there is a quicker win.")
        elif found.verdict:
            self._say(f"Not yet: that leaves a chance of {chance}, and the best turn {best}.")
        else:
            self._say(f"Well found! That keeps a chance of {chance}.")

    def action_confirm(self) -> None:
        if self._is_done:
            self.action_menu()
        else:
            super().action_confirm()

    def action_undo(self) -> None:
        if self._tried:
            super().action_undo()

    def action_hint(self) -> None:
        if not self._is_done:
            self.hint.ask()

    def action_menu(self) -> None:
        self.app.back(self)
