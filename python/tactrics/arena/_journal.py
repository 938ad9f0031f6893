"""A match's `.tgn` file, which gets each game as soon as it ends, in any order."""

import os
import re
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tactrics._util.files import StrPath, error_about, replacing, sync
from tactrics.errors import DataError, NotationError
from tactrics.game import Game
from tactrics.jobs.resuming import claimed_file, mark_of

_FIRST_BYTES = b'[Format "'
_BOUNDARY = re.compile(rb'(?<=\n\n)(?=\[Format ")')
_NUMBER = re.compile(rb'^\[Game "([0-9]{1,12})"\]$', re.MULTILINE)
_LONGEST_GAME = 1 << 22
_SYNC_SECONDS = 1
"""A game outlives the process at once, and a power cut after about this long."""


class Journal:
    """Appends games. Any thread may call `add`; after `close` that does nothing."""

    def __init__(self, path: StrPath, is_in_order: bool, last: int) -> None:
        self._path, self._lock = path, threading.Lock()
        self._is_in_order, self._last, self._synced = is_in_order, last, time.monotonic()
        self._file = open(path, "a+b", buffering=0)  # noqa: SIM115
        size = self._file.seek(0, os.SEEK_END)
        self._file.seek(max(size - 2, 0))
        self._separator = b"\n\n" if self._file.read() not in (b"", b"\n\n") else b""

    def add(self, number: int, game: Game) -> None:
        text = f"{game}\n".encode()
        with self._lock:
            if self._file.closed:
                return
            size, rest = self._file.tell(), self._separator + text
            try:
                while rest:
                    rest = rest[self._file.write(rest) :]
                if time.monotonic() > self._synced + _SYNC_SECONDS:
                    sync(self._file.fileno())
                    self._synced = time.monotonic()
            except OSError as error:
                self._file.truncate(size)
                self._file.close()
                raise error_about(self._path, error) from None
            self._is_in_order &= number > self._last
            self._separator, self._last = b"", number

    def close(self) -> None:
        with self._lock:
            if not self._file.closed:
                with self._file:
                    sync(self._file.fileno())

    def tidy(self, surplus: set[int]) -> None:
        """Puts the closed file in the order of the schedule, without the games in `surplus`."""
        if self._is_in_order and not surplus:
            return
        numbered = []
        for place, text in enumerate(filter(None, _BOUNDARY.split(Path(self._path).read_bytes()))):
            found = _NUMBER.search(text)
            numbered.append((int(found[1]) - 1 if found else place, text))
        with replacing(self._path, mark_of(self._path)) as file:
            file.writelines(text for number, text in sorted(numbered) if number not in surplus)


@contextmanager
def claimed(path: StrPath) -> Iterator[None]:
    """Keeps other matches from the file, and drops half a game that a killed one left in it."""
    with claimed_file(path):
        if os.path.exists(path):
            _drop_torn_game(path)
        yield


def _drop_torn_game(path: StrPath) -> None:
    with open(path, "r+b") as file:
        if b"\0" in file.read(len(_FIRST_BYTES)).rstrip(b"\0"):
            raise DataError(f"{path} is not UTF-8 text, so a match cannot add its games to it")
        offset = file.seek(max(file.seek(0, os.SEEK_END) - _LONGEST_GAME, 0))
        end = file.read()
        first = found + 2 if (found := end.rfind(b"\n\n[")) >= 0 else 0
        if (first or not offset) and _is_torn(end[first:].rstrip(b"\0")):
            file.truncate(offset + first)


def _is_torn(text: bytes) -> bool:
    """Whether this is the first part, and no more, of a record that a match writes."""
    if not text or not _FIRST_BYTES.startswith(text[: len(_FIRST_BYTES)]):
        return False
    if b"\r" in text or b"[Format" in text[1:]:  # an editor has saved it
        return False
    if not re.search(rb'\n\[Result ".*"\]', text):
        return all(line.startswith(b"[") for line in text.splitlines())
    if b'\n[Match "' not in text or text.count(b"\n\n") > 1:
        return False
    try:
        game = Game.parse(text.decode(errors="replace"))
    except NotationError:
        return True
    return not game.outcome or game.tags.get("Actions") not in (None, str(len(game.actions)))
