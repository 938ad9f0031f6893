"""Today's search against that of release 0.1, which never gives up a hold here.

The old release is built from this clone's history into `target/baseline`, and plays through
`baseline_adapter.py` as a UGI program.
"""

import json
import os
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

import tactrics as tx
from measuring import COMMAND, chosen, heading, output, row, side_by_side
from strength import COLUMNS, NO_CAP, RULE, play, shown

COMMIT = "5ef1f01"
ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "target" / "baseline"


def old(limit: str) -> str:
    """The old search's name as a bot."""
    if not (FOLDER / "tactrics").exists():
        source = f"git+{ROOT.as_uri()}@{COMMIT}"
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--target", os.fspath(FOLDER), source], check=True)
    adapter = Path(__file__).with_name("baseline_adapter.py")
    words = [sys.executable, adapter, FOLDER, f"search:{limit},patience=1000"]
    return "ugi:" + shlex.join(map(str, words))


def against_old(ms: int, old_ms: int, rule: str = RULE, players: int = 2) -> None:
    heading(*COLUMNS)
    play(
        f"search:ms={ms}",
        old(f"ms={old_ms}"),
        players=players,
        rule=rule,
        called=f"old `ms={old_ms}`",
    )


def selfplay() -> None:
    """Games a second under the rulebook, of cheap bots that beat the old `nodes=8000`."""

    def played(bot: str, games: int, *release: str) -> Any:
        words = ["selfplay", "--bots", bot, "--games", games, "--threads", 1, "--json"]
        return json.loads(output(["env", *release, *COMMAND, *words]))

    def rate(bot: str, games: int, *release: str) -> float:
        return float(games / played(bot, games, *release)["seconds"])

    heading("Bot", "Score against old", "Games a second", "Old", "Ratio", "Unfinished")
    for bot in ("amateur:sense=90,width=1,error=30", "search:nodes=1"):
        result = tx.match([bot, old("nodes=8000")], 400, standoff=RULE, max_turns=NO_CAP)
        ours, base = side_by_side(
            partial(rate, bot, 1000), partial(rate, "search:nodes=8000", 50, f"PYTHONPATH={FOLDER}")
        )
        rates = f"{ours:.0f}", f"{base:.1f}", f"{ours / base:.1f}"
        unfinished = played(bot, 1000)["unfinished"] / 1000
        row(f"`{bot}`", shown(result.standings[0].score), *rates, f"{unfinished:.0%}")


if __name__ == "__main__":
    chosen(
        {
            "tenth": partial(against_old, 10, 100),
            "equal": partial(against_old, 100, 100),
            "draw": partial(against_old, 100, 10, "draw:10"),
            "three": partial(against_old, 100, 100, players=3),
            "six": partial(against_old, 100, 100, players=6),
            "selfplay": selfplay,
        }
    )
