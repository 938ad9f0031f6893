"""Stored games of either kind, a run's folder or a `.tgn` file, as the core takes them."""

import os
from array import array
from collections.abc import Iterable, Iterator
from itertools import accumulate

from tactrics import _native
from tactrics._util.files import StrPath
from tactrics._util.seeds import chunks
from tactrics.bots import YIELDED
from tactrics.errors import SettingError
from tactrics.game import Game, Outcome, Reason, read_games
from tactrics.selfplay._dataset import Dataset

_AT_ONCE = 1024
_REASONS = list(Reason)


def is_run(source: StrPath) -> bool:
    return os.path.isdir(source) or "://" in str(source)


def games_of(source: StrPath) -> Iterator[Game]:
    return iter(Dataset(source)) if is_run(source) else read_games(source)


def game_in(source: StrPath, number: int) -> Game:
    """A run's game of that number, which counts from 0, or a record's, which counts from 1."""
    if is_run(source):
        return Dataset(source).game(number)
    count = 0
    for count, game in enumerate(read_games(source), 1):
        if count == number:
            return game
    raise SettingError(f"{source} has no game {number}: its games count from 1 to {count:,}")


def _outcome(game: Game) -> Outcome:
    """A game that has no result, or was cut off at no cap of its own, counts as abandoned."""
    outcome = game.outcome
    if outcome is None or (outcome.reason == Reason.CAP and game.state.outcome is None):
        return Outcome(None, Reason.ABANDONED)
    return outcome


def _columns(games: list[Game]) -> _native.Games:
    outcomes, starts = list(map(_outcome, games)), dict[object, int]()
    indices = [starts.setdefault((game.start, game.rules), len(starts)) for game in games]
    firsts = {index: game.first_state for index, game in zip(indices, games, strict=True)}
    slots = (map(_native.Position.slot, game.positions, game.actions) for game in games)
    columns = {
        "start_indices": array("I", indices),
        "numbers": array("Q", range(len(games))),
        "actions": array("B", (slot for game in slots for slot in game)),
        "ends": array("Q", accumulate(game.action_count for game in games)),
        "winners": array("b", (-1 if end.winner is None else end.winner for end in outcomes)),
        "reasons": array("B", (_REASONS.index(end.reason) for end in outcomes)),
        "turns": array("I", (game.turns_played for game in games)),
        "yielded": array("b", (YIELDED in game.tags for game in games)),
    }
    unknown = dict.fromkeys(("chances", "random", "targets"), b"")
    return _native.Games([*firsts.values()], {k: bytes(v) for k, v in columns.items()} | unknown)


def shards_of(games: Iterable[Game]) -> Iterator[tuple[list[Game], _native.Games]]:
    """Batches of games with the same seats and variant, without those over from the start."""
    for some in chunks((game for game in games if not game.first_state.outcome), _AT_ONCE):
        alike = dict[object, list[Game]]()
        for game in some:
            alike.setdefault((game.start.players, game.start.variant), []).append(game)
        yield from ((group, _columns(group)) for group in alike.values())
