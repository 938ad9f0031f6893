"""Who sits where, and on which opening."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, count, cycle, islice
from typing import NamedTuple

from tactrics._util.files import StrPath
from tactrics._util.seeds import derived_seed
from tactrics.bots import Bot, as_game, play_on
from tactrics.errors import SettingError
from tactrics.game import Game, Position, Rules, read_games

_MOST_OPENINGS = 100_000


class Fixture(NamedTuple):
    """One game to play. `seats` has the index of each seat's bot."""

    number: int
    """Its place in the schedule, from 0."""
    round: int
    pairing: int
    seats: tuple[int, ...]
    opening: Game


def lineups_of(bots: int, players: int) -> list[tuple[int, ...]]:
    """As many bots as seats make one lineup. Otherwise each pair makes one, in which the first bot
    has one seat and the second all the others."""
    if bots == players:
        return [tuple(range(bots))]
    return [(one, *[other] * (players - 1)) for one, other in combinations(range(bots), 2)]


def read_openings(given: StrPath | Sequence[Game | Position]) -> list[Game]:
    """Openings from a list, or from a file of records or of position text on each line."""
    if isinstance(given, str | os.PathLike):
        given = list(islice(read_games(given), _MOST_OPENINGS + 1))
    if not 1 <= len(given) <= _MOST_OPENINGS:
        raise SettingError(f"give 1 to {_MOST_OPENINGS:,} openings, not {len(given):,}")
    return list(map(as_game, given))


def under(rules: Rules, book: list[Game]) -> list[Game]:
    """The openings' main lines, under a match's rules."""
    games = [Game(opening.start, rules=rules.on(opening.start)) for opening in book]
    for number, (game, opening) in enumerate(zip(games, book, strict=True), 1):
        for action in opening.actions:
            if not game.outcome:
                game.play(action)
        if game.outcome:
            raise SettingError(f"opening {number} leaves nothing to play: {game.outcome}")
    return games


def openings(starts: Iterable[Game], turns: int, seed: int) -> Iterator[Game]:
    """An opening from each start in turn, without end."""
    sources = (
        _openings_from(start, turns, derived_seed(seed, place) if place else seed)
        for place, start in enumerate(starts)
    )
    return (next(source) for source in cycle(sources))


def _openings_from(start: Game, turns: int, seed: int) -> Iterator[Game]:
    """Random openings that end in different positions. They grow when those of a length run out."""
    mover, seen, misses = Bot("random", derived_seed(seed, "openings")), set(), 0
    while True:
        game = start.copy()
        for _ in play_on(game, mover):
            if game.turns_played >= turns:
                break
        is_open = not (outcome := game.outcome) or outcome.is_unfinished
        if turns == 0 or (is_open and game.position not in seen):
            seen.add(game.position)
            misses = 0
            yield game
        elif (misses := misses + 1) > 2000:
            raise SettingError("no new opening can be found from this start: use 0 opening turns")
        elif misses % 100 == 0:
            turns += 1


def fixtures(lineups: list[tuple[int, ...]], openings: Iterator[Game]) -> Iterator[Fixture]:
    """Round after round without end: one opening, every lineup, every rotation of its seats."""
    numbers = count()
    for round_, opening in enumerate(openings):
        for pairing, lineup in enumerate(lineups):
            for shift in range(len(lineup)):
                seats = lineup[-shift:] + lineup[:-shift]
                yield Fixture(next(numbers), round_, pairing, seats, opening)
