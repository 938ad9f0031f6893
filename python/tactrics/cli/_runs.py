"""`selfplay`, `report` and `export`."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from dataclasses import replace
from tempfile import TemporaryDirectory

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


def _play(options: Namespace, folder: str | None) -> None:
    warn_if_debug()
    start = start_of(options, players=len(options.bots) if 1 < len(options.bots) <= 6 else 2)
    passed = ("seed", "threads", "max_turns", "random_turns", "epsilon", "values")
    with redirect_stdout(sys.stderr), progress_bar() as show:
        summary = run(
            options.games,
            options.bots,
            start=start,
            out=folder,
            client=options.scheduler,
            progress=lambda done: show(done, options.games),
            **{name: getattr(options, name) for name in passed},
        )
    emit(options, summary.as_dict(), _described(summary))


def selfplay(options: Namespace) -> None:
    if options.html is None:
        _play(options, options.out)
        return
    # A missing extra shows now, not after the games.
    from tactrics.report import _page, measure, write_html  # noqa: F401

    with TemporaryDirectory() as scratch:
        _play(options, folder := options.out or scratch)
        write_html(options.html, [replace(measure(folder), name=options.out or "This run")])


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
