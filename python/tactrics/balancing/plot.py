"""A comparison of rules as a picture: how fair each mix is, against how decisive."""

from pathlib import Path

from tactrics._util.extras import extra
from tactrics._util.files import StrPath, replacing
from tactrics.balancing._results import Balance
from tactrics.errors import SettingError

with extra("report"):
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

__all__ = ["format_of", "save"]

_FORMATS = ("png", "svg", "pdf")
_LEGEND_LINES = 24


def format_of(path: StrPath) -> str:
    """Of a plot that can be saved there."""
    if not Path(path).parent.is_dir():
        raise SettingError(f"there is no folder {Path(path).parent} for the plot")
    if (suffix := Path(path).suffix[1:].lower()) not in _FORMATS:
        raise SettingError(
            f"a plot's name ends in .{', .'.join(_FORMATS)}; not {Path(path).name!r}"
        )
    return suffix


def save(found: Balance, path: StrPath) -> None:
    """Each mix is a point with its rank and its 95% intervals. The best lie at the lower right."""
    figure, even = Figure((9, 5.5), layout="constrained"), 1 / len(found.setups[0].starts)
    axes = figure.subplots()
    for rank, setup in reversed(list(enumerate(found.setups, 1))):
        trial = setup.trials[-1]
        if (home := trial.home) is None:
            raise SettingError("only a comparison of rules has a plot")
        top, colour = max(trial.intervals), "#3b6fb6" if setup.is_confirmed else "#aaaaaa"
        across, up = ([[e.value - e.low], [e.high - e.value]] for e in (home, top))
        name = f"{rank}  {setup.label}" if rank <= _LEGEND_LINES else None
        axes.errorbar(home.value, top.value, up, across, "o", color=colour, lw=0.6, label=name)
        axes.annotate(str(rank), (home.value, top.value), (4, 4), textcoords="offset points")
    axes.axhline(even, color="black", linestyle=":", linewidth=1)
    axes.set(
        xlabel="Decisiveness: games won on the board",
        ylabel="Unfairness: the best seat's share of the wins",
        title="Finalists in blue; the dotted line is an even share",
        xlim=(-0.03, 1.05),
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, 0))
    handles, names = axes.get_legend_handles_labels()
    figure.legend(handles[::-1], names[::-1], loc="outside right upper", fontsize="small")
    with replacing(path) as file:
        figure.savefig(file, format=format_of(path))
