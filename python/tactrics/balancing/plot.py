"""A search as a picture: how fair its candidates are, and how much they reward thought."""

from pathlib import Path

from tactrics._util.extras import extra
from tactrics._util.files import StrPath, replacing
from tactrics.balancing._results import Balance, Setup
from tactrics.errors import SettingError
from tactrics.game import SEATS

with extra("report"):
    from matplotlib.axes import Axes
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


def _colour(rank: int, setup: Setup) -> str:
    return f"C{rank - 1}" if setup.is_confirmed else "#bbbbbb"


def _rules(axes: Axes, found: Balance) -> None:
    """Each mix is a point with its rank. The best lie at the lower right."""
    for rank, setup in reversed(list(enumerate(found.setups, 1))):
        home, top = setup.figure("home"), max(setup.intervals)
        assert home is not None
        across, up = ([[e.value - e.low], [e.high - e.value]] for e in (home, top))
        name = f"{rank}  {setup.label}" if rank <= _LEGEND_LINES else None
        colour = _colour(rank, setup)
        axes.errorbar(home.value, top.value, up, across, "o", color=colour, lw=0.6, label=name)
        axes.annotate(str(rank), (home.value, top.value), (4, 4), textcoords="offset points")
    axes.set(
        xlabel="Decisiveness: games won on the board",
        ylabel="Unfairness: the best seat's share of the wins",
        xlim=(-0.03, 1.05),
    )
    axes.xaxis.set_major_formatter(PercentFormatter(1, 0))


def _bots(axes: Axes, setup: Setup) -> None:
    """Each seat's share of the wins with each bot of the ladder."""
    bots = [trial.bot for trial in setup.trials]
    for seat, letter in reversed(list(enumerate(SEATS[: len(setup.starts)]))):
        shares = [trial.intervals[seat] for trial in setup.trials]
        errors = [[s.value - s.low for s in shares], [s.high - s.value for s in shares]]
        values = [share.value for share in shares]
        axes.errorbar(
            range(len(bots)), values, errors, fmt="o-", lw=0.8, label=letter, color=f"C{seat}"
        )
    axes.set_xticks(range(len(bots)), bots, rotation=25, ha="right", parse_math=False)
    axes.set_ylabel(f"Share of the wins from {setup.name}")


def _depth(axes: Axes, found: Balance) -> None:
    for rank, setup in enumerate(found.setups, 1):
        if setup.depth:
            nodes, colour = [point.nodes for point in setup.depth], _colour(rank, setup)
            values, lows, highs = zip(*(point.elo for point in setup.depth), strict=True)
            axes.plot(nodes, values, "o-", color=colour)
            axes.fill_between(nodes, lows, highs, color=colour, alpha=0.08, lw=0)
            axes.annotate(str(rank), (nodes[-1], values[-1]), (6, -3), textcoords="offset points")
            axes.set_xscale("log", base=2)
            axes.set_xticks(nodes, [f"{count:,}" for count in nodes])
    axes.set(xlabel="Nodes a turn", ylabel="Elo gained, from even starts", title="Depth")


def save(found: Balance, path: StrPath) -> None:
    """Fairness on the left, and depth on the right, with 95% intervals."""
    first, figure = found.setups[0], Figure((13, 5.5), layout="constrained")
    fairness, depth = figure.subplots(1, 2)
    if first.label:
        _rules(fairness, found)
    else:
        _bots(fairness, first)
    fairness.axhline(1 / len(first.starts), color="black", linestyle=":", linewidth=1)
    fairness.set_title("Fairness (dotted: an even share)")
    fairness.yaxis.set_major_formatter(PercentFormatter(1, 0))
    _depth(depth, found)
    handles, names = fairness.get_legend_handles_labels()
    figure.legend(handles[::-1], names[::-1], loc="outside right upper", fontsize="small")
    with replacing(path) as file:
        figure.savefig(file, format=format_of(path))
