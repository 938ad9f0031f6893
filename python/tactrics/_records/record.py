"""What a record holds, and its limits."""

from dataclasses import dataclass, field

from tactrics._native import Action, Position

FORMAT = 1
MAX_LINE = 1_000_000
MAX_ACTIONS = 500_000
MAX_TAGS = 1_000
MAX_TEXT = 10_000_000
"""Characters in all the tags and comments of one game."""

TAG_NAME = r"[^\W\d][\w.-]{0,99}"
DERIVED_TAGS = ("Format", "Players", "Minority", "Position", "Result")
"""Tags that the writer works out from the game."""
TERMINATION = "Termination"
"""The tag that says why a game ended away from the board."""


@dataclass
class Record:
    start: Position
    actions: list[Action] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)
    comments: dict[int, str] = field(default_factory=dict)
    winner: int | None = None


def tidy_comment(text: str) -> str:
    """Without the space at the ends of lines, which editors add and remove."""
    return "\n".join(line.rstrip() for line in text.split("\n")).strip()
