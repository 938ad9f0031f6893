"""`serve` and `join`."""

import sys
from argparse import Namespace
from pathlib import Path

from tactrics.errors import SettingError
from tactrics.session import ProfileFile
from tactrics.session._refereed import LONGEST_NAME, Rename, checked_name
from tactrics.session._storage import home


def serve(options: Namespace) -> None:
    from tactrics.web import server
    from tactrics.web.limits import Limits

    def ready(url: str) -> None:
        print(url, flush=True)
        alone = " For other machines, add --host 0.0.0.0." * url.startswith("http://127.")
        print(f"Open that in a browser. Ctrl-C stops the server.{alone}", file=sys.stderr)

    data = home() if options.data is None else Path(options.data)
    server.serve(options.host, options.port, data, options.url, Limits.parse(options.limit), ready)


def join(options: Namespace) -> None:
    from tactrics._remote.connection import Link
    from tactrics._remote.mirror import Mirror
    from tactrics.tui.app import TactricsApp
    from tactrics.tui.joined import JoinedScreen

    link, name = Link.parse(options.url), checked_name(options.name or "")
    if name and link.token is None:
        raise SettingError("--name needs a seat, and this is a link to watch")
    session = Mirror.fetched(link)
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty()):
        raise SettingError("the game needs a terminal; the same link opens in a browser")
    for seat in session.people:
        is_new = not session.state["seats"][seat]["commands"]
        is_unnamed = is_new and session.seats[seat].name.lower() == session.seats[seat].colour
        if name := name or ProfileFile().profile.name[:LONGEST_NAME] * is_unnamed:
            session.apply(seat, Rename(name))
    app = TactricsApp(opening=lambda: JoinedScreen(session))
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
