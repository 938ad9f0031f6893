"""One rating for each bot, fitted to all games together.

The model is Bradley and Terry's, widened to any number of seats: each seat wins in proportion to
its bot's strength. The games of one set share an opening, so the intervals rest on sets.
"""

import math
from collections import Counter

from tactrics._util.intervals import Estimate, Z

Result = tuple[tuple[int, ...], tuple[float, ...]]
"""A set: its lineup, and each seat's points over all its games."""

_ELO = 400 / math.log(10)
_PRIOR_GAMES = 1.0
"""Each bot is taken to have drawn so many more games, spread over all the others. That keeps the
rating of a perfect score finite."""
_PRIOR_SETS = 2
"""Imagined sets of independent games. They keep a few equal results from looking like certainty."""


def fitted(bots: int, sets: Counter[Result]) -> list[Estimate]:
    """In Elo, with a mean of 0, and with 95% intervals."""
    import numpy as np

    pairs = [(a, b) for a in range(bots) for b in range(a)]
    drawn = _PRIOR_GAMES / (bots - 1) / 2
    rows = [*sets.items(), *(((pair, (drawn, drawn)), 1) for pair in pairs)]
    seats, points = np.zeros((2, len(rows), bots))
    for row, ((lineup, scored), _) in enumerate(rows):
        np.add.at(seats[row], list(lineup), 1)
        np.add.at(points[row], list(lineup), scored)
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
    # Each set's pull on each rating gives that rating's variance, however its games hang together.
    pulls, real = (surprises @ inverse) ** 2, len(sets)
    measured, own = counts[:real] @ pulls[:real], counts[:real] @ (seats[:real] > 0)
    trust = np.maximum(own - bots + 1, 0) / (own + _PRIOR_SETS)
    is_perfect = (counts[:real] @ points[:real] == 0) | (
        counts[:real] @ points[:real] == (counts * games)[:real] @ (seats[:real] > 0)
    )
    trust[is_perfect] = 0
    variances = trust * measured * own / np.maximum(own - bots + 1, 1) + (1 - trust) * np.diag(
        inverse
    )
    values, reaches = _ELO * (strengths - strengths.mean()), _ELO * Z * np.sqrt(variances)
    return [
        Estimate(float(v), float(v - r), float(v + r)) for v, r in zip(values, reaches, strict=True)
    ]
