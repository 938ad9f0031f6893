"""The search at every kind of table, against an earlier release and against itself.

    python benches/reach.py --before "OLD/bin/python -m tactrics engine"

At the default time and number of games it takes many hours.
"""

import argparse
import shlex
import subprocess
from collections.abc import Callable
from functools import partial
from typing import Any

import calibration
import strength
import tactrics as tx
from measuring import heading, row
from strength import NO_CAP, RULE, shown
from tactrics import books
from tactrics._util.intervals import wilson

FIELD = ("level9", "search:nodes=2000,eval=hand", "greedy", "level8", "sprint")
"""Opponents with unlike habits. A table takes as many as it has other seats."""


class Before:
    """One process for all games, since `ugi:` starts one for each game and gives it 100 ms."""

    def __init__(self, command: str, ms: int) -> None:
        pipes: Any = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        self._process, self._ms = (
            subprocess.Popen(shlex.split(command), text=True, bufsize=1, **pipes),
            ms,
        )
        print(f"setoption name Standoff value {RULE}", file=self._process.stdin)

    def choose(self, game: tx.Game) -> list[tx.Action]:
        moves = " ".join(",".join(map(str, turn.actions)) for turn in game.turns())
        asked = f"position fen {game.start} moves {moves}\ngo movetime {self._ms}"
        print(asked, file=self._process.stdin)
        best = next(line for line in self._process.stdout or () if line.startswith("bestmove"))
        return list(map(tx.Action, best.split()[1].split(",")))


def matches(options: argparse.Namespace) -> dict[str, Callable[[], None]]:
    ours = f"search:ms={options.ms}"

    def play(name: str, bots: list[Any], players: int = 2, **setup: Any) -> None:
        start = tx.Position.start(players, **setup)
        found = tx.match(
            bots, options.games, start=start, standoff=RULE, max_turns=NO_CAP, threads=1
        ).standings[0]
        elo = (
            shown(found.elo, "+.0f")
            if players == 2
            else f"{found.score.value * players:.2f} times even"
        )
        row(name, players, found.games, shown(found.score), elo)

    def before(players: int, targets: str | None = None) -> None:
        bots = [ours, Before(options.before, options.ms)]
        play(f"before, targets {targets or 'opposite'}", bots, players, targets=targets)

    def riders(players: int) -> None:
        play("`riders=off`", [ours, f"{ours},riders=off"], players, variant="advanced")

    def time() -> None:
        short = max(options.ms // 10, 1)
        play(
            f"`tournament`: `ms={10 * short}` against `ms={short}`",
            [f"search:ms={10 * short}", f"search:ms={short}"],
            house="tournament",
        )

    def threads() -> None:
        play(
            "`tournament`: two threads against one", [f"{ours},threads=2", ours], house="tournament"
        )

    def field() -> None:
        rival, games = Before(options.before, options.ms), options.games
        for name, bot in (("now", tx.make_bot(ours)), ("before", rival)):
            share = sum(in_the_field(bot, 4, seed) for seed in range(games)) / games
            row(
                f"a mixed field: {name}",
                4,
                games,
                shown(wilson(share, games)),
                f"{4 * share:.2f} times even",
            )

    return {
        **{f"seats-{players}": partial(before, players) for players in (2, 3, 4, 6)},
        "edges": partial(before, 2, "pd"),
        "centre": partial(before, 2, "jj"),
        **{f"riders-{players}": partial(riders, players) for players in (2, 4)},
        "time": time,
        "threads": threads,
        "field": field,
        "chances": calibration.check,
        "levels": strength.levels,
    }


def in_the_field(bot: Any, players: int, seed: int) -> float:
    """The bot's share of one game. The seed turns the seats and the opponents round."""
    seat, start, rules = seed % players, tx.Position.start(players), tx.Rules(standoff=RULE)
    game = tx.Game(next(books.for_a_match(start, rules, seed, 1)), standoff=RULE, max_turns=NO_CAP)
    seated = [tx.make_bot(FIELD[(seed + other) % len(FIELD)], seed) for other in range(players)]
    seated[seat] = bot
    while not game.outcome:
        for action in seated[game.position.mover].choose(game):
            game.play(action)
    return 1 / players if game.winner is None else float(game.winner == seat)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="default: all")
    parser.add_argument("--before", required=True, help="the earlier release's UGI command")
    parser.add_argument("--ms", type=int, default=100)
    parser.add_argument("--games", type=int, default=400)
    parts = matches(given := parser.parse_args())
    heading("Against", "Seats", "Games", "Score", "Lead")
    for part in given.parts or parts:
        parts[part]()
