"""`engine`."""

import sys
from argparse import Namespace

from tactrics.cli._setups import rules_of, start_of
from tactrics.engine.commands import Engine

_LONGEST_LINE = 4_000_000


def engine(options: Namespace) -> None:
    def send(line: str) -> None:
        print(line, flush=True)

    served = Engine(start := start_of(options), rules_of(options, start), send)
    try:
        while sys.stdin and (line := sys.stdin.buffer.readline(_LONGEST_LINE)):
            if len(line) == _LONGEST_LINE:
                head = line.decode("utf-8-sig", "replace")
                while line and not line.endswith(b"\n"):
                    line = sys.stdin.buffer.readline(_LONGEST_LINE)
                served.refuse_unread(head, f"a line is longer than {_LONGEST_LINE:,} bytes")
            elif not served.obey(line.decode("utf-8-sig", "replace")):
                return
        served.finish()
    finally:
        served.stop()
