"""A board that follows the game at the eye's pace, and can look back.

Bots play ahead of the picture, so they think while their earlier actions are still being shown.
"""

from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.timer import Timer

from tactrics._native import Action
from tactrics.game import Game
from tactrics.session import Session, recent_turns
from tactrics.session._profile import SPEEDS
from tactrics.tui.looks import chip
from tactrics.tui.painting import Scene
from tactrics.tui.panels import Moves, turn_end
from tactrics.tui.riding import Riding

_REPLAY_PACE = 0.4


class Following(Riding):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("w", "replay"),
        ("x,end", "skip"),
        ("z", "speed"),
        ("left_square_bracket", "look(-1)"),
        ("right_square_bracket", "look(1)"),
        ("pageup", "look_turn(-1)"),
        ("pagedown", "look_turn(1)"),
    ]

    replay_advice = ", or w to see it again"

    def __init__(self, session: Session) -> None:
        self.shown = len(session.game.actions)
        """The actions that are on the board."""
        self._is_looking_back = self._is_replaying = False
        self._next_action: Timer | None = None
        super().__init__(session)
        self.moves = Moves()

    @property
    def lag(self) -> int:
        return len(self.session.game._actions) - self.shown

    @property
    def shown_game(self) -> Game:
        return self.session.game._until(self.shown) if self.lag else self.session.game

    def changed(self, arriving: Action | None = None) -> None:
        self._show(self.shown + self.lag, arriving)

    def _show(self, actions: int, arriving: Action | None = None, *, stay: bool = False) -> None:
        if self._next_action:
            self._next_action.stop()
        self._next_action, self.shown = None, max(0, min(actions, self.shown + self.lag))
        self._is_looking_back = stay and self.lag > 0
        self._is_replaying &= self.lag > 0
        self.draw(arriving)
        self.follow()

    def follow(self) -> None:
        """Goes on towards the game as it stands."""
        if not self.lag or self._next_action or self._is_looking_back:
            return
        pace = max(self.app.pace, _REPLAY_PACE * self._is_replaying)
        if not pace:
            self._show(self.shown + self.lag)
            return
        action, place = self.session.game.actions[self.shown], self.shown

        def step() -> None:
            if self._next_action is timer:
                self._show(place + 1, action)

        self._next_action = timer = self.set_timer(
            pace / 10 if action.kind == "end" else pace, step
        )

    def is_ready(self) -> bool:
        if was_behind := self.lag > 0:
            self.action_skip()
        return not was_behind

    def draw(self, arriving: Action | None = None) -> None:
        super().draw(arriving)
        # The list must not tell what the board has yet to show.
        game = self.session.game if self._is_looking_back else self.shown_game
        self.moves.show(game.turns(), self.session.seats, self.shown, {})

    def _scene(self) -> Scene:
        if not self.lag:
            return super()._scene()
        game, session = self.shown_game, self.session
        turns = game.turns()[-1:] if self._is_looking_back else recent_turns(game, session.people)
        colours, before = (
            tuple(s.colour for s in session.seats),
            turns[0].position if turns else None,
        )
        return Scene(game.position, colours, marked=tuple(turns), before=before)

    def _status(self) -> Text:
        if not self.lag:
            return super()._status()
        position, seats = self.shown_game.position, self.session.seats
        if self._is_looking_back:
            return Text(f" Looking back: action {self.shown} of {self.shown + self.lag}", "bold")
        playing = f" {seats[position.mover].label} is playing", "bold"
        return Text.assemble(f" Turn {position.turn}  ", chip(seats, position.mover), playing)

    def _advice(self) -> str:
        if self._is_looking_back:
            return "[ and ] step by an action, PgUp and PgDn by a turn. x goes back to the game."
        if self.lag or self.session.awaits_bot:
            return "x skips ahead, and z changes the speed."
        return super()._advice()

    def action_speed(self) -> None:
        speeds = list(SPEEDS)
        with self.app.remembering() as profile:
            profile.speed = speeds[(speeds.index(profile.speed) + 1) % len(speeds)]
        self.message.show(Text(f"Speed: {profile.speed}", "bold"))

    def action_skip(self) -> None:
        self._show(self.shown + self.lag)

    def action_replay(self) -> None:
        session = self.session
        if turns := recent_turns(session.game, session.people, session.unconfirmed):
            self._is_replaying = True
            self._show(turns[0].first)

    def action_look(self, step: int) -> None:
        ahead = self.session.game.actions[self.shown :] if step > 0 else []
        self._show(self.shown + step, next(iter(ahead), None), stay=True)

    def action_look_turn(self, step: int) -> None:
        self._show(turn_end(self.session.game.turns(), self.shown, step), stay=True)

    def on_moves_picked(self, event: Moves.Picked) -> None:
        self._show(event.turn.first + len(event.turn.actions), stay=True)

    def on_moves_scrolled(self, event: Moves.Scrolled) -> None:
        self.action_look_turn(event.turns)
