"""Strength against games a second, for the bots that play in volume. It draws docs/frontier.png."""

from functools import partial
from pathlib import Path

import tactrics as tx
from measuring import heading, row, side_by_side
from strength import NO_CAP, RULE, shown
from tactrics import selfplay
from tactrics.arena import Estimate

MARK = "level10"
BOTS = ("sprint:width=1", "sprint", "sprint:width=4", "sprint:width=8", "level9", "level11")
GAMES = 300


def rate(bot: str) -> float:
    games = 100 if tx.BotSpec(bot).family == "search" else 300
    return games / selfplay.run(games, bot, standoff=RULE, max_turns=NO_CAP, threads=1).seconds


def draw(points: dict[str, tuple[float, Estimate]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7, 4.2), layout="constrained")
    axes = figure.subplots()
    for bot, (speed, (elo, low, high)) in points.items():
        colour, side = ("#3b6fb6", 1) if bot.startswith("sprint") else ("#888888", -1)
        axes.errorbar(speed, elo, [[elo - low], [high - elo]], fmt="o", color=colour, lw=0.8)
        align = "left" if side > 0 else "right"
        axes.annotate(bot, (speed, elo), (7 * side, -3), textcoords="offset points", ha=align)
    axes.set(xscale="log", xlabel=f"Games a second, where {MARK} is 1")
    axes.margins(x=0.4)
    axes.xaxis.set_minor_formatter(lambda x, _: f"{x:g}" if x in (2, 5, 20, 50) else "")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_ylabel(f"Elo against {MARK}, with 95% intervals")
    figure.savefig(Path(__file__).parents[1] / "docs" / "frontier.png", dpi=90)


def frontier() -> None:
    heading("Bot", "Games a second", f"Against {MARK}", f"Elo against {MARK}")
    measures = [partial(rate, bot) for bot in (MARK, *BOTS)]
    (base, *rates), points = side_by_side(*measures), {MARK: (1.0, Estimate(0, 0, 0))}
    for bot, speed in zip(BOTS, rates, strict=True):
        standings = tx.match([bot, MARK], GAMES, max_turns=NO_CAP).standings
        elo = next(one.elo for one in standings if one.bot == bot)
        points[bot] = speed / base, elo
        row(f"`{bot}`", f"{speed:,.0f}", f"{speed / base:.1f}", shown(elo, "+.0f"))
    draw(points)


if __name__ == "__main__":
    frontier()
