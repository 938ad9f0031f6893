"""Successive halving: which bot plays how many games of how many set-ups."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tactrics.bots import Entrant

FINALISTS = 8
_FEWEST_GAMES = 24
_LAST_BOTS_ROUNDS = 3
_CHEAPER = {"random": 8, "quick": 64, "greedy": 16}
"""So many times the games go to a bot that does not search."""


class Round(NamedTuple):
    bot: int
    setups: int
    games: int
    """For each set-up."""


def _games(bot: Entrant, games: int) -> int:
    return games * _CHEAPER.get(str(bot.family), 1)


def halving(setups: int, bots: Sequence[Entrant], games: int) -> list[Round]:
    """Each round keeps the better half. The last bot has the last rounds, and the others share the
    earlier ones. Each gets one at least, if need be a round that drops nothing."""
    sizes = []
    while setups > FINALISTS:
        sizes.append(setups)
        setups = max(math.ceil(setups / 2), FINALISTS)
    last, late = len(bots) - 1, min(len(sizes), _LAST_BOTS_ROUNDS)
    while sizes and len(sizes) < last + late:
        sizes.insert(0, sizes[0])
    early = len(sizes) - late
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
