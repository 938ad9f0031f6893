"""Strength against training time, for two widths of network. It draws docs/training.png."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import tactrics as tx
from measuring import heading, row
from strength import shown
from tactrics.arena import Estimate

NODES = 1000
GAMES = {128: (5000, 15_000, 45_000), 256: (5000, 15_000)}
"""By width, the budgets. Each is a run of its own, since its learning rate falls at its end."""
RATING_GAMES = 120
Point = tuple[float, Estimate]


def trained(path: Path, games: int, width: int) -> float:
    """Trains a network for two seats from nothing, and gives the CPU seconds that it took."""
    began = time.process_time()
    tx.train(path, games=games, vary=["rules"], width=width, seed=1, threads=1)
    return time.process_time() - began


def draw(curves: dict[int, list[Point]], shipped: Estimate) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7, 3.8), layout="constrained")
    axes = figure.subplots()
    for width, points in curves.items():
        seconds, ratings = zip(*points, strict=True)
        errors = [[r.value - r.low for r in ratings], [r.high - r.value for r in ratings]]
        values = [rating.value for rating in ratings]
        axes.errorbar(seconds, values, errors, marker="o", lw=1, label=f"{width} hidden units")
    axes.axhspan(shipped.low, shipped.high, color="#dddddd", label="the shipped network")
    axes.set(xscale="log", xlabel="CPU seconds of training, from nothing")
    axes.set_ylabel(f"Rating at {NODES:,} nodes a turn")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(lambda x, _: f"{x:g}" if f"{x:g}"[0] in "25" else "")
    axes.legend(loc="lower right")
    figure.savefig(Path(__file__).parents[1] / "docs" / "training.png", dpi=90)


if __name__ == "__main__":
    heading("Hidden units", "Games", "CPU seconds", "Rating")
    curves: dict[int, list[Point]] = {width: [] for width in GAMES}
    with TemporaryDirectory() as folder:
        for width, budgets in GAMES.items():
            for games in budgets:
                seconds = trained(path := Path(folder, f"{width}-{games}.tnn"), games, width)
                rating = tx.rate(f"search:nodes={NODES},net={path}", RATING_GAMES).rating
                curves[width].append((seconds, rating))
                row(width, f"{games:,}", f"{seconds:.0f}", shown(rating, ".0f"))
    shipped = tx.rate(f"search:nodes={NODES}", RATING_GAMES).rating
    row("shipped", "", "", shown(shipped, ".0f"))
    draw(curves, shipped)
