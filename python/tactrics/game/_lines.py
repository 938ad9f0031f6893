"""A game's tree as it is stored: a line of actions, and the lines that branch off it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from tactrics._native import Action

MAX_NESTING = 64
"""A variation of the main line is nested once, and a variation of that one twice."""


@dataclass
class Line:
    """Each key is a number of the line's actions. At 0 a branch has no more than a comment."""

    actions: list[Action] = field(default_factory=list)
    comments: dict[int, str] = field(default_factory=dict)
    nags: dict[int, frozenset[int]] = field(default_factory=dict)
    branches: dict[int, list["Line"]] = field(default_factory=dict)
    """No two ways on from one place begin with the same action."""

    def copy(self) -> "Line":
        branches = {at: [line.copy() for line in lines] for at, lines in self.branches.items()}
        return Line(self.actions.copy(), self.comments.copy(), self.nags.copy(), branches)

    @property
    def nesting(self) -> int:
        return max(
            (1 + line.nesting for lines in self.branches.values() for line in lines), default=0
        )

    def cut(self, at: int) -> "Line":
        """Takes off the actions after so many, with all that hangs on them."""
        tail = Line(self.actions[at:])
        del self.actions[at:]
        keys = range(at + 1, at + len(tail.actions) + 1)
        for name in ("comments", "nags", "branches"):
            if notes := getattr(self, name):
                setattr(tail, name, {key - at: notes.pop(key) for key in keys if key in notes})
        return tail

    def extend(self, tail: "Line") -> None:
        """A comment that begins `tail` is added to the one after this line's last action."""
        Place(self, len(self.actions)).note(tail.comments.get(0), None)
        for name in ("comments", "nags", "branches"):
            notes = getattr(tail, name).items()
            getattr(self, name).update({len(self.actions) + at: note for at, note in notes if at})
        self.actions += tail.actions

    def detach(self, at: int, action: Action) -> "Line | None":
        """Takes off the branch at that place which begins with `action`, if there is one."""
        lines = self.branches.pop(at, [])
        if others := [line for line in lines if line.actions[0] != action]:
            self.branches[at] = others
        return next((line for line in lines if line.actions[0] == action), None)

    def attach(self, at: int, line: "Line") -> None:
        """Makes `line` the first branch at that place. The branches at its end go on from it."""
        if onward := next(iter(line.branches.get(len(line.actions), ())), None):
            line.detach(len(line.actions), onward.actions[0])
            line.extend(onward)
        if line.actions:
            self.branches.setdefault(at, []).insert(0, line)


class Place(NamedTuple):
    """The node after so many actions of a line. The line is nested so many times."""

    line: Line
    at: int
    nesting: int = 0

    @property
    def onward(self) -> list[Action]:
        """The first action of each way on, the line's own first."""
        others = (line.actions[0] for line in self.line.branches.get(self.at, ()))
        return [*self.line.actions[self.at : self.at + 1], *others]

    def after(self, action: Action) -> "Place | None":
        line, at, nesting = self
        if line.actions[at : at + 1] == [action]:
            return Place(line, at + 1, nesting)
        found = (branch for branch in line.branches.get(at, ()) if branch.actions[0] == action)
        return next((Place(branch, 1, nesting + 1) for branch in found), None)

    def grown(self, action: Action) -> "Place":
        """The same, made if need be. The main line never grows here: it has a result."""
        line, at, nesting = self
        if known := self.after(action):
            return known
        if nesting and at == len(line.actions):
            line.actions.append(action)
            return Place(line, at + 1, nesting)
        line.branches.setdefault(at, []).append(branch := Line([action]))
        return Place(branch, 1, nesting + 1)

    def note(self, comment: str | None, nags: frozenset[int] | None) -> None:
        """Adds to what is noted here."""
        line, at, _ = self
        if comment:
            line.comments[at] = f"{line.comments.get(at, '')} {comment}".strip()
        if nags:
            line.nags[at] = line.nags.get(at, frozenset()) | nags
