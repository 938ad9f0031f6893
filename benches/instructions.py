"""Instruction counts under Valgrind, which repeat on a noisy machine.

It fails if a count is 3% above instructions.json; `--save` writes that file anew. Counts belong to
one compiler and instruction set, so save before a change and compare after it.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

import tactrics as tx
from measuring import heading, row

BASELINE = Path(__file__).with_suffix(".json")
SETUP = "import tactrics as tx, tactrics.selfplay as s; p = tx.Position.start(); s.run(1)"
WORK = {
    "perft 8": "tx.perft(p, 8)",
    "5,000 random games": "s.run(5000, 'random', threads=1)",
    "10,000 quick games": "s.run(10000, 'quick', threads=1)",
    "3,000 greedy games": "s.run(3000, 'greedy', threads=1)",
    "a search of a million boards": "tx.make_bot('search:nodes=1000000', 0).choose(p)",
    "a distance table": "tx._native.build_table('l')",
    "100,000 Python moves": "[p.play(p.legal_actions()[0]) and 0 for _ in range(100000)]",
}


def instructions(code: str) -> int:
    tool = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--cachegrind-out-file=/dev/null"]
    command = ["env", "PYTHONHASHSEED=0", *tool, sys.executable, "-c", f"{SETUP}; {code}"]
    log = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    return int(re.findall(r"I\s+refs:\s+([\d,]+)", log)[0].replace(",", ""))


def main() -> int:
    tx.distance(tx.Position.start())
    heading("Work", "Instructions", "Against the saved count")
    idle = instructions("pass")
    counts = {name: instructions(code) - idle for name, code in WORK.items()}
    if "--save" in sys.argv:
        BASELINE.write_text(json.dumps(counts, indent=2) + "\n")
    saved = json.loads(BASELINE.read_text())
    for name, count in counts.items():
        row(name, f"{count:,}", f"{count / saved[name]:.3f}")
    return any(count > 1.03 * saved[name] for name, count in counts.items())


if __name__ == "__main__":
    sys.exit(main())
