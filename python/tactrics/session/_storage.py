"""Where a session's game is kept."""

import os
import time
from pathlib import Path
from typing import Protocol

import platformdirs

from tactrics._files import StrPath
from tactrics.game import Game


class Storage(Protocol):
    def keep(self, game: Game) -> None:
        """Stores the game in place of its earlier state, or raises an `OSError`."""


def games_folder() -> Path:
    home = os.environ.get("TACTRICS_HOME") or platformdirs.user_data_dir("tactrics", False)
    return Path(home, "games")


def kept_games() -> list[Path]:
    """Autosaved games, the last played first."""
    try:
        return sorted(games_folder().glob("*.tgn"), key=os.path.getmtime, reverse=True)
    except OSError:
        return []


class FileStorage:
    """One `.tgn` file, by default a new one among the user's games. An empty game makes none."""

    def __init__(self, path: StrPath | None = None) -> None:
        name = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}.tgn"
        self.path = games_folder() / name if path is None else Path(path)

    def keep(self, game: Game) -> None:
        if game.actions or self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            game.save(self.path)
