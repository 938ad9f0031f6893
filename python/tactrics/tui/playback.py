"""How far the picture has followed the game. It goes at the eye's pace, and can look back.

Bots play ahead of the picture, so they think while their earlier actions are still being shown.
"""

import asyncio
from collections.abc import Callable
from typing import cast

from rich.text import Text
from textual.widget import Widget

from tactrics._util.language import tr
from tactrics.game import Action, Game
from tactrics.play.draft import END
from tactrics.play.recent import recent_turns
from tactrics.play.seated import SeatedGame
from tactrics.tui.looks import chip
from tactrics.tui.painting import Scene
from tactrics.tui.panels import turn_end
from tactrics.tui.shell import Shell
from tactrics.tui.timing import later

_REPLAY_PACE = 0.4


class Playback:
    """`draw` gets the action that has just been shown, if the picture has gone on by one."""

    def __init__(
        self, session: SeatedGame, owner: Widget, draw: Callable[[Action | None], None]
    ) -> None:
        self._session, self._owner, self._draw = session, owner, draw
        self.shown = session.game.action_count
        """The actions that are on the board."""
        self.is_looking_back = self._is_replaying = False
        self._next_action: asyncio.TimerHandle | None = None

    @property
    def lag(self) -> int:
        return self._session.game.action_count - self.shown

    @property
    def game(self) -> Game:
        """As far as it is shown."""
        return self._session.game.until(self.shown) if self.lag else self._session.game

    def show(self, actions: int, arriving: Action | None = None, *, stay: bool = False) -> None:
        if self._next_action:
            self._next_action.cancel()
        self._next_action, self.shown = None, max(0, min(actions, self.shown + self.lag))
        self.is_looking_back = stay and self.lag > 0
        self._is_replaying &= self.lag > 0
        self._draw(arriving)
        self.follow()

    def skip(self, arriving: Action | None = None) -> None:
        self.show(self.shown + self.lag, arriving)

    def follow(self) -> None:
        """Goes on towards the game as it stands."""
        if not self.lag or self._next_action or self.is_looking_back:
            return
        pace = cast(Shell, self._owner.app).pace
        if self._is_replaying:
            pace = max(pace, _REPLAY_PACE)
        if not pace:
            self.skip()
            return
        (_, action), place = self._session.game.step(self.shown), self.shown

        def step() -> None:
            if self._next_action is timer:
                self.show(place + 1, action)

        self._next_action = timer = later(self._owner, pace / 10 if action == END else pace, step)

    def replay(self) -> None:
        session = self._session
        if turns := recent_turns(session.game, session.people, session.unconfirmed):
            self._is_replaying = True
            self.show(turns[0].first)

    def look(self, step: int) -> None:
        arriving = self._session.game.step(self.shown)[1] if step > 0 and self.lag else None
        self.show(self.shown + step, arriving, stay=True)

    def look_turn(self, step: int) -> None:
        self.show(turn_end(self._session.game.turns(), self.shown, step), stay=True)

    def scene(self) -> Scene:
        game, session = self.game, self._session
        turns = game.turns(1) if self.is_looking_back else recent_turns(game, session.people)
        colours = tuple(seat.colour for seat in session.seats)
        before = turns[0].position if turns else None
        return Scene(game.position, colours, marked=tuple(turns), before=before)

    def status(self) -> Text:
        position, seats = self.game.position, self._session.seats
        if self.is_looking_back:
            return Text(
                " "
                + tr(
                    "Looking back: action {action} of {count}",
                    action=self.shown,
                    count=self.shown + self.lag,
                ),
                "bold",
            )
        playing = " " + tr("{name} is playing", name=seats[position.mover].label), "bold"
        return Text.assemble(
            " ", tr("Turn {turn}", turn=position.turn), "  ", chip(seats, position.mover), playing
        )

    def advice(self) -> str | None:
        if self.is_looking_back:
            return tr(
                "[ and ] step by an action, PgUp and PgDn by a turn. x goes back to the game."
            )
        is_watching = self.lag or self._session.awaits_bot
        return tr("x skips ahead, and z changes the speed.") if is_watching else None
