"""What a record holds, and its limits."""

from dataclasses import dataclass, field

from tactrics._native import Action, GameState, Outcome, Position, Rules
from tactrics.game._lines import Line

MAX_LINE = 1_000_000
MAX_ACTIONS = 500_000
"""In all the lines of one game."""
MAX_TAGS = 1_024
"""Tags besides those to which the format gives a meaning."""
MAX_TEXT = 10_000_000
"""Characters in all the tags and comments of one game."""
LINE_WEIGHT = 50
"""What each line of a comment counts towards `MAX_TEXT`, besides its characters."""

TAG_NAME = r"[^\W\d][\w.-]{0,99}"


_RULEBOOK = Rules()


@dataclass
class Record:
    start: Position
    limits: Rules = _RULEBOOK
    """Its standoff rule and turn cap count. The start carries the other rules."""
    actions: list[Action] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)
    comments: dict[int, str] = field(default_factory=dict)
    nags: dict[int, frozenset[int]] = field(default_factory=dict)
    branches: dict[int, list[Line]] = field(default_factory=dict)
    outcome: Outcome | None = None
    loser: int | None = None
    """The seat that gave the game up."""
    ends_at_the_board: bool = True
    """Whether the moves alone bring about the outcome, if there is one."""

    @property
    def line(self) -> Line:
        """A view of the main line."""
        return Line(self.actions, self.comments, self.nags, self.branches)

    def states(self) -> list[GameState]:
        """The first state, and the one after each action."""
        states = [self.limits.begin(self.start)]
        for action in self.actions:
            states.append(states[-1].play(action))
        return states


def tidy_comment(text: str) -> str:
    """Without the space at the ends of lines, which editors add and remove."""
    return "\n".join(line.rstrip() for line in text.split("\n")).strip()
