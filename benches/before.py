"""An earlier release, run as a program."""

import os
import shlex
import subprocess
from typing import Any

import tactrics as tx
from measuring import output
from strength import RULE


class Engine:
    """One process for all games, since `ugi:` starts one for each game and gives it 100 ms."""

    def __init__(self, command: str, limit: str, **options: str) -> None:
        """`command` starts that release's `tactrics`, and `limit` follows `go`."""
        pipes: Any = dict.fromkeys(("stdin", "stdout"), subprocess.PIPE)
        words = [*shlex.split(command), "engine"]
        self._process, self._limit = subprocess.Popen(words, text=True, bufsize=1, **pipes), limit
        self.nodes = 0
        """Searched in all turns so far."""
        for name, value in {"Standoff": RULE, **options}.items():
            print(f"setoption name {name} value {value}", file=self._process.stdin)

    def choose(self, game: tx.Game) -> list[tx.Action]:
        moves = " ".join(",".join(map(str, turn.actions)) for turn in game.turns())
        asked = f"position fen {game.start} moves {moves}\ngo {self._limit}"
        print(asked, file=self._process.stdin)
        nodes = 0
        for line in self._process.stdout or ():
            words = line.split()
            if "error:" in words:
                raise RuntimeError(line)
            if "nodes" in words:
                nodes = int(words[words.index("nodes") + 1])
            if words[0] == "bestmove":
                self.nodes += nodes
                return list(map(tx.Action, words[1].split(",")))
        raise RuntimeError("the engine has ended")


def cpu_seconds(command: str, *words: object) -> float:
    """What one of its commands takes, when it runs on one thread."""
    began = os.times()
    output([*shlex.split(command), *words, "--threads", 1])
    ended = os.times()
    return ended.children_user + ended.children_system - began.children_user - began.children_system
