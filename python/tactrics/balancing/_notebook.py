"""The file that keeps a search's games, so that it can go on. docs/formats.md defines it."""

import json
import time
from pathlib import Path
from typing import Any

from tactrics import _native
from tactrics._entrants import warn_of_other_releases
from tactrics._files import StrPath, replacing
from tactrics._records import decoding
from tactrics.errors import DataError, NotationError

_FORMAT = 1
_SAVE_SECONDS = 5
_MOST_CHARACTERS = 200_000_000

Counts = list[int]
"""A trial's turns, and then each seat's wins."""


class Notebook:
    def __init__(self, path: StrPath | None, settings: dict[str, Any]) -> None:
        self._path, self._settings, self._saved = path, settings, time.monotonic()
        self.trials: dict[str, Counts] = {}
        self._is_changed = False
        if path is not None and Path(path).exists() and Path(path).stat().st_size:
            self._read(path)

    def _read(self, path: StrPath) -> None:
        try:
            with decoding.opened(path) as text:
                stored = json.loads(text.read(_MOST_CHARACTERS).lstrip("\ufeff"))
            if (form := stored["tactrics-balance"]) != _FORMAT:
                raise DataError(f"{path} has format {form!r}; this release reads {_FORMAT}")
            for name, value in self._settings.items():
                if (theirs := stored["settings"][name]) != value:
                    raise DataError(
                        f"{path} is of another search: its {name} is {theirs}, not {value}"
                    )
            self.trials, release = dict(stored["trials"]), str(stored["release"])
            for counts in self.trials.values():
                if [type(n) is int and n >= 0 for n in counts] != [True] * (
                    1 + stored["settings"]["players"]
                ):
                    raise ValueError
        except DataError:
            raise
        except (NotationError, ValueError, LookupError, TypeError, RecursionError):
            raise DataError(
                f"{path} is damaged, or no file of tactrics balance: name another"
            ) from None
        warn_of_other_releases([release], path, "file")

    def add(self, key: str, counts: Counts) -> None:
        self.trials[key], self._is_changed = counts, True
        if time.monotonic() > self._saved + _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if self._path is not None and self._is_changed:
            head = {"tactrics-balance": _FORMAT, "release": _native.VERSION}
            stored = head | {"settings": self._settings, "trials": self.trials}
            with replacing(self._path) as file:
                file.write(json.dumps(stored, sort_keys=True).encode())
        self._saved, self._is_changed = time.monotonic(), False
