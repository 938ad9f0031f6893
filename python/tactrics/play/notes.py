"""What a game in hand knows besides its actions, and the tags in which a record keeps that."""

import time
from dataclasses import dataclass

from tactrics.game import Game
from tactrics.play.leaving import Leaving

_HELPED, _COUNTED, _UNCONFIRMED, _LEAVING = "Helped", "Counted", "Unconfirmed", "Leaving"


@dataclass
class Notes:
    is_helped: bool = False
    """Whether a person took advice, or took a bot's turn back. Such a game is not rated."""
    is_counted: bool = False
    """Whether the game is among the person's results."""
    is_unconfirmed: bool = False
    """Whether a person has used up a turn, and may still take it back."""
    leaving: Leaving | None = None

    @staticmethod
    def taken_from(game: Game, people: list[int]) -> "Notes":
        """Reads the notes in the game's tags, and takes those tags out."""
        leaving = None if game.outcome else Leaving.parse(game.tags.get(_LEAVING, ""), people)
        if leaving:  # Otherwise a tag of that name is somebody's own.
            del game.tags[_LEAVING]
        is_helped, is_counted, is_unconfirmed = (
            game.tags.pop(tag, None) is not None for tag in (_HELPED, _COUNTED, _UNCONFIRMED)
        )
        return Notes(is_helped, is_counted, is_unconfirmed, leaving)

    def tags(self) -> dict[str, str]:
        flags = {_HELPED: self.is_helped, _COUNTED: self.is_counted}
        flags[_UNCONFIRMED] = self.is_unconfirmed
        tags = {tag: "yes" for tag, is_set in flags.items() if is_set}
        if self.leaving:
            tags[_LEAVING] = str(self.leaving)
        return tags


def date_game(game: Game, now: float) -> None:
    """Gives a new game the tag of its day."""
    if not game.action_count:
        game.tags.setdefault("Date", time.strftime("%Y-%m-%d", time.localtime(now)))
