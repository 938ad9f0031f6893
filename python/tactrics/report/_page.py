"""The web page: plots drawn by Matplotlib, in a template that escapes everything."""

import base64
import io
from collections.abc import Sequence
from importlib.resources import files

from tactrics import _native
from tactrics._checks import SEATS, TOWERS
from tactrics._extras import extra
from tactrics.report._measuring import Report
from tactrics.report._tables import comparison, details

with extra("report"):
    import jinja2
    from matplotlib.collections import PolyCollection
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

_BLUE, _AMBER, _GREY = "#3b6fb6", "#d99a2b", "#999999"


def _address(figure: Figure) -> str:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def _results(report: Report) -> Figure:
    figure = Figure((5, 4.6), layout="constrained")
    wins, lengths = figure.subplots(2)
    shares, players = (
        [*report.win_shares, report.draw_share, report.unfinished_share],
        len(report.wins),
    )
    errors = [[s.value - s.low for s in shares], [s.high - s.value for s in shares]]
    labels, colours = [*SEATS[:players], "drawn", "no result"], [_BLUE] * players + [_AMBER, _GREY]
    wins.bar(labels, [share.value for share in shares], yerr=errors, color=colours, capsize=4)
    wins.axhline(sum(report.wins) / report.games / players, color="black", linestyle=":")
    wins.set_title("Who wins (dotted: an even share)", loc="left")
    turns, most = list(report.lengths), max(report.lengths)
    step = 1 + (most - turns[0]) // 100
    bins = [edge - 0.5 for edge in range(turns[0], most + step + 1, step)]
    lengths.hist(
        turns, bins, weights=[n / report.games for n in report.lengths.values()], color=_BLUE
    )
    lengths.set_title("Length in turns", loc="left")
    for axes in (wins, lengths):
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _heat(report: Report) -> Figure:
    players, geometry = len(report.heat), _native.geometry()
    cells, towers = geometry["cells"], geometry["towers"]
    rows, most = (players + 1) // 2, max(map(max, report.heat))
    figure = Figure((5, 0.7 + 2.2 * rows), layout="constrained")
    for seat, heat in enumerate(report.heat):
        axes = figure.add_subplot(rows, min(players, 2), seat + 1)
        board = PolyCollection(cells, array=heat, cmap="Blues", clim=(0, most), edgecolor="#bbbbbb")
        axes.add_collection(board)
        for letter, (x, y) in zip(TOWERS, towers, strict=True):
            disc = {"boxstyle": "circle,pad=0.1", "facecolor": "white", "linewidth": 0}
            axes.text(x, y, letter, ha="center", va="center", size=7, bbox=disc)
        axes.set(xlim=(0, 12), ylim=(6, 0), aspect=3**0.5)
        axes.set_title(f"{SEATS[seat]}, heading for {report.settings.start.targets[seat]}", size=10)
        axes.axis("off")
    label = "How often a seat's turn leaves a router on a cell"
    figure.colorbar(
        board, ax=figure.axes, location="bottom", format=PercentFormatter(1), label=label, aspect=40
    )
    return figure


def page(reports: Sequence[Report]) -> str:
    template = files(__package__).joinpath("page.html").read_text("utf-8")
    runs = [
        {
            "report": r,
            "results": _address(_results(r)),
            "heat": _address(_heat(r)),
            "tables": details(r),
        }
        for r in reports
    ]
    filled: str = jinja2.Template(template, autoescape=True).render(
        summary=comparison(reports), runs=runs
    )
    return filled
