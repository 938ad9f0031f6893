"""What several commands need: the set-up flags, and ways to print."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tactrics import _native
from tactrics._native import Position
from tactrics.errors import SettingError

SETUP_FLAGS = ("players", "starts", "targets", "minority")


def start_of(options: Namespace, text: str | None = None, players: int = 2) -> Position:
    """The position that `text` or the flags give; failing all, the start for `players`."""
    given = {name: value for name in SETUP_FLAGS if (value := getattr(options, name)) is not None}
    if text is not None and options.position is not None:
        raise SettingError("give the position once, with or without --position")
    if (text := options.position if text is None else text) is None:
        counted = given.keys() & {"players", "starts", "targets"}
        return Position.start(**given if counted else {"players": players, **given})
    position = Position.parse(text)
    for name, value in given.items():
        if getattr(position, name, None) != value:
            raise SettingError(f"--{name} {value} does not go with this position text")
    return position


def emit(options: Namespace, data: dict[str, Any], text: str) -> None:
    print(json.dumps(data) if options.json else text)


def warn_if_debug() -> None:
    if _native.DEBUG:
        print("tactrics: this is a debug build; its speed says nothing", file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Callable[[int, int], None]]:
    """Gives a function of (done, total). The bar shows on a terminal only."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress("games", *columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
