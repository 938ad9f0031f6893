"""The installed build against the yardstick, python-chess and a bare Python."""

import json
import random
import sys
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from statistics import median
from typing import Any

import chess
import tactrics as tx
from measuring import (
    COMMAND,
    built_yardstick,
    cpu,
    heading,
    output,
    peak_megabytes,
    row,
    seconds,
    side_by_side,
    yardstick_rate,
)
from tactrics import _native, selfplay

PLACINGS = 25_827_165
LEVELS = ("avx2", "portable")
GAMES = {"random": 600_000, "quick": 200_000, "greedy": 60_000}


def rate(bot: str, threads: int = 1, players: int = 2) -> float:
    games = GAMES[bot] * threads * 4 // players**2
    summary = selfplay.run(games, bot, start=tx.Position.start(players), threads=threads)
    return summary.actions_per_second if bot == "random" else summary.turns_per_second


def our_loop() -> None:
    for _ in range(5000):
        position = tx.Position.start()
        for _ in range(200):
            legal = position.legal_actions()
            position = position.play(random.choice(legal)) if legal else tx.Position.start()


def chess_loop() -> None:
    for _ in range(100):
        board = chess.Board()
        for _ in range(200):
            if legal := list(board.legal_moves):
                board.push(random.choice(legal))
            else:
                board.reset()


def one_round(yardstick: Path) -> dict[str, tuple[str, float, float]]:
    """For each work: its unit, our rate and the baseline's."""
    lines = output([yardstick, "perft", "random", "table", "quick", "greedy"]).splitlines()
    yard, start = {line.split()[0]: float(line.split()[1]) for line in lines}, tx.Position.start()
    perft = 1_006_443_372 / seconds(lambda: tx.perft(start, 9))
    found = {"perft 9": ("sequences", perft, yard["perft"])}
    units, alone = {"random": "actions", "quick": "turns", "greedy": "turns"}, {}
    for bot, unit in units.items():
        alone[bot] = rate(bot)
        found[f"`{bot}` self-play"] = unit, alone[bot], yard[bot]
        found[f"`{bot}`, two threads against one"] = unit, rate(bot, threads=2), alone[bot]
    table = PLACINGS / seconds(lambda: _native.build_table("l")), PLACINGS / yard["table"]
    return found | {
        "`random`, six players against two": ("actions", rate("random", 1, 6), alone["random"]),
        "a distance table, two threads": ("placings", *table),
        "a Python loop against python-chess": (
            "moves",
            1e6 / seconds(our_loop),
            2e4 / seconds(chess_loop),
        ),
    }


def instruction_sets(yardstick: Path) -> None:
    """The work that runs in lanes, as it would on a CPU without AVX-512, or without AVX2."""

    def ours(level: str, words: str, figure: Callable[[Any], float]) -> Callable[[], float]:
        command = ["env", f"TACTRICS_CPU={level}", *COMMAND, *words.split(), "--json"]
        return lambda: figure(json.loads(output(command)))

    def compare(work: str, words: str, figure: Callable[[Any], float]) -> None:
        base, *rates = side_by_side(
            lambda: yardstick_rate(yardstick, work),
            *(ours(level, words, figure) for level in LEVELS),
        )
        row(work, *(f"{rate / base:.2f}" for rate in rates))

    heading("Against the yardstick", *LEVELS)
    compare("perft", "perft 9", lambda found: found["count"] / found["seconds"])
    games = "selfplay --bots random --games 100000 --threads 1"
    compare("random", games, itemgetter("actions_per_second"))


def main(yardstick: Path) -> None:
    def python(*words: str) -> Callable[[], float]:
        return lambda: 1000 * seconds(lambda: output([sys.executable, *words]))

    heading("Work", "Tactrics", "Baseline", "Ratio", "Cycles each")
    rounds = [one_round(yardstick) for _ in range(5)]
    for work, (unit, _, _) in rounds[0].items():
        ours, base = median(r[work][1] for r in rounds), median(r[work][2] for r in rounds)
        # At the clock speed that the system reports, for one thread.
        cycles = (
            f"{float(cpu('cpu MHz')) * 1e6 / ours:,.1f}"
            if cpu("cpu MHz") and "threads" not in work
            else ""
        )
        row(work, f"{ours:,.0f} {unit}/s", f"{base:,.0f}", f"{ours / base:.2f}", cycles)
    build = "import tactrics; tactrics._native.build_table('l')"
    row(
        "peak memory while building a table",
        f"{peak_megabytes([sys.executable, '-c', build]):.0f} MB",
        "",
        "",
        "",
    )
    launches = (
        python("-c", "pass"),
        python("-c", "import tactrics"),
        python("-m", "tactrics", "--help"),
    )
    bare, *times = side_by_side(*launches, rounds=30)
    for work, time in zip(["`import tactrics`", "`tactrics --help`"], times, strict=True):
        row(
            f"{work}, time against `python -c pass`",
            f"{time:.1f} ms",
            f"{bare:.1f} ms",
            f"{time / bare:.2f}",
            "",
        )


if __name__ == "__main__":
    with built_yardstick() as built:
        main(built)
        instruction_sets(built)
