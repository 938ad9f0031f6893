"""Under each mix of house rules, the default search against every evaluation that ships.

A score clearly below even means that `best_for` in eval/shipped.rs has chosen badly.
"""

import struct
import zlib
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import tactrics as tx
from measuring import chosen, heading, row
from strength import shown
from tactrics import _native

SEARCH = "search:nodes=200"
GAMES = 120
MIXES = [
    f"goal={goal},majority={majority},safe={safe},actions={actions}"
    for goal, majority, safe, actions in product(
        (3, 4, 5, 6), ("shared", "strict", "none"), ("off", "on"), (1, 2, 3, 4)
    )
]


def relabelled(name: str, house: str) -> bytes:
    """A shipped network whose header names other house rules, so that the search takes it."""
    data = bytearray(bytes(_native.Network.shipped(name) or b""))
    data[664:792] = house.encode().ljust(128, b"\0")
    data[12:16] = struct.pack("<I", zlib.crc32(data[16:]))
    return bytes(data)


def against_each(players: int) -> None:
    heading(f"Rules, {players} seats", "`eval=hand`", "`eval=rulebook`", "the tournament network")
    with TemporaryDirectory() as folder:
        for mix in MIXES:
            start, file = tx.Position.start(players, house=mix), Path(folder, "net.tnn")
            name = "tournament-duel" if players == 2 else "tournament-crowd"
            file.write_bytes(relabelled(name, start.house))
            others = (f"{SEARCH},{one}" for one in ("eval=hand", "eval=rulebook", f"net={file}"))
            # The default search would choose the even starts, so these games open at random.
            found = (
                tx.match([SEARCH, other], GAMES, start=start, opening_turns=players + 2)
                for other in others
            )
            row(f"`{mix}`", *(shown(result.standings[0].score, ".0%") for result in found))


if __name__ == "__main__":
    chosen({"two": partial(against_each, 2), "three": partial(against_each, 3)})
