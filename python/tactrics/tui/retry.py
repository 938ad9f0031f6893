"""Finding the better turn in place of a mistake, from a review or as a puzzle."""

import time
from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult

from tactrics._util.language import tr
from tactrics._util.threads import Tick
from tactrics.coach.advice import Hint, hint, reason_for
from tactrics.coach.mistakes import Attempt, Mistake
from tactrics.game import Action, Game
from tactrics.play import wording
from tactrics.play.messages import Command, Undo
from tactrics.play.seats import HUMAN, Seat, make_seats
from tactrics.play.session import Session
from tactrics.tui.demonstration import Demonstration
from tactrics.tui.hinting import HintPanel
from tactrics.tui.panels import Caption
from tactrics.tui.play_area import SCREEN_KEYS, Hooks, PlayArea
from tactrics.tui.shell import Page
from tactrics.tui.thinking import Thinker


class Retry(Page):
    BINDINGS = SCREEN_KEYS

    def __init__(self, mistake: Mistake, seats: Sequence[Seat] = ()) -> None:
        """Without the `seats` of its game it is a puzzle, whose first try counts."""
        super().__init__()
        self.mistake, self._before = mistake, mistake.game()
        self._is_puzzle = self._counts = not seats
        players = self._before.start.players
        people = [Seat(HUMAN, seat.name, seat.colour) for seat in seats]
        self.session = Session(
            self._before.copy(), people or make_seats(players, [HUMAN] * players)
        )
        self.area = PlayArea(self.session, Hooks(changed=self._changed, refusal=self._refused))
        self.text, self.hint = Caption(id="lesson"), HintPanel(self.area, self._hint)
        self.area.side, self._judge = (self.text, self.hint), Thinker(self)
        self.demonstration = Demonstration(self, self.area.board, self.session.seats)

    def content(self) -> ComposeResult:
        yield self.area

    def on_mount(self) -> None:
        self.area.changed()

    def on_unmount(self) -> None:
        self._judge.cancel()

    def _hint(self, game: Game, tick: Tick) -> Hint:
        better = list(map(Action, self.mistake.better.split()))
        known = Hint(self._before.actions, better, reason_for(self._before.position, better))
        return known if known.rest(game) else hint(game, tick)

    @property
    def _tried(self) -> list[Action]:
        return self.session.game.actions[self._before.action_count :]

    @property
    def _is_done(self) -> bool:
        position = self.session.position
        has_ended = position.turn > self._before.position.turn or position.winner is not None
        return has_ended and not self.session.unconfirmed

    def _refused(self, command: Command | None) -> str | None:
        """Only this one turn can be played, or taken back."""
        is_allowed = bool(self._tried) if isinstance(command, Undo) else not self._is_done
        return None if is_allowed else ""

    def _say(self, verdict: str) -> None:
        title = self.mistake.theme if self._is_puzzle else tr("Try again")
        played = tr("In the game: {actions}", actions=wording.actions(self.mistake.played.split()))
        self.text.show(Text.assemble((title, "bold"), "\n\n", played, "\n\n", verdict))

    def _changed(self) -> None:
        self.hint.follow()
        self._judge.cancel()
        self.demonstration.stop()
        self._say(tr("Judging…") if self._is_done else tr("Find a better turn."))
        if self._is_done:
            self.area.message.show(tr("u takes it back, and Enter goes on."))
            tried = self._tried
            self._judge.start(lambda tick: self.mistake.judge(tried, tick), self._judged)

    def _judged(self, attempt: Attempt) -> None:
        self._count_once(attempt.is_good)
        if why := attempt.explanation:
            self._say(f"{attempt.text} {why.cause}")
            self.demonstration.play(self.session.game, why.reply)
        else:
            self._say(attempt.text)

    def _count_once(self, is_solved: bool) -> None:
        if self._counts:
            self._counts = False
            with self.app.remembering() as profile:
                profile.count_mistake(self.mistake, is_solved, time.time())

    def action_confirm(self) -> None:
        if not self._is_done:
            self.area.confirm()
        elif not self._is_puzzle:
            self.app.back(self)
        elif not self._counts:
            self.app.action_own_mistakes()

    def action_hint(self) -> None:
        if not self._is_done:
            self._count_once(False)
            self.hint.ask()

    def action_menu(self) -> None:
        if self._is_puzzle:
            self.app.action_home()
        else:
            self.app.back(self)
