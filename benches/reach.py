"""The search and the trainer against an earlier release, at equal time and from even starts.

    python benches/reach.py --before "OLD/bin/tactrics" --network OLD/duel.tnn

At the default sizes it takes about five hours. A part's name runs only that part.
"""

import argparse
import random
import shlex
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tactrics as tx
from before import Engine, cpu_seconds
from learning import trained
from measuring import COMMAND, heading, row, seconds
from strength import NO_CAP, RULE, shown
from tactrics import selfplay
from tactrics.arena import Standing

BEFORES_TRAINING_GAMES = 200_000
BEFORES_LEVEL10 = "nodes 1000"
FAST_BOTS = ("sprint:width=1", "sprint", "sprint:width=3,sure=300", "sprint:width=3")
"""The fastest first."""
HOUSE_RULES = {
    "goal": (3, 4, 5, 6),
    "majority": ("shared", "strict", "none"),
    "safe": ("off", "on"),
    "actions": (2, 3, 4),
}


def played(bots: list[Any], games: int, players: int = 2, **setup: Any) -> Standing:
    start = tx.Position.start(players, **setup)
    return tx.match(bots, games, start=start, standoff=RULE, max_turns=NO_CAP, threads=1).standings[
        0
    ]


def mixes(count: int) -> list[str]:
    rng, found = random.Random(0), dict[str, None]()
    while len(found) < count:
        mix = ",".join(f"{rule}={rng.choice(values)}" for rule, values in HOUSE_RULES.items())
        if house := tx.Rules(house=mix).house:
            found[house] = None
    return list(found)


@dataclass
class Table:
    """Each method prints its rows."""

    before: str
    network: Path
    games: int
    minutes: float
    folder: Path

    def _match(self, name: str, ms: int, players: int = 2, **setup: Any) -> None:
        options = setup.pop("options", {})
        bots = [f"search:ms={ms}", Engine(self.before, f"movetime {ms}", **options)]
        found = played(bots, self.games, players, **setup)
        shares = (share * players for share in found.score)
        even = "{:.2f} ({:.2f} to {:.2f}) times an even share".format(*shares)
        elo = f"{shown(found.elo, '+.0f')} Elo"
        row(f"{name}, {ms} ms", found.games, elo if players == 2 else even)

    def two_seats(self, ms: int) -> None:
        self._match("two seats", ms)

    def tournament(self, ms: int) -> None:
        self._match("`tournament`", ms, house="tournament")

    def house_rules(self) -> None:
        for house in mixes(5):
            self._match(f"`{house}`", 10, house=house, options={"Eval": "rulebook"})

    def more_seats(self) -> None:
        for players in (3, 6):
            self._match(f"{players} seats", 10, players)

    def advanced(self) -> None:
        self._match("Crossing Advanced", 10, variant="advanced")

    def other_targets(self) -> None:
        for targets in ("pd", "jj", "ki"):
            self._match(f"targets `{targets}`", 10, targets=targets)

    def threads(self) -> None:
        found = played(["search:ms=10,threads=2", "search:ms=10"], self.games)
        row("two threads against one, 10 ms", found.games, f"{shown(found.elo, '+.0f')} Elo")

    def volume(self) -> None:
        """The fastest bot that scores half against the earlier `level10`. That one's time is the
        difference between two runs, so that its start does not count."""
        book = self.folder / "book.txt"
        book.write_text("\n".join(map(str, tx.openings(200))))
        flags = "--bots", "level10", "--standoff", RULE, "--max-turns", NO_CAP, "--position", book
        for bot in FAST_BOTS:
            found = played([bot, Engine(self.before, BEFORES_LEVEL10)], self.games)
            if found.score.value >= 0.5:
                break
        short, long = (
            cpu_seconds(self.before, "selfplay", "--games", n, *flags) for n in (50, 650)
        )
        began = time.process_time()
        selfplay.run(6000, bot, start=book, standoff=RULE, max_turns=NO_CAP, threads=1)
        ratio = (long - short) / 600 / ((time.process_time() - began) / 6000)
        speed = f"{ratio:.1f} times the games a second"
        row(f"`{bot}` against `level10`", found.games, f"{shown(found.elo, '+.0f')} Elo, {speed}")

    def nodes(self) -> None:
        commands, taken = (shlex.join(COMMAND), self.before), [0.0, 0.0]
        engines = [Engine(command, "movetime 100", Net=str(self.network)) for command in commands]
        first, *games = (tx.Game(start, standoff=RULE) for start in tx.openings(100))
        for engine in engines:
            engine.choose(first)  # It loads its tables.
            engine.nodes = 0
        for game in games:
            for number, engine in enumerate(engines):
                taken[number] += seconds(partial(engine.choose, game))
        now, before = (engine.nodes / spent for engine, spent in zip(engines, taken, strict=True))
        row("nodes a second, with the earlier network", "", f"{now / before:.2f} times")

    def training(self) -> None:
        """Both networks play their best turn with no look ahead, so that it is no loss to lack a
        policy. The earlier trainer's time is extrapolated from the difference between two short
        runs, so that its fixed costs do not count."""
        short, long = (
            cpu_seconds(
                self.before, "train", "--vary", "rules", "--games", n, "--out", self._new(n)
            )
            for n in (1000, 3000)
        )
        base = (long - short) / 2000 * BEFORES_TRAINING_GAMES
        for games in (25_000, 50_000, 100_000, 200_000):
            taken = trained(path := self._new(games), games, 128)
            bots = [f"search:depth=1,net={net}" for net in (path, self.network)]
            found = played(bots, self.games)
            result = f"{shown(found.elo, '+.0f')} Elo, in {taken / base:.2f} of the CPU time"
            row(f"a network from {games:,} games against the earlier", found.games, result)
            if found.score.value >= 0.5:
                break

    def exploiter(self) -> None:
        """It starts as a copy of the shipped network, so only the faults are left to learn."""
        victim, path = "search:nodes=300", self._new("exploiter")
        options: dict[str, Any] = {"against": victim, "standoff": RULE, "threads": 1}
        name = f"a network trained for {self.minutes:g} minutes to beat the search"
        if tx.train(path, self.minutes, network="duo", **options).accepted:
            found = played([f"{victim},net={path}", victim], self.games)
            row(name, found.games, f"it scores {shown(found.score, '.0%')}")
        else:
            row(name, "", "it scores less than the shipped network")

    def _new(self, name: object) -> Path:
        return self.folder / f"{name}.tnn"

    def parts(self) -> dict[str, Callable[[], None]]:
        timed = {
            f"{work.__name__}_{ms}": partial(work, ms)
            for work in (self.two_seats, self.tournament)
            for ms in (10, 100)
        }
        others = (
            *(self.house_rules, self.more_seats, self.advanced, self.other_targets),
            *(self.volume, self.threads, self.nodes, self.training, self.exploiter),
        )
        return {**timed, **{work.__name__: work for work in others}}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="default: all")
    parser.add_argument("--before", required=True, help="the earlier release's command")
    parser.add_argument("--network", required=True, type=Path, help="its duel.tnn")
    parser.add_argument("--games", type=int, default=400, help="of each match")
    parser.add_argument("--minutes", type=float, default=60, help="for the exploiter")
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        network = given.network.resolve()
        parts = Table(given.before, network, given.games, given.minutes, Path(folder)).parts()
        if unknown := set(given.parts) - set(parts):
            parser.error(f"unknown: {', '.join(unknown)}; choose from {', '.join(parts)}")
        heading("Measure", "Games", "Result (95% interval)")
        for part in given.parts or parts:
            parts[part]()
