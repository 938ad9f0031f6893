"""`selfplay`, `report` and `export`."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout

from tactrics._checks import SEATS
from tactrics._intervals import wilson
from tactrics._text import counted, printable
from tactrics.cli._shared import emit, progress_bar, start_of, warn_if_debug
from tactrics.selfplay import Dataset, Summary, run


def _described(summary: Summary) -> str:
    games, bots = summary.games, map(printable, summary.settings.bots)
    labels = [*(f"{seat} {bot}" for seat, bot in zip(SEATS, bots, strict=False)), "unfinished"]
    about = "" if summary.distinct_is_exact else "about "
    lines = [f"{counted(games, 'game')}, {about}{summary.distinct:,} distinct"]
    for label, count in zip(labels, [*summary.wins, summary.unfinished], strict=True):
        share, low, high = wilson(count / games, games)
        figures = f"{label:{max(map(len, labels))}}  {count:{len(f'{games:,}')},}"
        lines.append(f"  {figures}  {share:6.1%}  (95% interval {low:.1%} to {high:.1%})")
    lines.append(
        f"A game takes {summary.turns / games:.1f} turns and {summary.actions / games:.1f} actions"
    )
    if summary.resumed:
        lines.append(f"{summary.resumed:,} games were already stored")
    rates = f"{summary.turns_per_second:,.0f} turns and {summary.actions_per_second:,.0f} actions"
    return "\n".join([*lines, f"{summary.seconds:.2f} s: {rates} a second"])


def selfplay(options: Namespace) -> None:
    warn_if_debug()
    start = start_of(options, players=len(options.bots) if 1 < len(options.bots) <= 6 else 2)
    passed = ("seed", "threads", "max_turns", "random_turns", "epsilon", "values", "out")
    with redirect_stdout(sys.stderr), progress_bar() as show:
        summary = run(
            options.games,
            options.bots,
            start=start,
            client=options.scheduler,
            progress=lambda done: show(done, options.games),
            **{name: getattr(options, name) for name in passed},
        )
    emit(options, summary.as_dict(), _described(summary))


def report(options: Namespace) -> None:
    from tactrics.report import as_text, measure, write_html

    reports = list(map(measure, options.folders))
    if options.html is not None:
        write_html(options.html, reports)
    runs = [report.as_dict() for report in reports]
    emit(options, runs[0] if len(runs) == 1 else {"runs": runs}, as_text(reports))


def export(options: Namespace) -> None:
    count = Dataset(options.folder).export(options.file, options.games)
    emit(
        options, {"games": count}, f"{counted(count, 'game')} written to {printable(options.file)}"
    )
