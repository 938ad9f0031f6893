"""Successive halving: which bot plays how many games of how many set-ups."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tactrics._entrants import Entrant

FINALISTS = 8
_FEWEST_GAMES = 24
_CHEAPER = {"random": 8, "quick": 128, "greedy": 32}
"""So many times the games go to a bot that does not search."""


class Round(NamedTuple):
    bot: int
    setups: int
    games: int
    """For each set-up."""


def _games(bot: Entrant, games: int) -> int:
    return games * _CHEAPER.get(bot.name.partition(":")[0].strip().lower(), 1)


def halving(setups: int, bots: Sequence[Entrant], games: int) -> list[Round]:
    """Each round keeps the better half. The last bot has half of the rounds, and the others share
    the earlier ones. A bot plays about as many games in each of its rounds as in the final."""
    sizes = []
    while setups > FINALISTS:
        sizes.append(setups)
        setups = max(math.ceil(setups / 2), FINALISTS)
    early, last = len(sizes) // 2, len(bots) - 1
    playing = [place * last // early if place < early else last for place in range(len(sizes))]
    return [
        Round(
            bot, size, max(_games(bots[bot], games) * FINALISTS // size, min(_FEWEST_GAMES, games))
        )
        for bot, size in zip(playing, sizes, strict=True)
    ]


def final(setups: int, bots: Sequence[Entrant], games: int) -> list[Round]:
    size = min(setups, FINALISTS)
    return [
        Round(place, size, min(_games(bot, games), 10 * games)) for place, bot in enumerate(bots)
    ]
