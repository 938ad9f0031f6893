"""How well the search's winning chance matches results, and the fit that would match them best.

The fits are the constants in rust/core/src/eval/calibration.rs. Give a seed other than
the one that they were fitted on, 0, to check them on new games.
"""

import os
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product

import numpy as np
import tactrics as tx
from measuring import heading, row
from numpy.typing import NDArray

Column = NDArray[np.float64]

UNIT = 256
DECIDED = 100 * UNIT
SAMPLED_ROUNDS, PLAYED_ROUNDS = 20, 30
RACERS = ("quick", "greedy")
"""Under the rulebook two searches hold each other from almost any position, so their own games
would make every chance even. There each game is played by one of these bots or by the search."""


def sample(bot: str, start: tx.Game, seed: int) -> tuple[float, float, float] | None:
    """Value, chance and result at a random turn. Up to that turn a tenth of the actions are random,
    as a person's slips; after it none is. The seats share a game that nobody wins."""
    game, rng, players = start.copy(), random.Random(seed), start.start.players
    player = tx.make_bot(rng.choice([bot, *RACERS]) if game.standoff == "off" else bot, seed)

    def play(turns: int, slips: float) -> None:
        end = game.turns_played + turns
        while not game.outcome and game.turns_played < end:
            for action in player.choose(game):
                if rng.random() < slips:
                    game.play(rng.choice(game.position.legal_actions()))
                    break
                game.play(action)

    play(rng.randrange(SAMPLED_ROUNDS * players), 0.1)
    if game.outcome:
        return None
    line, mover = tx.analyse(game, bot, lines=1).lines[0], game.position.mover
    play(PLAYED_ROUNDS * players, 0)
    return line.value, line.chance, 1 / players if game.winner is None else game.winner == mover


def samples(bot: str, players: int, standoff: str, seed: int) -> Column:
    start, count = (
        tx.Game(tx.Position.start(players), standoff=standoff),
        1500 if players == 2 else 800,
    )
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = pool.map(partial(sample, bot, start), range(seed * count, (seed + 1) * count))
        return np.array(list(filter(None, found))).T


def logistic_fit(values: Column, results: Column) -> Column:
    """Slope and offset, by Newton's method."""
    inputs, fit = np.stack([values, np.ones_like(values)]), np.zeros(2)
    for _ in range(25):
        chances = 1 / (1 + np.exp(-fit @ inputs))
        fit += np.linalg.solve(
            inputs * chances * (1 - chances) @ inputs.T, inputs @ (results - chances)
        )
    return fit


def constants(values: Column, results: Column, players: int) -> str:
    """The slope, and the score of an even game. A flat fit says little about that score, so it is
    kept among the usual ones."""
    undecided = abs(values) < DECIDED
    slope, offset = logistic_fit(values[undecided] / UNIT, results[undecided])
    even = -UNIT * (offset + np.log(players - 1)) / slope
    return f"{slope:.2f}, {np.clip(even, *np.percentile(values[undecided], [25, 75])):.0f}"


if __name__ == "__main__":
    fifths = (f"Said {20 * i}-{20 * i + 20}%" for i in range(5))
    heading("Standoff", "Evaluation", "Players", "Positions", "Fit", *fifths)
    for standoff, kind, players in product(("off", "nearest:10"), ("hand", "learned"), range(2, 7)):
        bot = f"search:depth={2 if players == 2 else 1},eval={kind},patience=never"
        values, chances, results = samples(bot, players, standoff, int([*sys.argv, "0"][1]))
        bins = (
            f"{chances[at].mean():.0%}: scored {results[at].mean():.0%} of {at.sum():,}"
            if (at := np.minimum(chances * 5, 4).astype(int) == i).any()
            else ""
            for i in range(5)
        )
        row(standoff, kind, players, len(values), constants(values, results, players), *bins)
