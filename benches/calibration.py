"""How well the search's winning chance matches results, and the fit that would match them best.

The fits are the constants in rust/core/src/eval/calibration.rs. Give a seed other than
the one that they were fitted on, 0, to check them on new games.
"""

import sys
from tempfile import TemporaryDirectory

import numpy as np
import tactrics as tx
from measuring import heading, row
from numpy.typing import NDArray
from tactrics import selfplay

Column = NDArray[np.float64]


def samples(bot: str, players: int, seed: int) -> Column:
    """Value, chance and result for every seventh turn. Some random actions stand in for people's
    slips, and an unfinished game counts as a share for each seat."""
    found = []
    with TemporaryDirectory() as folder:
        start = tx.Position.start(players)
        selfplay.run(1800 // players, bot, start=start, seed=seed, epsilon=0.02, out=folder)
        for number, game in enumerate(selfplay.Dataset(folder)):
            for position, _, _ in game.turns()[number % 7 :: 7]:
                line = tx.analyse(position, bot, lines=1).lines[0]
                result = 1 / players if game.winner is None else game.winner == position.mover
                found.append((line.value / 256, line.chance, result))
    return np.array(found).T


def logistic_fit(values: Column, results: Column) -> Column:
    """Slope and offset, by Newton's method."""
    inputs, fit = np.stack([values, np.ones_like(values)]), np.zeros(2)
    for _ in range(25):
        chances = 1 / (1 + np.exp(-fit @ inputs))
        fit += np.linalg.solve(
            inputs * chances * (1 - chances) @ inputs.T, inputs @ (results - chances)
        )
    return fit


if __name__ == "__main__":
    heading(
        "Evaluation",
        "Players",
        "Positions",
        "Fit",
        *(f"Said {20 * i}-{20 * i + 20}%" for i in range(5)),
    )
    for kind in ("hand", "learned"):
        for players in range(2, 7):
            values, chances, results = samples(
                f"search:depth={2 if players == 2 else 1},eval={kind}",
                players,
                int([*sys.argv, "0"][1]),
            )
            undecided, fifths = abs(values) < 100, np.minimum(chances * 5, 4).astype(int)
            fit = "({:.2f}, {:.2f})".format(*logistic_fit(values[undecided], results[undecided]))
            bins = (
                f"{chances[at].mean():.0%}: won {results[at].mean():.0%}"
                if (at := fifths == i).any()
                else ""
                for i in range(5)
            )
            row(kind, players, len(values), fit, *bins)
