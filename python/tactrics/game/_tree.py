"""A game as a tree of actions, whose first branches are its main line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from tactrics._native import Action, GameState, Position, several
from tactrics._util.checks import instance
from tactrics.errors import SettingError
from tactrics.game._annotations import Comment, nags_of
from tactrics.game._game_tree import GameTree
from tactrics.game._lines import MAX_NESTING, Place

if TYPE_CHECKING:
    from typing_extensions import Self


class TreeNode:
    """A place in a game's tree, through which the tree is walked, annotated and changed."""

    def __init__(
        self, game: GameTree, parent: Self | None = None, action: Action | None = None
    ) -> None:
        self._game, self.action = game, action
        self.parent: Self | None = parent
        self._state: GameState = (
            game.first_state if parent is None or action is None else parent._state.play(action)
        )
        self._known: tuple[int, Place] | None = None
        """The game's revision at which its place was last found, and that place."""

    @property
    def state(self) -> GameState:
        """Where the game stands here, as the core has it."""
        return self._state

    @property
    def position(self) -> Position:
        return self._state.position

    @property
    def actions(self) -> list[Action]:
        """Those that lead here from the start."""
        found, node = [], self
        while node.parent is not None and node.action is not None:
            found.append(node.action)
            node = node.parent
        return found[::-1]

    def _place(self) -> Place:
        """It is found from the nearest node above that knows its own, so a walk is linear."""
        unplaced, node = list[tuple[TreeNode, Action]](), self
        while (place := node._known_place()) is None:
            assert node.parent is not None
            assert node.action is not None
            unplaced.append((node, node.action))
            node = node.parent
        for node, action in reversed(unplaced):
            if (after := place.after(action)) is None:
                raise SettingError("this node is no longer a part of its game")
            place, node._known = after, (self._game._revision, after)
        return place

    def _known_place(self) -> Place | None:
        if self.parent is None:
            return Place(self._game._line, 0)
        if self._known is None or self._known[0] != self._game._revision:
            return None
        place = self._known[1]
        return place if place.nesting else Place(self._game._line, place.at)

    # Walking

    @property
    def variations(self) -> list[Self]:
        """The nodes one action on. The first continues this node's line."""
        return [type(self)(self._game, self, action) for action in self._place().onward]

    @property
    def next(self) -> Self | None:
        return next(iter(self.variations), None)

    @property
    def is_main(self) -> bool:
        return not self._place().nesting

    def line(self) -> list[Self]:
        """The nodes after this one, to the end of its line."""
        line, at, _ = self._place()
        nodes = [self]
        for action in line.actions[at:]:
            nodes.append(type(self)(self._game, nodes[-1], action))
        return nodes[1:]

    def walk(self) -> Iterator[Self]:
        """This node and all below it, each before its variations."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.variations)

    # Notes

    @property
    def notes(self) -> Comment:
        """The comment, the arrows and the marks together."""
        line, at, _ = self._place()
        return Comment.parse(line.comments.get(at, ""))

    @notes.setter
    def notes(self, notes: Comment) -> None:
        text, (line, at, _) = str(notes), self._place()
        line.comments.pop(at, None)
        if text:
            line.comments[at] = text

    def _note(self, **changes: Any) -> None:
        self.notes = self.notes._replace(**changes)

    @property
    def comment(self) -> str:
        """Without its arrows and marks."""
        return self.notes.text

    @comment.setter
    def comment(self, text: str) -> None:
        self._note(text=instance(text, str, "a comment"))

    @property
    def starting_comment(self) -> str:
        """The comment before the action, which only the first node of a variation can have."""
        line, at, nesting = self._place()
        return line.comments.get(0, "") if nesting and at == 1 else ""

    @starting_comment.setter
    def starting_comment(self, text: str) -> None:
        """On any other node, it is added to the comment after the action before."""
        line, at, nesting = self._place()
        if nesting and at == 1:
            line.comments.pop(0, None)
        Place(line, max(at - 1, 0)).note(instance(text, str, "a comment"), None)

    @property
    def arrows(self) -> tuple[str, ...]:
        """Such as "Gk+" and "R18>29": a paint, and a rotation or two places."""
        return self.notes.arrows

    @arrows.setter
    def arrows(self, arrows: Iterable[Action | str]) -> None:
        self._note(arrows=arrows)

    @property
    def marks(self) -> tuple[str, ...]:
        """Such as "G18" and "Rk": a paint, and a cell or a tower."""
        return self.notes.marks

    @marks.setter
    def marks(self, marks: Iterable[int | str]) -> None:
        self._note(marks=marks)

    @property
    def nags(self) -> frozenset[int]:
        """The action's numeric annotation glyphs. They can be set as `["?!", 14]` too."""
        line, at, _ = self._place()
        return line.nags.get(at, frozenset())

    @nags.setter
    def nags(self, nags: Iterable[int | str]) -> None:
        numbers, (line, at, _) = nags_of(nags), self._place()
        if numbers and self.parent is None:
            raise SettingError("a NAG belongs to an action, and the root has none")
        line.nags.pop(at, None)
        if numbers:
            line.nags[at] = numbers

    # Changing the tree

    def add_variation(self, actions: Any, comment: str = "") -> Self:
        """Adds one action or several, as `Position.play` takes them, and gives the last node.

        What is already there is followed. At the end of a game that goes on, this is `play`.
        """
        game, node, added = self._game, self, list[Action]()
        for given in listed if (listed := several(actions)) is not None else [actions]:
            added.append(node.position.action(given))
            node = type(self)(game, node, added[-1])
        place = probe = self._place()
        for action in added:
            if not (known := probe.after(action)):
                _check_nesting(probe.nesting + (probe.at < len(probe.line.actions)))
                break
            probe = known
        for action in added:
            game._undone.clear()
            if not place.nesting and place.at == game.action_count and not game.outcome:
                game.play(action)
            place = place.grown(action)
        place.note(instance(comment, str, "a comment"), None)
        return node

    def promote(self) -> None:
        """Makes this node's line the first at the place where it branches off."""
        line, at, nesting = self._place()
        if nesting:
            fork = TreeNode(self._game).add_variation(self.actions[:-at])._place()
            tried = Place(fork.line.copy(), fork.at)
            _swap(tried, line.actions[0])
            _check_nesting(fork.nesting + tried.line.nesting)
            _swap(fork, line.actions[0])
            self._game._follow_line()

    def promote_to_main(self) -> None:
        """Makes the main line go through this node. A result that was declared no longer holds."""
        for _ in range(self._place().nesting):
            self.promote()

    def remove(self) -> None:
        """Takes this node out, with all that follows it. The next variation takes its place."""
        if self.parent is None or self.action is None:
            raise SettingError("the root cannot be removed")
        self._place()
        (line, at, _), action = self.parent._place(), self.action
        if not line.detach(at, action):
            line.cut(at)
            if others := line.branches.get(at):
                _swap(Place(line, at), others[0].actions[0])
        self._game._follow_line()

    def svg(self) -> str:
        """The position with this node's arrows and marks."""
        return self.position.svg(arrows=self.arrows, marks=self.marks)

    _repr_svg_ = svg

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, TreeNode) or other._game is not self._game:
            return False
        return other.actions == self.actions

    def __hash__(self) -> int:
        return hash(self.position)

    def __repr__(self) -> str:
        if self.parent is None:
            return "<Node at the start>"
        return f"<Node after {self.parent.position.turn}. {self.action}>"


def _check_nesting(nesting: int) -> None:
    if nesting > MAX_NESTING:
        raise SettingError(f"variations are nested {MAX_NESTING} deep at most")


def _swap(fork: Place, action: Action) -> None:
    """The branch that begins with `action` and the line's own way on change places."""
    line, at, _ = fork
    if branch := line.detach(at, action):
        line.attach(at, line.cut(at))
        line.extend(branch)
