"""Rules, positions, games, outcomes and records. `states` and `geometry` need NumPy."""

from tactrics._native import Action, GameState, Outcome, Position, Rules
from tactrics.game._annotations import GLYPHS, Comment, nags_text
from tactrics.game._game import Game, Node, games_in, position_in, read_games, write_games
from tactrics.game._main_line import Turn
from tactrics.game._moves import move_text, play_move
from tactrics.game._names import SEATS, TOWERS, VARIANTS
from tactrics.game._reason import Reason
from tactrics.game._records.termination import TERMINATION
from tactrics.game._rules import CARRIED, capped, rules_from, stated_rules, wants_clock
from tactrics.game._setups import PRESETS, preset, standard, start_towers, with_towers
from tactrics.game._starts import Starts, checked_start, listed_starts, ruled_starts
from tactrics.game._time_control import TimeLeft, after_turn, time_control

__all__ = [
    "CARRIED",
    "GLYPHS",
    "PRESETS",
    "SEATS",
    "TERMINATION",
    "TOWERS",
    "VARIANTS",
    "Action",
    "Comment",
    "Game",
    "GameState",
    "Node",
    "Outcome",
    "Position",
    "Reason",
    "Rules",
    "Starts",
    "TimeLeft",
    "Turn",
    "after_turn",
    "capped",
    "checked_start",
    "games_in",
    "listed_starts",
    "move_text",
    "nags_text",
    "play_move",
    "position_in",
    "preset",
    "read_games",
    "ruled_starts",
    "rules_from",
    "standard",
    "start_towers",
    "stated_rules",
    "time_control",
    "wants_clock",
    "with_towers",
    "write_games",
]
