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
    """Games a second of the smallest search that is clearly as strong as the old `nodes=8000`."""
    for nodes in (1, 30, 100, 300, 1000, 3000):
        bots = f"search:nodes={nodes}", old("nodes=8000")
        score = tx.match(bots, 400, standoff=RULE, max_turns=NO_CAP).standings[0].score
        if score.low > 0.5:
            break

    def rate(bot: str, games: int, *release: str) -> float:
        words = ["selfplay", "--bots", bot, "--games", games, "--threads", 1, "--json"]
        return float(games / json.loads(output(["env", *release, *COMMAND, *words]))["seconds"])

    ours, base = side_by_side(
        partial(rate, bots[0], 1000), partial(rate, "search:nodes=8000", 50, f"PYTHONPATH={FOLDER}")
    )
    heading("Bot", "Score against old `nodes=8000`", "Games a second", "Old", "Ratio")
    row(f"`{bots[0]}`", shown(score), f"{ours:.0f}", f"{base:.1f}", f"{ours / base:.1f}")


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
