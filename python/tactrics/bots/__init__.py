"""Whatever takes a seat, and the loop in which bots take turns. `policies` needs NumPy."""

from tactrics._native import BotSpec
from tactrics.bots._bot import (
    LEVELS,
    Bot,
    Given,
    History,
    Player,
    as_game,
    history,
    make_bot,
    spec_of,
)
from tactrics.bots._entrants import Entrant, built_in, canonical, entrants, fingerprints
from tactrics.bots._fingerprints import Fingerprint, difference
from tactrics.bots._levels import LADDER, RATINGS
from tactrics.bots._loading import is_policy, load
from tactrics.bots._turns import YIELDED, BotGame, ask, mark_yielded, play_on, play_turns, seated
from tactrics.game import TimeLeft

__all__ = [
    "LADDER",
    "LEVELS",
    "RATINGS",
    "YIELDED",
    "Bot",
    "BotGame",
    "BotSpec",
    "Entrant",
    "Fingerprint",
    "Given",
    "History",
    "Player",
    "TimeLeft",
    "as_game",
    "ask",
    "built_in",
    "canonical",
    "difference",
    "entrants",
    "fingerprints",
    "history",
    "is_policy",
    "load",
    "make_bot",
    "mark_yielded",
    "play_on",
    "play_turns",
    "seated",
    "spec_of",
]
