"""Who sits where, and on which opening."""

from collections.abc import Iterator
from itertools import combinations, count
from typing import NamedTuple

from tactrics._native import Position
from tactrics._players import derived_seed
from tactrics.bots import Bot
from tactrics.errors import SettingError
from tactrics.game import Game


class Fixture(NamedTuple):
    """One game to play. `seats` has the index of each seat's bot."""

    round: int
    table: int
    seats: tuple[int, ...]
    opening: Game


def tables(bots: int, players: int) -> list[tuple[int, ...]]:
    """As many bots as seats share one table. Otherwise each pair gets one, at which the first bot
    has one seat and the second all the others."""
    if bots == players:
        return [tuple(range(bots))]
    return [(one, *[other] * (players - 1)) for one, other in combinations(range(bots), 2)]


def openings(start: Position, turns: int, seed: int) -> Iterator[Game]:
    """Random openings that end in different positions. They grow when those of a length run out."""
    mover, seen, misses = Bot("random", derived_seed(seed, "openings")), set(), 0
    while True:
        game = Game(start)
        while game.position.turn < start.turn + turns and game.winner is None:
            for action in mover.choose(game.position):
                game.play(action)
        if turns == 0 or (game.winner is None and game.position not in seen):
            seen.add(game.position)
            misses = 0
            yield game
        elif (misses := misses + 1) > 2000:
            raise SettingError("no new opening can be found from this start: use 0 opening turns")
        elif misses % 100 == 0:
            turns += 1


def fixtures(lineups: list[tuple[int, ...]], openings: Iterator[Game]) -> Iterator[Fixture]:
    """Round after round without end: one opening, every table, every rotation of its seats."""
    for number, opening in zip(count(), openings):
        for table, lineup in enumerate(lineups):
            for shift in range(len(lineup)):
                yield Fixture(number, table, lineup[-shift:] + lineup[:-shift], opening)
