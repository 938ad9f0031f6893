"""A game in hand, for a front end to show: commands go in, and events come out.

docs/python.md has an example.
"""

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
    "Event",
    "FileStorage",
    "Forfeit",
    "OfferDraw",
    "Play",
    "Played",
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
    "make_seats",
]
