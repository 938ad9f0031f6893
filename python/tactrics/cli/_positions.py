"""Commands about one position or record: `show`, `analyse`, `solve` and `perft`."""

import json
import os
import re
import time
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from tactrics import _native, analysis
from tactrics._checks import SEATS
from tactrics._text import counted, printable
from tactrics.cli._shared import SETUP_FLAGS, emit, start_of, warn_if_debug
from tactrics.errors import NotationError, SettingError
from tactrics.game import Game, read_games

_PATH = re.compile(r"(?!.*\.{3})\S+|.*\.tgn", re.IGNORECASE)
"""One word without a board's runs of dots, or anything with a record's suffix."""


def _records(options: Namespace) -> Iterator[Game] | None:
    """The games of the source if it names a file: if it exists, or cannot be position text."""
    text = options.source
    if text is None or not (os.path.exists(text) or _PATH.fullmatch(text)):
        return None
    for name in (*SETUP_FLAGS, "position"):
        if getattr(options, name) is not None:
            raise SettingError(f"--{name} does not go with a record, which has its own set-up")
    games = read_games(text)
    for first in games:
        return chain([first], games)
    raise NotationError(f"{text} holds no game")


def _emit_games(options: Namespace, results: Iterable[tuple[dict[str, Any], str]]) -> None:
    """Prints as the file is read, so that its size does not matter."""
    for number, (data, text) in enumerate(results):
        if options.json:
            print(", " if number else '{"games": [', json.dumps(data), sep="", end="")
        else:
            print("\n" * (number > 0) + text)
    print("]}\n" if options.json else "", end="")


def _title(number: int, game: Game) -> str:
    result = "no result" if game.winner is None else f"won by {SEATS[game.winner]}"
    actions = counted(len(game.actions), "action")
    return printable(f"Game {number}: {' v '.join(game.names)}, {actions}, {result}")


def show(options: Namespace) -> None:
    def shown(number: int, game: Game) -> tuple[dict[str, Any], str]:
        position, actions = game.position, list(map(str, game.actions))
        data = {"position": str(position), "start": str(game.start), "actions": actions}
        notes = {
            "winner": game.winner,
            "names": game.names,
            "tags": game.tags,
            "comments": game.comments,
        }
        title = f"{_title(number, game)}\n" if games else ""
        return data | notes, f"{title}{position.diagram()}\n{position}"

    games = _records(options)
    source = games or [Game(start_of(options, options.source))]
    _emit_games(options, (shown(*numbered) for numbered in enumerate(source, 1)))


def _reviewed(number: int, game: Game, bot: str) -> tuple[dict[str, Any], str]:
    turns = [turn.as_dict() for turn in analysis.review(game, bot)]
    lines = [_title(number, game), "Turn  Played         Chance  Loss"]
    for turn in turns:
        played, best = turn["played"], turn["best"]
        better = f"  {turn['verdict']}; better is {best['turns'][0]}" if turn["verdict"] else ""
        figures = f"{played['chance']:6.0%} {turn['loss']:5.0%}"
        lines.append(
            f"{turn['turn']:4}  {SEATS[turn['seat']]} {played['turns'][0]:12} {figures}{better}"
        )
    return {"names": game.names, "winner": game.winner, "turns": turns}, "\n".join(lines)


def analyse(options: Namespace) -> None:
    if games := _records(options):
        bot = "search:ms=100" if options.bot is None else options.bot
        _emit_games(options, (_reviewed(number, game, bot) for number, game in enumerate(games, 1)))
        return
    position = start_of(options, options.source)
    bot = "search:ms=1000" if options.bot is None else options.bot
    found = analysis.analyse(position, bot, lines=options.lines).as_dict()
    lines = [position.diagram(), f"Depth {found['depth']} turns, {found['nodes']:,} boards"]
    for line in found["lines"]:
        turns = (f"{turn}. {actions}" for turn, actions in enumerate(line["turns"], position.turn))
        lines.append(f"{SEATS[position.mover]} wins {line['chance']:4.0%}  {'  '.join(turns)}")
    emit(options, found, "\n".join(lines))


def solve(options: Namespace) -> None:
    position = start_of(options, options.source, players=1)
    actions = list(map(str, _native.solve(position)))
    emit(
        options,
        {"position": str(position), "actions": actions, "length": len(actions)},
        " ".join(actions),
    )


def perft(options: Namespace) -> None:
    warn_if_debug()
    position, clock = start_of(options, options.source), time.perf_counter()
    count = _native.perft(position, options.depth)
    data = {"position": str(position), "depth": options.depth, "count": count}
    emit(options, data | {"seconds": time.perf_counter() - clock}, str(count))
