"""Reports in words: the rows that the terminal and the page share."""

from collections.abc import Sequence

from tactrics import _native
from tactrics._checks import SEATS, TOWERS, instance
from tactrics._intervals import Estimate, wilson
from tactrics._text import printable
from tactrics.errors import SettingError
from tactrics.report._measuring import Report

_SHADES = " .:-=+*#%@"


def percent(share: Estimate) -> str:
    return f"{share.value:.1%} ({share.low:.1%} to {share.high:.1%})"


def _setup(start: _native.Position) -> str:
    rings = {tuple(sorted(start.ring(tower))): tower for tower in TOWERS}
    starts = [rings.get(start.routers(seat), "") for seat in range(start.players)]
    origin = "".join(starts) if all(starts) else "a position"
    return f"{origin} to {start.targets}, minority {start.minority}"


def _favourite(report: Report) -> str:
    """The seat that won most, and its wins as a multiple of an even share of the games won."""
    most, finished, players = max(report.wins), sum(report.wins), len(report.wins)
    if not finished or players == 1:
        return "none"
    times, low, high = (players * share for share in wilson(most / finished, finished))
    return (
        f"{SEATS[report.wins.index(most)]}, {times:.2f} times its share ({low:.2f} to {high:.2f})"
    )


def _summary(report: Report) -> dict[str, str]:
    settings, mean = report.settings, report.mean_turns
    bots = settings.bots[:1] if len(set(settings.bots)) == 1 else settings.bots
    short, median, long = map(report.turns_at, (0.05, 0.5, 0.95))
    unknown = f"; not known for {report.unmarked:,} games" * bool(report.unmarked)

    def of_all(games: int) -> str:
        return percent(wilson(games / report.games, report.games))

    return {
        "Bots": ", ".join(bots),
        "Set-up": _setup(settings.start),
        "Standoff rule": settings.standoff,
        "Games": f"{report.games:,} ({report.distinct:,} distinct)"
        + f", and {report.missing:,} missing" * bool(report.missing),
        **{f"{SEATS[seat]} wins": percent(share) for seat, share in enumerate(report.win_shares)},
        "Drawn": percent(report.draw_share),
        "Unfinished": percent(report.unfinished_share),
        "Ended by standoff": of_all(report.standoffs),
        "A bot gave up a hold": "not known"
        if report.unmarked == report.games
        else of_all(report.yielded) + unknown,
        "Favourite": _favourite(report),
        "Mean turns": f"{mean.value:.2f} ({mean.low:.2f} to {mean.high:.2f})",
        "Median turns": f"{median}; 9 games in 10 take {short} to {long}",
        "Played by release": ", ".join(report.releases),
    }


def comparison(reports: Sequence[Report]) -> list[list[str]]:
    """A column for each run."""
    if not (summaries := [_summary(instance(report, Report, "a report")) for report in reports]):
        raise SettingError("give at least one report")
    rows = (
        [label, *(summary.get(label, "") for summary in summaries)]
        for label in max(summaries, key=len)
    )
    return [["", *(report.name for report in reports)], *rows]


def details(report: Report) -> list[list[list[str]]]:
    """The tables of one run: its openings and, if there are any, its controllers."""
    first = SEATS[report.settings.start.mover]
    openings = ([o.actions, f"{o.games:,}", percent(o.score)] for o in report.openings[:8])
    tables = [[["Opening", "Games", f"{first} wins"], *openings]]
    if report.settings.start.minority != "off":
        tables.append([["Controllers", "Games", "That seat wins"]])
        for seat, by_spent in enumerate(report.controllers):
            for spent, found in enumerate(by_spent):
                if games := found["games"]:
                    share = percent(wilson(found["wins"] / games, games))
                    tables[-1].append([f"{SEATS[seat]} spent {spent}", f"{games:,}", share])
    return tables


def _aligned(rows: list[list[str]]) -> str:
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _heat_map(report: Report) -> str:
    heat, rows = [sum(cell) for cell in zip(*report.heat, strict=True)], [""] * 6
    for corners, share in zip(_native.geometry()["cells"], heat, strict=True):
        rows[min(y for _, y in corners)] += 2 * _SHADES[round(9 * share / max(heat))]
    return "\n".join(
        [
            f"Where routers stand, from never to most: '{_SHADES}'",
            *(f"|{row}|".center(24) for row in rows),
        ]
    )


def as_text(reports: Sequence[Report]) -> str:
    """The runs side by side, then each one's openings, controllers and heat map."""
    parts = [_aligned(comparison(reports)), "Figures in brackets are 95% intervals."]
    for report in reports:
        parts += [
            _aligned([[f"== {report.name}"]]),
            *map(_aligned, details(report)),
            _heat_map(report),
        ]
    return "\n\n".join(parts)
