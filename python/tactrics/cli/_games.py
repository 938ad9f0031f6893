"""Printing the games of a record, as `show` and `analyse` do."""

import json
from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import Any

from tactrics._util.text import counted, printable
from tactrics.game import SEATS, Game, Reason

Shown = tuple[dict[str, Any], str]
"""As JSON and as text."""


def ending_of(game: Game) -> dict[str, Any]:
    reason = game.outcome.reason.value if game.outcome else None
    drawn = bool(game.outcome and game.outcome.is_draw)
    return {"winner": game.winner, "drawn": drawn, "reason": reason}


def emit_games(
    options: Namespace, results: Iterable[Shown], closing: Callable[[], Shown] = lambda: ({}, "")
) -> None:
    """Prints as the file is read, so that its size does not matter. `closing` comes last."""
    for number, (data, text) in enumerate(results):
        if options.json:
            print(", " if number else '{"games": [', json.dumps(data), sep="", end="")
        else:
            print(f"\n{text}" if number else text)
    data, text = closing()
    if options.json:
        print("]", *(f', "{key}": {json.dumps(value)}' for key, value in data.items()), "}", sep="")
    elif text:
        print(f"\n{text}")


def title_of(number: int, game: Game) -> str:
    result = "no result"
    if outcome := game.outcome:
        result = "drawn" if outcome.is_draw else "unfinished"
        result = result if outcome.winner is None else f"won by {SEATS[outcome.winner]}"
        if outcome.reason != Reason.HOME:
            result += f" ({outcome.reason})"
    actions = counted(len(game.actions), "action")
    return printable(f"Game {number}: {' v '.join(game.names)}, {actions}, {result}")
