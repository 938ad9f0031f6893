"""Today's search against that of release 0.1, which never gives up a hold here.

The old release is built from this clone's history into `target/baseline`, and plays through
`baseline_adapter.py` as a UGI program. Give a number of games; the default is 400.
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import tactrics as tx
from measuring import heading, row
from strength import COLUMNS, NO_CAP, shown

COMMIT = "5ef1f01"
ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "target" / "baseline"


def build() -> None:
    if not (FOLDER / "tactrics").exists():
        source = f"git+{ROOT.as_uri()}@{COMMIT}"
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--target", os.fspath(FOLDER), source], check=True)


def old(ms: int) -> str:
    adapter = Path(__file__).with_name("baseline_adapter.py")
    words = [sys.executable, adapter, FOLDER, f"search:ms={ms},patience=1000"]
    return "ugi:" + shlex.join(map(str, words))


if __name__ == "__main__":
    build()
    heading("Rule", *COLUMNS)
    for ms, old_ms, rule in [
        (10, 100, "nearest:10"),
        (100, 100, "nearest:10"),
        (100, 10, "draw:10"),
    ]:
        games, bots = int([*sys.argv, "400"][1]), [f"search:ms={ms}", old(old_ms)]
        result = tx.match(bots, games, standoff=rule, max_turns=NO_CAP)
        if result.forfeits:
            sys.exit(f"a forfeit spoils the measurement: {result.forfeits[0]}")
        found = result.standings[0]
        counts = found.wins, found.losses, found.draws, found.unfinished
        names = f"`{bots[0]}`", f"0.1's `search:ms={old_ms}`"
        row(f"`{rule}`", *names, *counts, shown(found.score), shown(found.elo, "+.0f"))
