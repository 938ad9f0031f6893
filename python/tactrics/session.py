"""A game in hand, for a front end to show: commands go in, and events come out.

This is the public face of the packages `play` and `coach`. docs/script/README.md has an example.
"""

from tactrics.coach.advice import Hint, hint
from tactrics.coach.profile import Profile
from tactrics.coach.profile_file import ProfileFile
from tactrics.coach.puzzles import Puzzle, daily_puzzle, make_puzzle
from tactrics.coach.rating import Rating
from tactrics.coach.reviewing import GameReview
from tactrics.play.listing import Entry, entry_of
from tactrics.play.messages import (
    AnswerDraw,
    AnswerStandIn,
    Command,
    Confirm,
    Confirmed,
    DrawDeclined,
    DrawOffered,
    Ended,
    EndStall,
    Event,
    Forfeit,
    Left,
    OfferDraw,
    Play,
    Played,
    Redo,
    Replaced,
    Resign,
    SaveFailed,
    Stalled,
    TakenBack,
    Undo,
)
from tactrics.play.recent import recent_turns
from tactrics.play.seats import HUMAN, Seat, make_seats
from tactrics.play.session import Session
from tactrics.play.storage import FileStorage, Storage
from tactrics.play.thinking import Thought

__all__ = [
    "HUMAN",
    "AnswerDraw",
    "AnswerStandIn",
    "Command",
    "Confirm",
    "Confirmed",
    "DrawDeclined",
    "DrawOffered",
    "EndStall",
    "Ended",
    "Entry",
    "Event",
    "FileStorage",
    "Forfeit",
    "GameReview",
    "Hint",
    "Left",
    "OfferDraw",
    "Play",
    "Played",
    "Profile",
    "ProfileFile",
    "Puzzle",
    "Rating",
    "Redo",
    "Replaced",
    "Resign",
    "SaveFailed",
    "Seat",
    "Session",
    "Stalled",
    "Storage",
    "TakenBack",
    "Thought",
    "Undo",
    "daily_puzzle",
    "entry_of",
    "hint",
    "make_puzzle",
    "make_seats",
    "recent_turns",
]
