"""Any bytes are refused as a record, or are games that survive being written and read again."""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["tactrics"]):
    from tactrics.errors import NotationError
    from tactrics.game import Game, read_games


def check(path: Path, content: bytes) -> None:
    path.write_bytes(content)
    try:
        games = list(read_games(path))
    except NotationError:
        return
    for game in games:
        assert Game.parse(str(game)) == game


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup(sys.argv, lambda content: check(Path(folder, "game.tgn"), content))
        atheris.Fuzz()
