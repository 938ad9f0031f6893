"""Where a session's game is kept."""

import os
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Protocol

import platformdirs

from tactrics._util.files import StrPath
from tactrics.errors import NotationError
from tactrics.game import Game, read_games

MOST_LISTED = 1000


class Storage(Protocol):
    """Anything that can keep a game."""

    def keep(self, game: Game) -> None:
        """Stores the game in place of its earlier state, or raises an `OSError`."""


def home() -> Path:
    return Path(os.environ.get("TACTRICS_HOME") or platformdirs.user_data_dir("tactrics", False))


def games_folder() -> Path:
    return home() / "games"


def records_in(folder: StrPath) -> list[str]:
    """The paths of a folder's `.tgn` files, the last changed first."""
    found = []
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            try:
                if entry.name.lower().endswith(".tgn") and entry.is_file():
                    found.append((entry.stat().st_mtime_ns, entry.path))
            except OSError:
                continue
    return [path for _, path in sorted(found, reverse=True)]


def listed_games(path: Path) -> list[Game]:
    """A file's games, and one more than can be listed if it has that many."""
    if not (games := list(islice(read_games(path), MOST_LISTED + 1))):
        raise NotationError(f"{path} holds no game")
    return games


def kept_games() -> list[str]:
    """Autosaved games, the last played first."""
    return records_in(games_folder())


class FileStorage:
    """One `.tgn` file, by default a new one among the user's games. An empty game makes none."""

    def __init__(self, path: StrPath | None = None) -> None:
        name = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}.tgn"
        self.path = games_folder() / name if path is None else Path(path)

    def keep(self, game: Game) -> None:
        if game.actions or self.path.exists():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            game.save(self.path)
