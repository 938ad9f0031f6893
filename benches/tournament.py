"""How good a game `--house tournament` is, and what house rules cost in speed."""

from collections.abc import Callable, Sequence
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import tactrics as tx
from measuring import chosen, heading, row, seconds, side_by_side
from strength import RULE, shown
from tactrics import selfplay
from tactrics._util.intervals import wilson

HOUSE = "tournament"
GAMES = 300
MIXES = (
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
"""Not told the house rules, the network plays for a hold."""


def played(bots: Sequence[str], count: int, **options: Any) -> list[tx.Game]:
    with TemporaryDirectory() as folder:
        selfplay.run(count, bots, house=HOUSE, standoff=RULE, out=folder, **options)
        return list(selfplay.Dataset(folder))


def share(games: list[tx.Game], part: Callable[[tx.Game], float]) -> str:
    return shown(wilson(sum(map(part, games)) / len(games), len(games)))


def score(seat: int, game: tx.Game) -> float:
    return 1 / game.start.players if game.winner is None else game.winner == seat


def is_home(game: tx.Game) -> bool:
    return game.position.winner is not None


def pitted(one: str, other: str, count: int, **options: Any) -> list[str]:
    """The score of `one`, from both seats, and the games won on the board."""
    first, second = (played(b, count // 2, **options) for b in ([one, other], [other, one]))
    points = sum(score(0, g) for g in first) / len(first) + sum(score(1, g) for g in second) / len(
        second
    )
    return [shown(wilson(points / 2, len(first + second))), share(first + second, is_home)]


def usual() -> None:
    """From the usual start, each bot plays a few lines of its own."""
    heading("Bot", "A's score", "Won on the board", "Median turns")
    for bot in ("level8", "level9", "level10", "level11"):
        games = played([bot, bot], GAMES)
        length = f"{median(game.turns_played for game in games):.0f}"
        row(f"`{bot}`", share(games, partial(score, 0)), share(games, is_home), length)


def seats() -> None:
    heading("Seats", "Won on the board", "Each seat's score", "Median turns")
    for players in (2, 3, 4, 6):
        games = played(["search:nodes=1000"] * players, GAMES, even_starts=True)
        scores = (sum(score(seat, game) for game in games) / len(games) for seat in range(players))
        length = f"{median(game.turns_played for game in games):.0f}"
        row(players, share(games, is_home), " ".join(f"{n:.1%}" for n in scores), length)


def attacks() -> None:
    """Whether a bot that only blocks, or that plays for the hold, can stop the search."""
    heading("Attacker", "Its score", "Won on the board")
    for attacker, count in (("blocker", 100), (HOLDER, 400), ("search:nodes=4000,own=0", 400)):
        row(f"`{attacker}`", *pitted(attacker, "search:nodes=1000", count, even_starts=True))


def mixes() -> None:
    heading("House rules", "On the board", "Turns", "Elo a doubling", "Flaw", "Verdict")
    for setup in tx.balance(vary={"house": list(MIXES)}, even_starts=True).setups:
        home, length = setup.figure("home"), setup.figure("length")
        assert home is not None
        assert length is not None
        assert setup.elo_a_doubling is not None
        figures = shown(home, ".0%"), f"{length.value:.0f}", shown(setup.elo_a_doubling, ".0f")
        row(f"`{setup.house}`", *figures, f"{setup.flaw:.0%}", setup.verdict)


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
    chosen({part.__name__: part for part in (usual, seats, attacks, mixes, speed)})
