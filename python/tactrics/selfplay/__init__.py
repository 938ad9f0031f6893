"""Many games between bots, counted or stored. docs/selfplay/README.md is the manual."""

from tactrics.selfplay._batches import Batch
from tactrics.selfplay._collection import game_in, games_of, is_run, shards_of
from tactrics.selfplay._dataset import Dataset
from tactrics.selfplay._plan import Plan, planned
from tactrics.selfplay._playing import player_of
from tactrics.selfplay._results import Results
from tactrics.selfplay._run import Summary, run
from tactrics.selfplay._settings import Settings, described
from tactrics.selfplay._stores import store_at

__all__ = [
    "Batch",
    "Dataset",
    "Plan",
    "Results",
    "Settings",
    "Summary",
    "described",
    "game_in",
    "games_of",
    "is_run",
    "planned",
    "player_of",
    "run",
    "shards_of",
    "store_at",
]
