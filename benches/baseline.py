"""Today's search against that of release 0.1, which never gives up a hold here.

The old release is built from this clone's history into `target/baseline`, and plays through
`baseline_adapter.py` as a UGI program.
"""

import os
import shlex
import subprocess
import sys
from functools import partial
from pathlib import Path

from measuring import chosen, heading
from strength import COLUMNS, RULE, play

COMMIT = "5ef1f01"
ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "target" / "baseline"


def old(ms: int) -> str:
    """The old search's name as a bot."""
    if not (FOLDER / "tactrics").exists():
        source = f"git+{ROOT.as_uri()}@{COMMIT}"
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--target", os.fspath(FOLDER), source], check=True)
    adapter = Path(__file__).with_name("baseline_adapter.py")
    words = [sys.executable, adapter, FOLDER, f"search:ms={ms},patience=1000"]
    return "ugi:" + shlex.join(map(str, words))


def against_old(ms: int, old_ms: int, rule: str = RULE, players: int = 2) -> None:
    heading(*COLUMNS)
    play(f"search:ms={ms}", old(old_ms), players=players, rule=rule, called=f"old `ms={old_ms}`")


if __name__ == "__main__":
    chosen(
        {
            "tenth": partial(against_old, 10, 100),
            "equal": partial(against_old, 100, 100),
            "draw": partial(against_old, 100, 10, "draw:10"),
            "three": partial(against_old, 100, 100, players=3),
            "six": partial(against_old, 100, 100, players=6),
        }
    )
