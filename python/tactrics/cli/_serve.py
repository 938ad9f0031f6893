"""`serve`, `tables` and `join`."""

import sys
from argparse import Namespace
from pathlib import Path

from tactrics._util import checks
from tactrics._util.text import counted, printable
from tactrics.cli._output import emit
from tactrics.coach.profile_file import ProfileFile
from tactrics.errors import SettingError
from tactrics.play.refereed import LONGEST_NAME, Rename, checked_name
from tactrics.play.storage import home


def serve(options: Namespace) -> None:
    from tactrics.explorer import Explorer
    from tactrics.server import server
    from tactrics.server.hosted import hosted_bots
    from tactrics.server.limits import Limits

    def ready(urls: list[str]) -> None:
        import segno

        print(urls[0], flush=True)
        if urls[0].startswith("http://127."):
            lines = ["Open that in a browser. For phones and other machines, add --host 0.0.0.0."]
        else:
            lines = ["Open that in a browser, here or on a phone in the same network."]
            lines += [f"If it cannot be reached, try {other}" for other in urls[1:]]
            if sys.stderr.isatty():
                segno.make_qr(urls[0]).terminal(sys.stderr, compact=True, border=2)
        print(*lines, "Ctrl-C stops the server.", sep="\n", file=sys.stderr)

    most, explorer = (
        Limits.parse(options.limit),
        Explorer(*options.explore) if options.explore else None,
    )
    data = home() if options.data is None else Path(options.data)
    if (bots := hosted_bots(options.bot)) and not most.bot_tables:
        raise SettingError("--bot has no effect with --limit bot_tables=0")
    server.serve(options.host, options.port, data, options.url, most, explorer, bots, ready)


def tables(options: Namespace) -> None:
    from tactrics.server import upkeep

    data, acts = (
        home() if options.data is None else Path(options.data),
        options.export or options.remove,
    )
    if not acts and (options.older_than is not None or options.unfinished):
        raise SettingError("--older-than and --unfinished choose games for --export or --remove")
    days, lines = checks.real(options.older_than or 0, "--older-than", 0, 100_000), []
    done: dict[str, object] = {}
    if options.backup:
        upkeep.back_up(data, options.backup)
        done["backup"] = options.backup
        lines.append(f"Backed up to {printable(options.backup)}")
    if acts or not options.backup:
        with upkeep.opened(data, alone=options.remove and options.unfinished) as kept:
            chosen = kept.chosen(days, options.unfinished) if acts else []
            if options.export:
                done["exported"] = count = kept.export(chosen, options.export)
                lines.append(f"{counted(count, 'game')} written to {printable(options.export)}")
            if options.remove:
                kept.remove(chosen)
                done["removed"] = len(chosen)
                lines.append(f"{counted(len(chosen), 'table')} removed")
            done |= (counts := kept.counts())
        lines.append("Tables: " + ", ".join(f"{n:,} {stage}" for stage, n in counts.items()))
    emit(options, done, "\n".join(lines))


def _check_terminal() -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty()):
        raise SettingError("the game needs a terminal; the same link opens in a browser")


def join(options: Namespace) -> None:
    from tactrics.client.connection import Link
    from tactrics.client.mirror import Mirror
    from tactrics.tui.app import TactricsApp
    from tactrics.tui.joined import JoinedScreen

    link, name = Link.parse(options.url), checked_name(options.name or "")
    if link.invitation:
        _check_terminal()
        link = link.joined(name or ProfileFile().profile.name[:LONGEST_NAME])
        print(f"Your seat's own link, to come back with: {link}", file=sys.stderr, flush=True)
    if name and link.token is None:
        raise SettingError("--name needs a seat, and this is a link to watch")
    session = Mirror.fetched(link)
    _check_terminal()
    for seat in session.people:
        is_new = not session.state.seats[seat].commands
        is_unnamed = is_new and session.seats[seat].name.lower() == session.seats[seat].colour
        if is_unnamed:
            name = name or ProfileFile().profile.name[:LONGEST_NAME]
        if name:
            session.apply(seat, Rename(name))
    app = TactricsApp(opening=lambda: JoinedScreen(session))
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
