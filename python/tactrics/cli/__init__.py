"""The command line. Each command imports what it needs, so that `--help` is instant."""

from __future__ import annotations

import importlib
import io
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from tactrics._util.text import explain, printable
from tactrics.cli._parser import parser
from tactrics.errors import (
    BotError,
    ClusterError,
    MissingExtraError,
    ServerError,
    TactricsError,
    TactricsWarning,
)

__all__ = ["main"]

_BAD_PATHS = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError)


def main(arguments: list[str] | None = None) -> int:
    """Runs one command and gives its exit status."""
    try:
        try:
            options = parser().parse_args(
                (sys.argv[1:] if arguments is None else arguments) or ["play"]
            )
            options.owns_process = arguments is None
            _choose_encodings()
            module, _, function = options.command.partition(":")
            from tactrics._util.threads import starting_threads

            with _terminated_gently(), _plain_warnings(), starting_threads():
                getattr(importlib.import_module(f"tactrics.cli.{module}"), function)(options)
        finally:
            if sys.stdout:
                sys.stdout.flush()
    except KeyboardInterrupt:
        return _fail("interrupted", 130)
    except BrokenPipeError:
        _drop_output()
        return 1
    except MemoryError as error:
        return _fail(str(error) if isinstance(error, TactricsError) else "out of memory", 1)
    except (TactricsError, OSError) as error:
        ours = isinstance(error, TactricsError)
        if not ours:
            _drop_output()
        failed = isinstance(error, BotError | ClusterError | MissingExtraError | ServerError)
        return _fail(
            explain(error), 2 if (ours and not failed) or isinstance(error, _BAD_PATHS) else 1
        )
    return 0


def _choose_encodings() -> None:
    """Redirected output is UTF-8, as our readers want it. Windows would use its code page."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")


@contextmanager
def _terminated_gently() -> Iterator[None]:
    """`kill` and `timeout` act as Ctrl-C does, so that finished work is kept."""
    with ExitStack() as stack:
        with suppress(ValueError):  # Only the main thread may set a handler.
            before = signal.signal(signal.SIGTERM, signal.default_int_handler)
            stack.callback(signal.signal, signal.SIGTERM, before or signal.SIG_DFL)
        yield


@contextmanager
def _plain_warnings() -> Iterator[None]:
    """A warning is one line for a person, without the place in the source."""

    def show(message: Warning | str, *_: object, **__: object) -> None:
        print("tactrics: warning:", printable(str(message)), file=sys.stderr)

    with warnings.catch_warnings():
        warnings.simplefilter("default", TactricsWarning)
        warnings.showwarning = show
        yield


def _fail(message: str, status: int) -> int:
    print("tactrics:", printable(message), file=sys.stderr)
    return status


def _drop_output() -> None:
    """If standard output is what failed, Python must not try it again on the way out."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
