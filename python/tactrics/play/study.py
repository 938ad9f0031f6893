"""A game's tree in hand, for an analysis board: one person plays all seats, and any line."""

from tactrics._util.language import tr
from tactrics.errors import IllegalActionError
from tactrics.game import Game, Node
from tactrics.play.messages import Command, Confirm, Event, Play, Redo, Undo
from tactrics.play.seated import SeatedGame
from tactrics.play.seats import HUMAN, Seat, seats_of
from tactrics.play.storage import Storage

_STUDY = "Study"
"""The tag of a record that opens on the analysis board."""


def is_study(game: Game) -> bool:
    return game.tags.get(_STUDY) == "yes"


class Study(SeatedGame):
    """`game` is the line that leads to `node`. What is played there is added to `tree`."""

    def __init__(
        self, tree: Game, storage: Storage | None = None, actions: int | None = None
    ) -> None:
        seats = [Seat(HUMAN, seat.name, seat.colour) for seat in seats_of(tree)]
        super().__init__(tree.anew(), seats, storage)
        self.tree, self.node = tree, tree.root
        self.go([tree.root, *tree.root.line()][-1 if actions is None else actions])

    def go(self, node: Node) -> None:
        self.node = node
        self.draft.go_back(0)
        for action in node.actions:
            self.game.play(action)

    def apply(self, seat: int, command: Command) -> list[Event]:
        """`Undo` and `Redo` walk the tree, and take nothing out of it."""
        if isinstance(command, Undo | Redo):
            if not (node := self.node.parent if isinstance(command, Undo) else self.node.next):
                raise IllegalActionError(tr("The line ends here."))
            self.go(node)
            return []
        if not isinstance(command, Play | Confirm):
            raise IllegalActionError(tr("The analysis board has no opponent."))
        events = self._move(seat, command)
        try:
            self.node = self.tree.root.add_variation(self.game.actions)
        except ValueError as error:
            raise IllegalActionError(str(error)) from None
        finally:
            self.go(self.node)
        return events + self.save()

    def switch(self, step: int) -> None:
        """Goes to the next or the previous line at the last place where lines part."""
        node = self.node
        while (parent := node.parent) is not None:
            if len(others := parent.variations) > 1:
                return self.go(others[(others.index(node) + step) % len(others)])
            node = parent
        raise IllegalActionError(tr("No line parts from this one before here."))

    def remove(self) -> None:
        if (parent := self.node.parent) is None:
            raise IllegalActionError(tr("The start cannot be deleted."))
        self.node.remove()
        self.go(parent)

    def record(self) -> Game:
        record = self.tree.copy()
        record.tags[_STUDY] = "yes"
        return record
