"""A game in which a person's turn counts only once it is confirmed, and can be taken back."""

from tactrics._native import Action, Position
from tactrics.errors import IllegalActionError
from tactrics.game import Game, Reason

END = Action("end")
_UNCONFIRMED = "Unconfirmed"


class DraftGame:
    def __init__(self, game: Game, people: set[int]) -> None:
        self.game, self._people = game, people
        self._future: list[Action] = []
        self.unconfirmed = game.tags.pop(_UNCONFIRMED, None) is not None and self._has_just_closed()
        """A person has used up a turn, and may still take it back."""

    def _has_just_closed(self) -> bool:
        """Whether a person's last action used up a turn in a game with others."""
        game, position = self.game, self.game.position
        can_wait = not game.outcome or game.outcome.reason in (Reason.STANDOFF, Reason.CAP)
        if not game.actions or not can_wait or position.players == 1:
            return False
        by_person = (position.mover - 1) % position.players in self._people
        return by_person and position.actions_used == 0 and game.actions[-1] != END

    def _is_persons(self, position: Position, action: Action) -> bool:
        return position.mover in self._people and action != END

    def play(self, action: Action) -> None:
        self.game.play(action)
        self._future.clear()
        self.unconfirmed = self._has_just_closed()

    def undo(self) -> int:
        """Takes back a person's last action other than `end` and what followed, and counts them."""
        played = zip(self.game.positions, self.game.actions, strict=False)
        own = [i for i, (at, action) in enumerate(played) if self._is_persons(at, action)]
        if not own:
            raise IllegalActionError("There is nothing to undo.")
        undone = [self.game.undo() for _ in self.game.actions[own[-1] :]]
        self._future, self.unconfirmed = self._future + undone, False
        return len(undone)

    def redo(self) -> None:
        if not self._future:
            raise IllegalActionError("There is nothing to redo.")
        self.game.play(self._future.pop())
        while self._future and not self._is_persons(self.game.position, self._future[-1]):
            self.game.play(self._future.pop())
        self.unconfirmed = not self._future and self._has_just_closed()

    def go_back(self, actions: int) -> None:
        """Returns for good to the game after so many actions."""
        for _ in self.game.actions[actions:]:
            self.game.undo()
        self._future, self.unconfirmed = [], False

    def settle(self) -> None:
        """Makes ready to end the game away from the board. An unconfirmed end does not count."""
        if self.unconfirmed and self.game.outcome:
            self.game.undo()
        self._future, self.unconfirmed = [], False

    def record(self) -> Game:
        """A copy of the game that remembers an unconfirmed turn."""
        record = self.game.copy()
        if self.unconfirmed:
            record.tags[_UNCONFIRMED] = "yes"
        return record
