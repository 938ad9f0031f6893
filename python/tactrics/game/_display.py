"""A game as a picture and as a table."""

from contextlib import suppress
from typing import Any

from tactrics._util.tables import arrow_table
from tactrics.errors import SettingError
from tactrics.game._game_tree import GameTree


def svg(game: GameTree) -> str:
    with suppress(SettingError):  # The tag may be somebody's own.
        return game.position.svg(game.tags.get("Colours", "").lower().split())
    return game.position.svg()


def table(game: GameTree) -> Any:
    steps = [game.step(number) for number in range(game.action_count)]
    return arrow_table(
        turn=("int64", [position.turn for position, _ in steps]),
        seat=("int64", [position.mover for position, _ in steps]),
        action=("string", [str(action) for _, action in steps]),
        position=("string", list(map(str, game.positions[1:]))),
        comment=("string", [game.comments.get(1 + number) for number in range(len(steps))]),
    )
