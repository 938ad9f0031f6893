"""A game in which a person's turn counts only once it is confirmed, and can be taken back."""

from tactrics._util.language import tr
from tactrics.errors import IllegalActionError
from tactrics.game import Action, Game, Position, Reason
from tactrics.play.notes import Notes

END = Action("end")


class DraftGame:
    """It keeps `notes.is_unconfirmed` up to date."""

    def __init__(self, game: Game, people: list[int], notes: Notes) -> None:
        self.game, self._people, self._notes = game, people, notes
        self._future: list[Action] = []
        notes.is_unconfirmed = notes.is_unconfirmed and self._has_just_closed()

    def _has_just_closed(self) -> bool:
        """Whether a person's last action used up a turn in a game with others."""
        game, position = self.game, self.game.position
        can_wait = not game.outcome or game.outcome.reason in (Reason.STANDOFF, Reason.CAP)
        if not game.action_count or not can_wait or position.players == 1:
            return False
        by_person = (position.mover - 1) % position.players in self._people
        return by_person and position.actions_used == 0 and game.step(-1)[1] != END

    def _is_persons(self, position: Position, action: Action) -> bool:
        return position.mover in self._people and action != END

    def play(self, action: Action) -> None:
        self.game.play(action)
        self._future.clear()
        self._notes.is_unconfirmed = self._has_just_closed()

    def undo(self) -> list[int]:
        """Takes back a person's last action but `end`, and what followed. Gives their movers."""
        game, places = self.game, reversed(range(self.game.action_count))
        own = next((place for place in places if self._is_persons(*game.step(place))), None)
        if own is None:
            raise IllegalActionError(tr("There is nothing to undo."))
        movers = [game.step(place)[0].mover for place in range(own, game.action_count)]
        self._future += [self.game.undo() for _ in movers]
        self._notes.is_unconfirmed = False
        return movers

    def redo(self) -> list[tuple[int, Action]]:
        """Gives each action that is played again, after its mover."""
        if not self._future:
            raise IllegalActionError(tr("There is nothing to redo."))
        again, game, future = list[tuple[int, Action]](), self.game, self._future
        while future and not (again and self._is_persons(game.position, future[-1])):
            again.append((game.position.mover, future[-1]))
            game.play(future.pop())
        self._notes.is_unconfirmed = not future and self._has_just_closed()
        return again

    def go_back(self, actions: int) -> None:
        """Returns for good to the game after so many actions."""
        for _ in range(actions, self.game.action_count):
            self.game.undo()
        self._future, self._notes.is_unconfirmed = [], False

    def settle(self) -> None:
        """Makes ready to end the game away from the board. An unconfirmed end does not count."""
        if self._notes.is_unconfirmed and self.game.outcome:
            self.game.undo()
        self._future, self._notes.is_unconfirmed = [], False
