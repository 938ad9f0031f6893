"""What even starts are worth. It takes half an hour."""

from collections import Counter
from statistics import fmean, stdev
from typing import Any

import tactrics as tx
from measuring import chosen, heading, row, timed
from strength import NO_CAP, RULE, shown
from tactrics import selfplay
from tactrics._util.intervals import wilson
from tactrics.arena import Sprt
from tactrics.bots import RATINGS

BOOKS: dict[str, dict[str, Any]] = {
    "Crossing": {},
    "`tournament`": {"house": "tournament"},
    "Crossing Advanced": {"variant": "advanced"},
}
STRENGTHS = ("level8", *(f"search:nodes={nodes}" for nodes in (300, 1000, 3000, 10_000, 30_000)))
GAMES = 1000
SEEDS = range(10)


def movers_score(bot: str, book: list[tx.Position]) -> str:
    """One game from each start."""
    points = 0.0
    for seat in (0, 1):
        starts = [position for position in book if position.mover == seat]
        found = selfplay.run(len(starts), bot, start=starts, standoff=RULE, max_turns=NO_CAP)
        points += found.wins[seat] + (found.draws + found.unfinished) / 2
    return shown(wilson(points / len(book), len(book)), ".0%")


def books() -> None:
    heading("The mover's score", *BOOKS)
    made = [tx.openings(GAMES, **rules) for rules in BOOKS.values()]
    for bot in STRENGTHS:
        row(f"`{bot}`", *(movers_score(bot, book) for book in made))


def sprt() -> None:
    """The same two bots and the same test, so the true difference in strength is the same."""
    bots, test = ["search:nodes=1500", "search:nodes=1000"], Sprt(0, 20)
    heading("Game", "Openings", "Mean games of an SPRT of 0 against 20 Elo", "Verdicts", "Elo")
    for name, house in (("Crossing", ""), ("`tournament`", "tournament")):
        for openings, turns in (("even", None), ("random", 4)):
            results = [
                tx.match(bots, 20_000, house=house, opening_turns=turns, sprt=test, seed=seed)
                for seed in SEEDS
            ]
            games = [result.games for result in results]
            mean = f"{fmean(games):.0f} ± {2 * stdev(games) / len(games) ** 0.5:.0f}"
            lead = fmean(result.standings[0].elo.value for result in results)
            verdicts = Counter(result.verdict for result in results)
            row(name, openings, mean, dict(verdicts), f"{lead:+.0f}")


def verdicts() -> None:
    heading("`balance`, with ten seeds", "Verdicts", "Named as best")
    vary = {"goal": [4, 6], "safe": ["off", "on"]}
    searches: dict[str, dict[str, Any]] = {
        "`tournament` from its usual start": {"starts": "hl", "house": "tournament"},
        "`--vary goal=4,6 --vary safe=off,on --games 50`": {"vary": vary, "games": 50},
    }
    for name, options in searches.items():
        results = [tx.balance(seed=seed, **options) for seed in SEEDS]
        found = Counter(
            f"{setup.name}: {setup.verdict}" + f" {setup.judgement.favoured or ''}".rstrip()
            for result in results
            for setup in result.setups
        )
        best = Counter(result.best.name if result.best else "none" for result in results)
        row(name, dict(sorted(found.items())), dict(best))


class Disguised:
    """A level behind a bot of one's own."""

    def __init__(self, level: str) -> None:
        self._bot = tx.make_bot(level, seed=1)

    def choose(self, game: tx.Game) -> list[tx.Action]:
        return self._bot.choose(game)


def rate() -> None:
    heading("In disguise", "Its rating", "`rate` finds", "Seconds")
    for level in ("level1", "level3", "level6", "level9", "level11", "level12"):
        found, seconds = timed(tx.rate, Disguised(level))
        row(f"`{level}`", RATINGS[level], shown(found.rating, ".0f"), f"{seconds:.0f}")


def new_books() -> None:
    heading("A book of 500", "Seconds")
    for house in ("goal=4,safe=on", "goal=5,majority=strict"):
        row(f"`{house}`", f"{timed(lambda mix: tx.openings(500, house=mix), house)[1]:.0f}")


if __name__ == "__main__":
    chosen({part.__name__: part for part in (books, sprt, verdicts, rate, new_books)})
