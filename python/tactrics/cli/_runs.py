"""`selfplay`, `report`, `explore` and `export`."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from tactrics._util import checks
from tactrics._util.files import check_not_a_shard, check_writable
from tactrics._util.intervals import percent
from tactrics._util.text import aligned, counted, printable
from tactrics.cli._output import bots_off_stdout, emit, progress_bar, warn_if_debug
from tactrics.cli._setups import SETUP_FLAGS, start_of, starts_of
from tactrics.errors import SettingError
from tactrics.game import SEATS
from tactrics.selfplay import Dataset, Summary, games_of, run, store_at


def _described(summary: Summary) -> str:
    games, settings = summary.games, summary.settings
    labels = [f"{seat} {bot}" for seat, bot in zip(SEATS, settings.bots, strict=False)]
    columns = zip(
        [*labels, "drawn", "unfinished"],
        [*summary.wins, summary.draws, summary.unfinished],
        [*summary.yielded_wins, 0, 0],
        strict=True,
    )
    gifts = ["After a hold was given up"] if summary.yielded else []
    rows = [["", "Games", *gifts, "Share (95% interval)"]]
    for label, count, given in columns:
        apart = [f"{given:,}"] if gifts else []
        rows.append([label, f"{count - given:,}", *apart, percent(summary.share(count))])
    about = "" if summary.distinct_is_exact else "about "
    lines = [
        *summary.warnings(settings.standoff, settings.max_turns),
        f"{counted(games, 'game')}, {about}{summary.distinct:,} distinct",
        aligned(rows),
    ]
    lines.append(
        f"A game takes {summary.turns / games:.1f} turns and {summary.actions / games:.1f} actions"
    )
    if summary.standoffs:
        lines.append(f"The standoff rule ended {counted(summary.standoffs, 'game')}")
    if summary.yielded:
        lines.append(
            f"In {counted(summary.yielded, 'game')} a bot gave up a hold, as its patience= asks; "
            "the shares include those games"
        )
    lines += filter(None, [summary.cost_of_the_cap])
    if summary.unmarked:
        lines.append(f"{summary.unmarked:,} older games do not say whether a bot gave up a hold")
    if summary.resumed:
        lines.append(f"{summary.resumed:,} games were already stored")
    rates = f"{summary.turns_per_second:,.0f} turns and {summary.actions_per_second:,.0f} actions"
    return "\n".join([*lines, f"{summary.seconds:.2f} s: {rates} a second"])


def _play(options: Namespace, folder: str | None) -> None:
    warn_if_debug()
    start = starts_of(options, players=len(options.bots) if 1 < len(options.bots) <= 6 else 2)
    passed = ["seed", "threads", "standoff", "max_turns", "even_starts", "random_turns", "epsilon"]
    passed += ["values", "columns", "in_flight"]
    with bots_off_stdout(options), progress_bar() as show:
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


def _check_page(path: str, folder: str | None = None) -> None:
    """A fault shows now, not after the work. The page may lie in a `folder` still to be made."""
    import tactrics.report.page  # noqa: F401

    check_not_a_shard(path)
    made = Path(folder or ".").resolve()
    to_make = [place for place in (made, *made.parents) if not place.exists()]
    if Path(path).resolve() in to_make:
        raise SettingError("--html names the folder of --out: give a file")
    if Path(path).resolve().parent not in to_make:
        check_writable(path)


def selfplay(options: Namespace) -> None:
    if options.html is None:
        _play(options, options.out)
        return
    from tactrics.report import measure, write_html

    _check_page(options.html, options.out)
    with TemporaryDirectory() as scratch:
        _play(options, folder := options.out or scratch)
        name = str(store_at(options.out)) if options.out else "This run"
        write_html(options.html, [replace(measure(folder), name=name)])


def report(options: Namespace) -> None:
    from tactrics.report import as_text, measure_all, write_html

    if options.html is not None:
        _check_page(options.html)
    reports = [report for source in options.folders for report in measure_all(source)]
    if options.html is not None:
        write_html(options.html, reports)
    runs = [report.as_dict() for report in reports]
    emit(options, runs[0] if len(runs) == 1 else {"runs": runs}, as_text(reports))


def explore(options: Namespace) -> None:
    """With no set-up flag, it looks at the start of the first game."""
    from tactrics.explorer import Continuations, Explorer

    is_given = any(getattr(options, name) is not None for name in (*SETUP_FLAGS, "position"))
    first = None if is_given else next(games_of(options.sources[0]), None)
    position = first.start if first else start_of(options)
    position = position.play(options.moves) if options.moves.strip() else position
    most = checks.whole(options.lines, "--lines", 1, 1_000_000)
    explorer = Explorer(*options.sources, depth=options.depth)
    turns = explorer.turns(position)
    games, shown = sum(turn.games for turn in turns), Continuations(turns[:most])
    said = f"{counted(len(turns), 'turn')} from here, in {games:,} of "
    said += f"{counted(explorer.games, 'game')}, each read for its first {explorer.depth} turns"
    data = {"position": str(position), "games": games, "turns": [turn.as_dict() for turn in shown]}
    lines = [position.diagram(), said]
    if shown:
        lines.append(str(shown))
    emit(options, data, "\n".join(lines))


def export(options: Namespace) -> None:
    check_writable(options.file)
    data = Dataset(options.folder)
    count = data.export(options.file, options.games)
    emit(
        options,
        {"games": count} | ({"missing": data.missing} if data.missing else {}),
        f"{counted(count, 'game')} written to {printable(options.file)}",
    )
