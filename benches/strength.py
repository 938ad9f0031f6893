"""The matches and self-play runs behind docs/strength.md. Every bot has one thread."""

from collections import defaultdict
from itertools import pairwise
from statistics import mean
from tempfile import TemporaryDirectory

import tactrics as tx
from measuring import chosen, heading, row
from tactrics import report, selfplay
from tactrics._intervals import wilson
from tactrics.arena import Estimate, Sprt

COLUMNS = ("Bot", "Against", "Won", "Lost", "Unfinished", "Score", "Elo")
SLIPS = 0.01
"""The share of random actions, so that a result does not hang on a bot's few favourite lines."""


def shown(estimate: Estimate, form: str = ".1%") -> str:
    return f"{estimate.value:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def play(bot: str, other: str, games: int = 400, players: int = 2) -> None:
    found = tx.match([bot, other], games, start=tx.Position.start(players)).standings[0]
    against = f"`{other}`" if players == 2 else f"{players - 1} of `{other}`"
    row(
        f"`{bot}`",
        against,
        found.wins,
        found.losses,
        found.unfinished,
        shown(found.score),
        shown(found.elo, "+.0f"),
    )


def table() -> None:
    heading(*COLUMNS)
    play("search:ms=100", "greedy")
    play("search:ms=100", "alphabeta")
    play("search:ms=10", "search:ms=10,eval=hand")
    play("search:ms=100", "greedy", players=3)
    play("search:ms=100", "greedy", players=6)
    play("search:ms=100", "search:ms=10")
    test = tx.match(["search:ms=10", "search:ms=10,eval=hand"], 10_000, seed=1, sprt=Sprt(0, 20))
    print(
        f"\nSPRT of learned against hand-made, 0 or 20 Elo: {test.verdict} after {test.games} games"
    )


def levels() -> None:
    heading(*COLUMNS)
    for weaker, stronger in pairwise(tx.LEVELS):
        play(stronger, weaker, 20 if stronger == "master" else 400)


def weights() -> None:
    heading(*COLUMNS)
    for rival in (50, 90, 150):
        play(f"search:nodes=15000,own=90,rival={rival}", "search:nodes=15000,eval=hand")


def blockades() -> None:
    heading(*COLUMNS)
    for bot in ("greedy", "alphabeta", "search:ms=10"):
        play(bot, "blocker", 40)
    play("search:ms=100", "blocker", 20)
    play("search:ms=5,patience=100", "search:ms=5,patience=100", 40)
    play("search:ms=5", "search:ms=5,patience=100", 100)
    play("search:ms=5", "search:ms=5")
    play("search:ms=100", "search:ms=100", 40)


def openings() -> None:
    """A's wins after each first turn, which is random. Mirror images count together."""
    bots = {"greedy": 8000, "search:depth=1": 4000, "search:depth=2": 2000, "search:ms=10": 800}
    heading("First turn", *(f"`{bot}`, {games:,} games" for bot, games in bots.items()))
    results = defaultdict[tuple[str, str], list[bool]](list)
    for bot, games in bots.items():
        with TemporaryDirectory() as folder:
            selfplay.run(games, bot, random_turns=1, epsilon=SLIPS, out=folder)
            for game in selfplay.Dataset(folder):
                twins = sorted([game.actions[0], game.actions[0].transformed(6)])
                for name in (" or ".join(f"`{action}`" for action in twins), "any"):
                    results[name, bot].append(game.winner == 0)
    for name in sorted({name for name, _ in results}):
        columns = [results[name, bot] for bot in bots]
        row(name, *(shown(wilson(mean(won), len(won)), ".0%") for won in columns))


def controllers() -> None:
    """One seat has a controller and the other none, each way round."""
    heading("Mode", "Games", "Score with the controller")
    for mode in ("turn", "action"):
        points = 0.0
        for seat, held in enumerate(["10", "01"]):
            start = tx.Position(str(tx.Position.start()).replace("off", f"{mode}:{held}"))
            summary = selfplay.run(500, "search:depth=2", start=start, random_turns=2)
            points += summary.wins[seat] + summary.unfinished / 2
        row(mode, 1000, shown(wilson(points / 1000, 1000)))


def fairness() -> None:
    heading("Players", "Bot", "Games", *"ABCDEF", "Widest interval")
    for players in range(2, 7):
        for bot, games in (("quick", 100_000), ("greedy", 20_000), ("search:depth=1", 2000)):
            with TemporaryDirectory() as folder:
                start = tx.Position.start(players)
                selfplay.run(games, bot, start=start, epsilon=SLIPS, out=folder)
                shares = report.measure(folder).win_shares
            cells = [f"{share.value:.1%}" for share in shares] + [""] * (6 - players)
            row(
                players,
                f"`{bot}`",
                f"{games:,}",
                *cells,
                f"±{max(s.high - s.low for s in shares) / 2:.1%}",
            )


if __name__ == "__main__":
    parts = (table, levels, weights, blockades, openings, controllers, fairness)
    chosen({part.__name__: part for part in parts})
