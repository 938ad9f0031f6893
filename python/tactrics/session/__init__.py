"""A game in hand, for a front end to show: commands go in, and events come out.

docs/python.md has an example.
"""

from tactrics.session._advice import Hint, hint
from tactrics.session._listing import Entry, entry_of
from tactrics.session._messages import (
    AnswerDraw,
    Command,
    Confirm,
    Confirmed,
    DrawDeclined,
    DrawOffered,
    Ended,
    Event,
    Forfeit,
    OfferDraw,
    Play,
    Played,
    Redo,
    Resign,
    SaveFailed,
    Stalled,
    TakenBack,
    Undo,
)
from tactrics.session._profile import Profile
from tactrics.session._profile_file import ProfileFile
from tactrics.session._puzzles import Puzzle, daily_puzzle, make_puzzle
from tactrics.session._rating import Rating
from tactrics.session._recent import recent_turns
from tactrics.session._reviewing import GameReview
from tactrics.session._seats import HUMAN, Seat, make_seats
from tactrics.session._session import Session
from tactrics.session._storage import FileStorage, Storage
from tactrics.session._thinking import Thought

__all__ = [
    "HUMAN",
    "AnswerDraw",
    "Command",
    "Confirm",
    "Confirmed",
    "DrawDeclined",
    "DrawOffered",
    "Ended",
    "Entry",
    "Event",
    "FileStorage",
    "Forfeit",
    "GameReview",
    "Hint",
    "OfferDraw",
    "Play",
    "Played",
    "Profile",
    "ProfileFile",
    "Puzzle",
    "Rating",
    "Redo",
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
