"""Ways to print that several commands need."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

from tactrics import _native
from tactrics.bots import BotSpec


def emit(options: Namespace, data: dict[str, Any], text: str) -> None:
    print(json.dumps(data) if options.json else text)


@contextmanager
def bots_off_stdout(options: Namespace) -> Iterator[None]:
    """What a user's bot prints must not end up among the results.

    Its libraries and child processes write to descriptor 1 itself, perhaps only as the process
    ends. So that descriptor leads to standard error for good, and the results get another.
    """
    is_ours = all(BotSpec(name).is_built_in for name in options.bots)
    if options.owns_process and sys.stdout and sys.stderr and not is_ours:
        results = os.dup(1)
        os.dup2(2, 1)
        sys.stdout = open(results, "w", encoding=sys.stdout.encoding, errors=sys.stdout.errors)  # noqa: SIM115
        if getattr(options, "out", None) == "/dev/stdout":
            options.out = f"/dev/fd/{results}"
    with redirect_stdout(sys.stderr):
        yield


def warn_if_debug() -> None:
    if _native.DEBUG:
        print("tactrics: this is a debug build; its speed says nothing", file=sys.stderr)


@contextmanager
def progress_bar(unit: str = "games") -> Iterator[Callable[[int, int], None]]:
    """Gives a function of (done, total). The bar shows on a terminal only."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich import progress
    from rich.console import Console

    columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(unit, *columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
