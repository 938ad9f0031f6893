"""From the set-up flags, position text or a file to the game that a command is about."""

import os
import re
from argparse import Namespace
from collections.abc import Iterator
from itertools import chain
from typing import Any

from tactrics.errors import NotationError, SettingError
from tactrics.game import (
    CARRIED,
    Game,
    Position,
    Rules,
    listed_starts,
    position_in,
    preset,
    read_games,
    rules_from,
    start_towers,
    stated_rules,
)

SETUP_FLAGS = ("players", "starts", "targets", *CARRIED, "preset")

_PATH = re.compile(r"(?!.*\.{3})\S+|.*\.tgn", re.IGNORECASE)
"""One word without a board's runs of dots, or anything with a record's suffix."""


def rules_of(options: Namespace, start: Position) -> Rules:
    """Those that `start` carries, with the flags' standoff rule and turn cap."""
    limits = {name: getattr(options, name, None) for name in ("standoff", "max_turns")}
    return rules_from(start, stated_rules(None, **limits))


def game_of(options: Namespace, start: Position) -> Game:
    return Game(start, rules=rules_of(options, start))


def check_no_setup(options: Namespace, source: str) -> None:
    for name in (*SETUP_FLAGS, "position", "standoff"):
        if getattr(options, name, None) is not None:
            raise SettingError(f"--{name} does not go with {source}, which has its own set-up")


def records_of(options: Namespace) -> Iterator[tuple[int, Game]] | None:
    """The source's games with their numbers, unless it is a position."""
    text = options.source
    if text is None or not (os.path.exists(text) or _PATH.fullmatch(text)) or position_in(text):
        if options.game is not None:
            raise SettingError("--game chooses among the games of a record or a run")
        return None
    check_no_setup(options, "a record")
    if game := chosen_game(text, options.game):
        return iter([(options.game, game)])
    games = enumerate(read_games(text), 1)
    for first in games:
        return chain([first], games)
    raise NotationError(f"{text} holds no game")


def chosen_game(source: str, number: int | None) -> Game | None:
    """The game that `--game` names. A run has too many to take them all."""
    if number is None:
        if os.path.isdir(source) or "://" in source:
            raise SettingError(f"{source} is a folder: name one game of its run, as in --game 0")
        return None
    from tactrics.selfplay import game_in

    return game_in(source, number)


def _position(text: str) -> Position:
    """Position text, or a file with that or with one game, whose last position counts."""
    if os.path.exists(text) or ("." in text and _PATH.fullmatch(text)):
        return position_in(text) or Game.load(text).position
    return Position.parse(text)


def _flags(options: Namespace) -> dict[str, Any]:
    return {name: value for name in SETUP_FLAGS if (value := getattr(options, name)) is not None}


def agreeing(position: Position, options: Namespace, source: str) -> Position:
    """The position, unless a set-up flag says something else of the game than it does."""
    for name, value in _flags(options).items():
        if not _has(position, name, value):
            raise SettingError(f"--{name} {value} does not go with {source}")
    return position


def _has(position: Position, flag: str, value: Any) -> bool:
    if flag == "house":
        return position.house == Rules(minority="action", house=value).house
    if flag == "preset":
        return (start_towers(position), position.targets) == (
            start_towers(preset(value)),
            preset(value).targets,
        )
    own = start_towers(position) if flag == "starts" else getattr(position, flag)
    return str(own) == str(value).strip().lower()


def starts_of(options: Namespace, players: int = 2) -> list[Position]:
    """As `start_of`, but a file may hold many."""
    if options.position is None or not os.path.exists(options.position):
        return [start_of(options, players=players)]
    starts = listed_starts(options.position)
    return [agreeing(start, options, "this position text") for start in starts]


def start_of(options: Namespace, text: str | None = None, players: int = 2) -> Position:
    """The position that `text` or the flags give; failing all, the start for `players`."""
    given = _flags(options)
    if text is not None and options.position is not None:
        raise SettingError("give the position once, with or without --position")
    if (text := options.position if text is None else text) is None:
        if "preset" in given:
            rules = {name: given[name] for name in CARRIED if name in given}
            return agreeing(preset(given["preset"], **rules), options, "this preset")
        counted = given.keys() & {"players", "starts", "targets"}
        return Position.start(**given if counted else {"players": players, **given})
    return agreeing(_position(text), options, "this position text")
