"""Reports in words: the rows that the terminal and the page share."""

from collections.abc import Sequence

from tactrics import _native
from tactrics._util.checks import instance
from tactrics._util.intervals import percent, wilson
from tactrics._util.text import aligned, printable
from tactrics.errors import SettingError
from tactrics.game import SEATS, Position, start_towers
from tactrics.report._measuring import Report

_SHADES = " .:-=+*#%@"
_SHOWN_STARTS = 12


def _setup(start: Position) -> str:
    variant = ", Crossing Advanced" if start.variant == "advanced" else ""
    house = f", house rules {start.house}" if start.house else ""
    towers = f"{start_towers(start) or 'a position'} to {start.targets}"
    return f"{towers}, minority {start.minority}{variant}{house}"


def _favourite(report: Report) -> str:
    """The seat that won most, and its wins as a multiple of an even share of the games won."""
    most, finished, players = max(report.wins), sum(report.wins), len(report.wins)
    if not finished or players == 1:
        return "none"
    times, low, high = (players * share for share in wilson(most / finished, finished))
    seat = SEATS[report.wins.index(most)]
    return f"{seat}, {times:.2f} times its share ({low:.2f} to {high:.2f})"


def _summary(report: Report) -> dict[str, str]:
    settings, mean = report.settings, report.mean_turns
    bots = settings.bots[:1] if len(set(settings.bots)) == 1 else settings.bots
    short, median, long = map(report.turns_at, (0.05, 0.5, 0.95))
    unknown = f"; not known for {report.unmarked:,} games" if report.unmarked else ""
    about = "" if report.distinct_is_exact else "about "
    games = f"{report.games:,} ({about}{report.distinct:,} distinct)"
    if report.missing:
        games += f", and {report.missing:,} missing"
    if report.is_filtered:
        games += ", filtered"
    changes = sum(times * count for times, count in report.lead_changes.items())

    def of_all(games: int) -> str:
        return percent(report.share(games))

    return {
        "Bots": ", ".join(bots),
        "Set-up": f"{len(report.starts):,} starts"
        if settings.has_many_starts
        else _setup(settings.start),
        "Standoff rule": settings.standoff,
        "Games": games,
        **{f"{SEATS[seat]} wins": percent(share) for seat, share in enumerate(report.win_shares)},
        "Drawn": percent(report.draw_share),
        "Unfinished": percent(report.unfinished_share),
        "Ended by standoff": of_all(report.standoffs),
        "A bot gave up a hold": "not known"
        if report.unmarked == report.games
        else of_all(report.yielded) + unknown,
        "Won after that": ", ".join(
            f"{s} {n:,}" for s, n in zip(SEATS, report.yielded_wins, strict=False)
        )
        if report.yielded
        else "none",
        "Favourite": _favourite(report),
        "Mean turns": f"{mean.value:.2f} ({mean.low:.2f} to {mean.high:.2f})",
        "Median turns": f"{median}; 9 games in 10 take {short} to {long}",
        "Lead changes": f"{changes / report.games:.2f} a game; "
        f"none in {report.lead_changes.get(0, 0) / report.games:.1%}",
        "Won from a turn behind": of_all(report.comebacks),
        "Played by release": ", ".join(report.releases),
    }


def warnings_of(reports: Sequence[Report]) -> list[str]:
    """What must be said before any figure."""
    return [
        printable(f"{report.name}: {warning}")
        for report in reports
        for warning in report.warnings(report.settings.standoff, report.settings.max_turns)
    ]


def differences(reports: Sequence[Report]) -> str:
    """A sentence that names the settings in which the runs differ, with each run's value."""

    def facts(report: Report) -> dict[str, object]:
        fields = str(start := report.settings.start).split()
        riders = fields[5:6] if start.variant == "advanced" else []
        return report.settings.as_dict() | {
            "start": start_towers(start) or " ".join(fields[:4] + riders),
            "targets": start.targets,
            "minority": fields[4],
            "variant": start.variant,
            "house": start.house or "none",
            "bots": " ".join(report.settings.bots[: 1 if len({*report.settings.bots}) == 1 else 6]),
            "columns": " ".join(report.settings.columns) or "none",
            "release": " ".join(report.releases),
        }

    runs = list(map(facts, reports))
    values = {name: [str(run[name]) for run in runs] for name in runs[0]}
    found = [f"{name} ({' | '.join(each)})" for name, each in values.items() if len({*each}) > 1]
    if len(runs) == 1:
        return ""
    return (
        f"The runs differ in {', '.join(found)}." if found else "The runs have the same settings."
    )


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
    """The tables of one run: its openings or its starts and, if there are any, its controllers."""
    first = SEATS[report.settings.start.mover]
    openings = [
        [" or ".join([o.actions, *o.mirrors]) or "none", f"{o.games:,}", percent(o.score)]
        for o in report.openings[:8]
    ]
    starts = [
        [str(number), f"{s.games:,}", *(f"{wins / s.games:.1%}" for wins in s.wins)]
        for number, s in enumerate(report.starts[:_SHOWN_STARTS], 1)
    ]
    tables = [
        [["Opening", "Games", f"{first} wins"], *openings]
        if openings
        else [["Start", "Games", *SEATS[: len(report.wins)]], *starts]
    ]
    if report.settings.start.minority != "off":
        tables.append([["Controllers", "Games", "That seat wins"]])
        for seat, by_spent in enumerate(report.controllers):
            for spent, found in enumerate(by_spent):
                if games := found["games"]:
                    more = (
                        " or more" if spent == 3 and "each" in report.settings.start.house else ""
                    )
                    share = percent(wilson(found["wins"] / games, games))
                    tables[-1].append([f"{SEATS[seat]} spent {spent}{more}", f"{games:,}", share])
    return tables


def shown_starts(report: Report) -> list[tuple[str, Position]]:
    """The starts to draw, each with its title."""
    count, titled = len(report.starts), []
    for number, found in enumerate(report.starts[:_SHOWN_STARTS], 1):
        start = Position(found.position)
        title = f"Start {number} of {count:,}" if count > 1 else "Start"
        titled.append((f"{title}: {_setup(start)}", start))
    return titled


def _heat_map(report: Report) -> str:
    heat, rows = [sum(cell) for cell in zip(*report.heat, strict=True)], [""] * 6
    for corners, share in zip(_native.geometry()["cells"], heat, strict=True):
        rows[min(y for _, y in corners)] += 2 * _SHADES[round(9 * share / (max(heat) or 1))]
    return "\n".join(
        [
            f"Where routers stand, from never to most: '{_SHADES}'",
            *(f"|{row}|".center(24) for row in rows),
        ]
    )


def as_text(reports: Sequence[Report]) -> str:
    """The runs side by side, then each one's starts, openings, controllers and heat map."""
    table = aligned(comparison(reports))
    parts = [*warnings_of(reports), table, "Brackets hold 95% intervals."]
    parts += filter(None, [printable(differences(reports))])
    for report in reports:
        parts += [
            aligned([[f"== {report.name}"]]),
            *(f"{title}\n{start.diagram()}" for title, start in shown_starts(report)),
            *map(aligned, details(report)),
            _heat_map(report),
        ]
    return "\n\n".join(parts)
