"""One rating for each bot, fitted to all games together.

The model is Bradley and Terry's, widened to any number of seats: each seat wins in proportion to
its bot's strength. Games from one opening hang together, so the intervals rest on openings.
"""

import math
from collections import Counter
from itertools import combinations

from tactrics._util.intervals import Estimate, Z

Lineup = tuple[int, ...]
Opening = tuple[tuple[Lineup, tuple[float, ...]], ...]
"""Each lineup that played from one opening, with each seat's points over all its games there."""

ELO_A_LOG_ODDS = 400 / math.log(10)
_PRIOR_GAMES = 1.0
"""Each bot is taken to have drawn so many more games, spread over all the others. That keeps the
rating of a perfect score finite."""
_PRIOR_OPENINGS = 2
"""Imagined ones, of independent games. They keep a few equal results from looking certain."""


def fitted(bots: int, openings: Counter[Opening]) -> list[Estimate]:
    """In Elo, with a mean of 0, and with 95% intervals. A bot with no games has NaN."""
    playing = sorted({bot for opening in openings for lineup, _ in opening for bot in lineup})
    ratings = dict(zip(playing, _fitted(playing, openings), strict=True)) if playing else {}
    return [ratings.get(bot, Estimate(math.nan, -math.inf, math.inf)) for bot in range(bots)]


def _fitted(playing: list[int], openings: Counter[Opening]) -> list[Estimate]:
    import numpy as np

    bots, columns = len(playing), {bot: column for column, bot in enumerate(playing)}
    drawn = _PRIOR_GAMES / (bots - 1) / 2
    rows = [(result, count) for opening, count in openings.items() for result in opening]
    real = len(rows)
    rows += [((pair, (drawn, drawn)), 1) for pair in combinations(playing, 2)]
    seats, points = np.zeros((2, len(rows), bots))
    for row, ((lineup, scored), _) in enumerate(rows):
        np.add.at(seats[row], [columns[bot] for bot in lineup], 1)
        np.add.at(points[row], [columns[bot] for bot in lineup], scored)
    counts, games = np.array([count for _, count in rows], float), points.sum(1)
    strengths = np.zeros(bots)
    for _ in range(200):
        shares = seats * np.exp(strengths)
        shares /= shares.sum(1, keepdims=True)
        surprises, weighted = points - games[:, None] * shares, (counts * games)[:, None] * shares
        # The likelihood is flat where all ratings rise together, which the pseudo-inverse ignores.
        inverse = np.linalg.pinv(
            np.diag(weighted.sum(0)) - weighted.T @ shares, 1e-12, hermitian=True
        )
        strengths += (step := np.clip(inverse @ (counts @ surprises), -1, 1))
        if abs(step).max() < 1e-9:
            break
    # Each opening's pull on a rating gives that rating's variance, however its games hang together.
    firsts, repeats = np.cumsum([0, *map(len, openings)])[:-1], np.array([*openings.values()])
    pulls = np.add.reduceat(surprises[:real] @ inverse, firsts) ** 2
    own = repeats @ (np.add.reduceat(seats[:real], firsts) > 0)
    freedom = np.maximum(own - 1, 0)
    trust = freedom / (own + _PRIOR_OPENINGS)
    scored = counts[:real] @ points[:real]
    trust[(scored == 0) | (scored == (counts * games)[:real] @ (seats[:real] > 0))] = 0
    measured = (repeats @ pulls) * own / np.maximum(freedom, 1)
    # The model takes each game for independent, which those of a repeated opening are not.
    sets = (games / seats.sum(1))[:real]
    modelled = np.diag(inverse) * (counts[:real] @ sets**2) / (counts[:real] @ sets)
    variances = trust * measured + (1 - trust) * modelled
    values, reaches = (
        ELO_A_LOG_ODDS * (strengths - strengths.mean()),
        ELO_A_LOG_ODDS * Z * np.sqrt(variances),
    )
    return [
        Estimate(float(v), float(v - r), float(v + r)) for v, r in zip(values, reaches, strict=True)
    ]
