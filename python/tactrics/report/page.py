"""The web page: plots drawn by Matplotlib, in a template that escapes everything."""

import base64
import io
from collections.abc import Sequence
from importlib.resources import files

from tactrics import _native
from tactrics._util.extras import extra
from tactrics.game import SEATS, TOWERS
from tactrics.report._measuring import Report
from tactrics.report._tables import comparison, details, differences, shown_starts, warnings_of

with extra("report"):
    import jinja2
    from matplotlib.collections import PolyCollection
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

_BLUE, _AMBER, _GREY = "#3b6fb6", "#d99a2b", "#999999"
_MOST_CHANGES = 10


def _address(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def _saved(figure: Figure) -> str:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return _address(svg.getvalue())


def _results(reports: Sequence[Report]) -> list[Figure]:
    """A figure for each run. Like plots have the same axes in all of them."""
    turns = [length for report in reports for length in report.lengths]
    step = 1 + (max(turns) - min(turns)) // 100
    bins = [edge - 0.5 for edge in range(min(turns), max(turns) + step + 1, step)]
    figures = [_plots(report, bins) for report in reports]
    for alike in zip(*(figure.axes for figure in figures), strict=True):
        top = max(axes.get_ylim()[1] for axes in alike)
        for axes in alike:
            axes.set_ylim(0, top)
    return figures


def _plots(report: Report, bins: list[float]) -> Figure:
    figure = Figure((5, 6), layout="constrained")
    wins, lengths, leads = figure.subplots(3)
    shares, players = (
        [*report.win_shares, report.draw_share, report.unfinished_share],
        len(report.wins),
    )
    errors = [[s.value - s.low for s in shares], [s.high - s.value for s in shares]]
    labels, colours = [*SEATS[:players], "drawn", "no result"], [_BLUE] * players + [_AMBER, _GREY]
    wins.bar(labels, [share.value for share in shares], yerr=errors, color=colours, capsize=4)
    wins.axhline(sum(report.wins) / report.games / players, color="black", linestyle=":")
    wins.set_title("Who wins (dotted: an even share)", loc="left")
    weights = [n / report.games for n in report.lengths.values()]
    lengths.hist(list(report.lengths), bins, weights=weights, color=_BLUE)
    lengths.set_title("Length in turns", loc="left")
    changes = [0.0] * (_MOST_CHANGES + 1)
    for times, games in report.lead_changes.items():
        changes[min(times, _MOST_CHANGES)] += games / report.games
    leads.bar([*map(str, range(_MOST_CHANGES)), f"{_MOST_CHANGES}+"], changes, color=_BLUE)
    leads.set_title("Lead changes in a game", loc="left")
    for axes in figure.axes:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _heat(report: Report, most: float) -> Figure:
    players, geometry = len(report.heat), _native.geometry()
    cells, towers = geometry["cells"], geometry["towers"]
    rows = (players + 1) // 2
    figure = Figure((5, 0.7 + 2.2 * rows), layout="constrained")
    for seat, heat in enumerate(report.heat):
        axes = figure.add_subplot(rows, min(players, 2), seat + 1)
        board = PolyCollection(cells, array=heat, cmap="Blues", clim=(0, most), edgecolor="#bbbbbb")
        axes.add_collection(board)
        for letter, (x, y) in zip(TOWERS, towers, strict=True):
            disc = {"boxstyle": "circle,pad=0.1", "facecolor": "white", "linewidth": 0}
            axes.text(x, y, letter, ha="center", va="center", size=7, bbox=disc)
        axes.set(xlim=(0, 12), ylim=(6, 0), aspect=3**0.5)
        goal = (
            f", heading for {report.settings.start.targets[seat]}" if len(report.starts) < 2 else ""
        )
        axes.set_title(SEATS[seat] + goal, size=10)
        axes.axis("off")
    label = "How often a seat's turn leaves a router on a cell"
    figure.colorbar(
        board, ax=figure.axes, location="bottom", format=PercentFormatter(1), label=label, aspect=40
    )
    return figure


def page(reports: Sequence[Report]) -> str:
    template = files(__package__).joinpath("page.html").read_text("utf-8")
    summary = comparison(reports)
    hottest = max(max(seat) for r in reports for seat in r.heat) or 1.0
    runs = [
        {
            "report": r,
            "results": _saved(results),
            "heat": _saved(_heat(r, hottest)),
            "starts": [(title, _address(start.svg().encode())) for title, start in shown_starts(r)],
            "tables": details(r),
        }
        for r, results in zip(reports, _results(reports), strict=True)
    ]
    filled: str = jinja2.Template(template, autoescape=True).render(
        warnings=warnings_of(reports), summary=summary, differences=differences(reports), runs=runs
    )
    return filled
