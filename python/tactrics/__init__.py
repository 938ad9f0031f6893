"""An unofficial engine for Hans Beeftink's board game Tactrics Vortex: Crossing."""

from tactrics._native import VERSION as __version__
from tactrics._native import (
    Action,
    BotSpec,
    Outcome,
    Position,
    Rules,
    distance,
    perft,
    pips,
    puzzle,
    solve,
)
from tactrics.errors import (
    BotError,
    ClusterError,
    DataError,
    IllegalActionError,
    MissingExtraError,
    NotationError,
    ResourceError,
    ServerError,
    SettingError,
    TactricsError,
    TactricsWarning,
)

__all__ = [
    "LEVELS",
    "PRESETS",
    "Action",
    "BatchSearch",
    "Bot",
    "BotError",
    "BotSpec",
    "ClusterError",
    "DataError",
    "Explorer",
    "Game",
    "IllegalActionError",
    "MissingExtraError",
    "NotationError",
    "Outcome",
    "Position",
    "Reason",
    "ResourceError",
    "Rules",
    "ServerError",
    "SettingError",
    "TactricsError",
    "TactricsWarning",
    "__version__",
    "analyse",
    "balance",
    "distance",
    "make_bot",
    "match",
    "openings",
    "perft",
    "pips",
    "preset",
    "puzzle",
    "rate",
    "read_games",
    "review",
    "solve",
    "train",
    "write_games",
]

# What needs more of the standard library loads on first use, so that importing stays instant.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from tactrics.analysis import analyse, review
    from tactrics.arena import match, rate
    from tactrics.balancing import balance
    from tactrics.books import openings
    from tactrics.bots import LEVELS, Bot, make_bot
    from tactrics.bots.batch_search import BatchSearch
    from tactrics.explorer import Explorer
    from tactrics.game import PRESETS, Game, Reason, preset, read_games, write_games
    from tactrics.training import train
else:
    _MODULES = {"analysis", "arena", "balancing", "bots", "env", "game", "reference", "report"}
    _MODULES |= {"books", "explorer", "selfplay", "session", "training"}
    _HOMES = {
        **dict.fromkeys(["analyse", "review"], "analysis"),
        **dict.fromkeys(["match", "rate"], "arena"),
        **dict.fromkeys(["openings"], "books"),
        **dict.fromkeys(["balance"], "balancing"),
        **dict.fromkeys(["Explorer"], "explorer"),
        **dict.fromkeys(["BatchSearch"], "bots.batch_search"),
        **dict.fromkeys(["train"], "training"),
        **dict.fromkeys(["LEVELS", "Bot", "make_bot"], "bots"),
        **dict.fromkeys(
            ["Game", "PRESETS", "Reason", "preset", "read_games", "write_games"], "game"
        ),
    }

    def __getattr__(name):
        from importlib import import_module

        if name in _MODULES:
            return import_module(f"tactrics.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'tactrics' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"tactrics.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__():
        return __all__
