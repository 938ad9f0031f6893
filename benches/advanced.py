"""Crossing Advanced: how fair it is, how the search does there, and its speeds."""

from functools import partial

import tactrics as tx
from measuring import built_yardstick, chosen, heading, row, side_by_side, yardstick_rate
from strength import COLUMNS, NO_CAP, RULE, SLIPS, endings, play, shown
from tactrics import selfplay
from tactrics._util.intervals import wilson

START = tx.Position.start(variant="advanced")


def speed() -> None:
    """The yardstick knows only Crossing."""

    def ours(bot: str, games: int) -> float:
        summary = selfplay.run(games, bot, start=START, threads=1)
        return summary.actions_per_second if bot == "random" else summary.turns_per_second

    heading("Self-play", "Advanced", "The yardstick's Crossing", "Ratio")
    with built_yardstick() as yardstick:
        for bot, unit in (("random", "actions"), ("quick", "turns"), ("greedy", "turns")):
            plain = partial(yardstick_rate, yardstick, bot)
            rate, base = side_by_side(partial(ours, bot, 20_000), plain, rounds=5)
            row(f"`{bot}`", f"{rate:,.0f} {unit}/s", f"{base:,.0f}", f"{rate / base:.2f}")


def greedy() -> None:
    heading(*COLUMNS)
    play("search:ms=100", "greedy", 100, variant="advanced")


def fairness() -> None:
    heading("Bot", "Rule", "Games", "A's score", "Home", "By the rule", "No winner", "Turns")
    for bot, games in (("quick", 20_000), ("greedy", 5000), ("search:nodes=1000", 400)):
        for rule in (RULE, "draw:10"):
            found = selfplay.run(
                games, bot, start=START, standoff=rule, epsilon=SLIPS, max_turns=NO_CAP
            )
            turns = f"{found.turns / games:.0f}"
            points = found.wins[0] + (found.draws + found.unfinished) / 2
            score = shown(wilson(points / games, games), ".0%")
            row(f"`{bot}`", f"`{rule}`", f"{games:,}", score, *endings(found), turns)


if __name__ == "__main__":
    chosen({part.__name__: part for part in (speed, greedy, fairness)})
