"""Actions that the coach plays on a board, at a pace for the eye. They change no game."""

from collections.abc import Callable, Sequence

from textual.widget import Widget

from tactrics.game import Action, Game
from tactrics.play.seats import Seat
from tactrics.tui.board import Board
from tactrics.tui.painting import Scene
from tactrics.tui.timing import later

_PACE = 0.5


def scene_of(game: Game, seats: Sequence[Seat]) -> Scene:
    """The game's board, with its last turn marked."""
    colours, turns = tuple(seat.colour for seat in seats), game.turns(1)
    before = turns[0].position if turns else None
    return Scene(game.position, colours, marked=tuple(turns), before=before)


class Demonstration:
    def __init__(self, owner: Widget, board: Board, seats: Sequence[Seat]) -> None:
        self._owner, self._board, self._seats = owner, board, seats
        self.game: Game | None = None
        """The game as far as it has been shown. None once the demonstration is stopped."""

    def stop(self) -> None:
        self.game = None

    def play(
        self, start: Game, actions: Sequence[Action], then: Callable[[], object] | None = None
    ) -> None:
        """Shows `actions` after `start`, one at a time, and then calls `then`."""
        game, rest = start.bare(), list(actions)

        def step() -> None:
            if self.game is not game:
                return
            if rest:
                game.play(action := rest.pop(0))
                self._board.show(scene_of(game, self._seats), action)
                later(self._owner, _PACE, step)
            elif then:
                then()

        self.game = game
        step()
