"""How good a game `--house tournament` is, and what house rules cost in speed."""

import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import tactrics as tx
from measuring import chosen, heading, row, seconds, side_by_side
from strength import RULE, shown
from tactrics import analysis, selfplay
from tactrics._util.intervals import wilson
from theory import turn_ends

HOUSE = "tournament"
GAMES = 1000
FINALISTS = (
    "goal=4,safe=on",
    "goal=4,safe=on,opening=2",
    "goal=3,safe=on",
    "goal=3,majority=strict,safe=on",
    "goal=3,majority=strict,actions=3",
    "goal=3,safe=on,actions=3",
    "goal=4,majority=strict,safe=on,actions=3",
    tx.Rules(house=HOUSE).house,
)
HOLDER = "search:nodes=4000,eval=rulebook"
"""The rulebook's network has learned to take a hold, and to keep it."""


def played(bots: Sequence[str], count: int, house: str = HOUSE, **options: Any) -> list[tx.Game]:
    with TemporaryDirectory() as folder:
        selfplay.run(count, bots, house=house, standoff=RULE, out=folder, **options)
        return list(selfplay.Dataset(folder))


def share(games: list[tx.Game], part: Callable[[tx.Game], float]) -> str:
    return shown(wilson(sum(map(part, games)) / len(games), len(games)))


def score(seat: int, game: tx.Game) -> float:
    return 1 / game.start.players if game.winner is None else game.winner == seat


def is_home(game: tx.Game) -> bool:
    return game.position.winner is not None


def pitted(one: str, other: str, count: int, house: str = HOUSE, **options: Any) -> list[str]:
    """The score of `one`, from both seats, and the games won on the board."""
    first, second = (played(b, count // 2, house, **options) for b in ([one, other], [other, one]))
    points = sum(score(0, g) for g in first) / len(first) + sum(score(1, g) for g in second) / len(
        second
    )
    return [shown(wilson(points / 2, len(first + second))), share(first + second, is_home)]


def judged(nodes: int, count: int, house: str = HOUSE, net: str = "", **options: Any) -> list[str]:
    bot, stronger = (f"search:nodes={n}{net}" for n in (nodes, 4 * nodes))
    games = played([bot, bot], count, house, **options)
    length = f"{median(game.turns_played for game in games):.0f}"
    skill = pitted(stronger, bot, count, house, **options)[0]
    return [share(games, is_home), share(games, partial(score, 0)), skill, length]


COLUMNS = ("Won on the board", "A's score", "Four times the nodes", "Median turns")


def duels() -> None:
    heading("Nodes", "Random turns", *COLUMNS)
    for nodes, turns in ((1000, 0), (30_000, 0), (1000, 4)):
        row(nodes, turns, *judged(nodes, GAMES, random_turns=turns))


def crowds() -> None:
    heading("Seats", "Won on the board", "Each seat's score", "Median turns")
    for players in (3, 4, 6):
        games = played(["search:nodes=1000"] * players, GAMES)
        scores = (sum(score(seat, game) for game in games) / len(games) for seat in range(players))
        length = f"{median(game.turns_played for game in games):.0f}"
        row(players, share(games, is_home), " ".join(f"{n:.1%}" for n in scores), length)


def attacks() -> None:
    """Whether a bot that only blocks, or that plays for the hold, can stop the search."""
    heading("Attacker", "Its score", "Won on the board")
    for attacker, count in (("blocker", 100), (HOLDER, 400), ("search:nodes=4000,own=0", 400)):
        row(f"`{attacker}`", *pitted(attacker, "search:nodes=1000", count))


def swap() -> None:
    """A rule that we only tried: A opens with a full turn, and B then chooses its side."""
    start = tx.Position.start(house=HOUSE)
    # Turn 3 is A's first full one.
    openings = sorted(turn_ends(tx.Position(str(start).replace(" 1 0 ", " 3 0 "))), key=str)
    heading("Nodes", "Even openings", "The opener's score")
    for nodes, count in ((1000, 1000), (30_000, 300)):
        bot, points, games = f"search:nodes={nodes}", 0.0, 0
        judge = partial(analysis.analyse, bot=bot, lines=1)
        chances = {p: judge(tx.Game(p, standoff=RULE)).lines[0].chance for p in openings}
        even = sorted(openings, key=lambda p: abs(chances[p] - 0.5))[:20]
        for opening in even:
            seed = random.Random(str(opening)).getrandbits(32)
            found = selfplay.run(count // 20, bot, start=opening, standoff=RULE, seed=seed)
            points += found.wins[0 if chances[opening] > 0.5 else 1]
            games += found.games
        row(nodes, f"{len(even)} of {len(openings)}", shown(wilson(points / games, games)))


def finalists() -> None:
    """Each gets a network of its own. This takes half an hour, and runs only if it is named."""
    heading("House rules", "Nodes", *COLUMNS)
    origin = Path(__file__).parents[1] / "rust/core/nets/duel.tnn"
    with TemporaryDirectory() as folder:
        for number, house in enumerate(FINALISTS):
            net = Path(folder, f"{number}.tnn")
            tx.train(net, games=40_000, house=house, standoff=RULE, network=origin, seed=1)
            origin = Path(folder, "0.tnn")
            for nodes, count in ((1000, 500), (30_000, 100)):
                row(f"`{house}`", nodes, *judged(nodes, count, house, f",net={net}"))


def speed() -> None:
    """The rate under house rules against that under the rulebook, on one thread."""

    def rate(work: str, start: tx.Position) -> float:
        if work == "perft":
            count = tx.perft(start, 1)
            depth = next(d for d in range(2, 64) if (count := tx.perft(start, d)) > 10**7)
            return count / seconds(lambda: tx.perft(start, depth))
        games = {"random": 60_000, "quick": 20_000}.get(work, 16) * 2 // start.players
        found = selfplay.run(games, work, start=start, threads=1, max_turns=100)
        return found.actions_per_second

    works = ("perft", "random", "quick", "search:nodes=3000,eval=rulebook")
    heading("Seats", "House rules", *works)
    for players in (2, 4):
        for house in (HOUSE, "goal=5,safe=on", "majority=none,opening=2"):
            starts = tx.Position.start(players, house=house), tx.Position.start(players)
            rates = (side_by_side(*(partial(rate, w, start) for start in starts)) for w in works)
            row(players, f"`{house}`", *(f"{ours / base:.2f}" for ours, base in rates))


if __name__ == "__main__":
    parts = duels, crowds, attacks, swap, speed
    chosen({part.__name__: part for part in parts}, {"finalists": finalists})
