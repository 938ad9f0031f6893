"""How well the search's chances match the results of fresh games.

`hand` prints the numbers of each `Fit` of the hand-made evaluation, in eval/calibration.rs.
A network carries its own, which `tactrics train` makes.
"""

from functools import partial
from itertools import product
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow.parquet as pq
import tactrics as tx
from measuring import chosen, heading, row
from tactrics import _native, selfplay
from tactrics._util.intervals import Z
from tactrics.jobs.placing import running
from tactrics.training import _games, _plan

BOT = "search:nodes=500"
BANDS = 5
GAMES = {2: 2000, 3: 800, 4: 600, 5: 500, 6: 400}


def bands(players: int, rule: str) -> list[str]:
    """For each band: the mean chance given, the share scored with its interval, and the games."""
    with TemporaryDirectory() as folder:
        selfplay.run(
            GAMES[players],
            BOT,
            start=tx.Position.start(players),
            standoff=rule,
            random_turns=2 * players,
            values=True,
            out=folder,
        )
        games = pq.read_table(folder, columns=["winner", "values"]).to_pylist()
    turns, said, scored = np.zeros((3, BANDS, len(games)))
    for number, game in enumerate(games):
        for turn, chance in enumerate(game["values"]):
            if chance is not None:
                at, winner = (min(int(BANDS * chance), BANDS - 1), number), game["winner"]
                turns[at] += 1
                said[at] += chance
                scored[at] += 1 / players if winner is None else winner == turn % players
    cells = []
    for counts, given, got in zip(turns, said, scored, strict=True):
        total = max(counts.sum(), 1)
        share = got.sum() / total
        # The turns of one game share its result, so the game is the unit of the interval.
        margin = Z * np.sqrt(np.square(got - share * counts).sum()) / total
        figures = f"{given.sum() / total:.0%}: {share:.0%} ±{100 * margin:.0f}"
        cells.append(f"{figures} ({np.count_nonzero(counts)})" if counts.any() else "")
    return cells


def check() -> None:
    heading("Rule", "Players", *(f"{20 * i}% to {20 * i + 20}%" for i in range(BANDS)))
    for rule, players in product(("nearest:10", "draw:10"), GAMES):
        row(f"`{rule}`", players, *bands(players, rule))


def hand() -> None:
    forecasts = b""
    with running(2) as runner:
        for vary in (["rules"], ["rules", "players"]):
            work = partial(
                _games.forecasts, _plan.job(tx.Position.start(), tx.Rules(), vary, 0), None
            )
            forecasts += _games.played(work, range(600), runner)
    for fits in _native.fits(forecasts):
        print(*(" ".join(f"{number:.2f}" for number in fit) for fit in fits), sep="; ")


if __name__ == "__main__":
    chosen({"check": check, "hand": hand})
