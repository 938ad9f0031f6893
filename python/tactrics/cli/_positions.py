"""Commands about one position or record: `show`, `solve` and `perft`."""

import time
from argparse import Namespace
from itertools import starmap
from typing import Any

from tactrics import _native
from tactrics._util.text import counted
from tactrics.cli._games import emit_games, ending_of, title_of
from tactrics.cli._output import emit, warn_if_debug
from tactrics.cli._setups import game_of, records_of, start_of
from tactrics.game import SEATS, Game


def _game_of(options: Namespace) -> Game:
    return game_of(options, start_of(options, options.source))


def _clock(game: Game) -> str:
    if game.clock is None:
        return ""
    records = ", ".join(f"{seat} {pips}" for seat, pips in zip(SEATS, game.records, strict=False))
    left = counted(game.clock, "turn")
    return f"Standoff rule {game.standoff}: {left} on the clock; records in pips {records}\n"


def show(options: Namespace) -> None:
    def shown(number: int, game: Game) -> tuple[dict[str, Any], str]:
        position, actions = game.position, list(map(str, game.actions))
        data = {"position": str(position), "start": str(game.start), "actions": actions}
        notes = {
            **ending_of(game),
            "standoff": game.standoff,
            "pips": [_native.pips(position, seat) for seat in range(position.players)],
            "records": game.records,
            "stalled": game.stalled,
            "clock": game.clock,
            "names": game.names,
            "tags": game.tags,
            "comments": game.comments,
        }
        title = f"{title_of(number, game)}\n" if games else ""
        return data | notes, f"{title}{position.diagram()}\n{_clock(game)}{position}"

    games = records_of(options)
    start = None if games else start_of(options, options.source)
    if start and "komi" in start.house and options.standoff is None:
        # It makes no game without a standoff rule, but it can be looked at.
        data: dict[str, Any] = {
            "position": str(start),
            "start": str(start),
            "actions": [],
            "winner": start.winner,
        }
        emit_games(options, [(data, f"{start.diagram()}\n{start}")])
        return
    emit_games(options, starmap(shown, games or [(1, _game_of(options))]))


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
