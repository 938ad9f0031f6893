"""A game that can be played, taken back and annotated."""

from typing import TYPE_CHECKING, SupportsIndex

from tactrics._native import Action, Position, Rules
from tactrics.errors import IllegalActionError
from tactrics.game._ending import DecidedLine
from tactrics.game._lines import Line
from tactrics.game._records.record import MAX_ACTIONS, Record

if TYPE_CHECKING:
    from typing_extensions import Self


class GameTree(DecidedLine):
    """A main line with its comments, glyphs and variations."""

    def __init__(self, start: Position, rules: Rules) -> None:
        super().__init__(start, rules)
        self.comments: dict[int, str] = {}
        self._nags: dict[int, frozenset[int]] = {}
        self._branches: dict[int, list[Line]] = {}
        self._undone: list[Line] = []
        self._revision = 0
        """It grows whenever lines are cut or joined, which tells a node to find its place anew."""

    @property
    def _line(self) -> Line:
        """A view of the main line, through which it can be changed."""
        return Line(self._actions, self.comments, self._nags, self._branches)

    def _follow_line(self) -> None:
        """Call it when the tree has been changed. It notices if the main line is another."""
        self._revision += 1
        states = Record(self.start, self._rules, self._actions).states()
        if states != self._states:
            self._states, self._undone = states, []
            self.resume()

    def play(self, action: Action | SupportsIndex | str) -> None:
        """Plays an `Action`, its id, its slot or its name. A game that `stop` ended goes on."""
        after = self.state.play(action)
        if not isinstance(action, Action):
            action = self.position.action(action)
        if len(self._actions) == MAX_ACTIONS:
            raise IllegalActionError(f"a game holds at most {MAX_ACTIONS:,} actions")
        self.resume()
        self._states.append(after)
        if self._branches and (known := self._line.detach(len(self._actions), action)):
            self._revision += 1
            rest = known.cut(1)
            self._line.extend(known)
            self._line.attach(len(self._actions), rest)
        else:
            self._actions.append(action)
        self._undone.clear()

    def undo(self) -> Action:
        """Takes back the last action, with its notes and the variations that follow it."""
        if not self._actions:
            raise IllegalActionError("there is no action to undo")
        self.resume()
        self._undone.append(self._line.cut(len(self._actions) - 1))
        self._states.pop()
        self._revision += 1
        return self._undone[-1].actions[0]

    def redo(self) -> Action:
        """Plays again what `undo` took back."""
        if not self._undone:
            raise IllegalActionError("there is no action to redo")
        last = self._undone.pop()
        self.resume()
        self._states.append(self.state.play(last.actions[0]))
        self._line.extend(last.copy())
        return last.actions[0]

    def copy(self) -> "Self":
        twin = object.__new__(type(self))
        for name, value in vars(self).items():
            setattr(twin, name, value.copy() if isinstance(value, list | dict) else value)
        if self._branches:
            twin._branches = self._line.copy().branches
        return twin

    __copy__ = copy

    def bare(self) -> "Self":
        """A copy with no comments, glyphs or variations."""
        twin = self.copy()
        twin.comments, twin._nags, twin._branches, twin._undone = {}, {}, {}, []
        return twin

    def until(self, actions: int) -> "Self":
        """A copy as it stood after so many actions, before any `stop`."""
        twin = self.copy()
        del twin._states[actions + 1 :], twin._undone[:]
        twin._line.cut(actions)
        twin.resume()
        return twin
