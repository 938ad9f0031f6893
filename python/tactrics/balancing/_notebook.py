"""The file that keeps a search's games, so that it can go on. docs/formats.md defines it."""

import json
import time
from pathlib import Path
from typing import Any

from tactrics import _native
from tactrics._entrants import canonical
from tactrics._files import StrPath, replacing
from tactrics._fingerprints import Fingerprint, check_same_players
from tactrics._records import decoding
from tactrics.errors import DataError, NotationError

_FORMAT = 2
_SAVE_SECONDS = 5
_MOST_CHARACTERS = 200_000_000

Counts = list[int]
"""Of a trial's distinct games: their turns, each seat's wins, and in format 2 their number."""


class Notebook:
    def __init__(
        self, path: StrPath | None, settings: dict[str, Any], players: dict[str, Fingerprint]
    ) -> None:
        self._players, self._stored = players, list[tuple[str, Any]]()
        self._path, self._settings, self._saved = path, settings, time.monotonic()
        self.trials: dict[str, Counts] = {}
        self._is_changed = False
        if path is not None and Path(path).exists() and Path(path).stat().st_size:
            self._read(path)

    def _read(self, path: StrPath) -> None:
        try:
            with decoding.opened(path) as text:
                stored = json.loads(text.read(_MOST_CHARACTERS).lstrip("\ufeff"))
            if (form := stored["tactrics-balance"]) not in (1, _FORMAT):
                raise DataError(f"{path} has format {form!r}; this release reads 1 and 2")
            stored["settings"]["bots"] = list(map(canonical, stored["settings"]["bots"]))
            for name, value in self._settings.items():
                if (theirs := stored["settings"][name]) != value:
                    raise DataError(
                        f"{path} is of another search: its {name} is {theirs}, not {value}"
                    )
            self.trials = dict(stored["trials"])
            self._stored = [(str(stored["release"]), stored.get("fingerprints"))]
            self.check_players(will_add=False)
            for counts in self.trials.values():
                if [type(n) is int and n >= 0 for n in counts] != [True] * (
                    form + stored["settings"]["players"]
                ):
                    raise ValueError
        except DataError:
            raise
        except (NotationError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise DataError(
                f"{path} is damaged, or no file of tactrics balance: name another"
            ) from None

    def check_players(self, will_add: bool) -> None:
        check_same_players(self._path, self._stored, self._players, will_add)

    def add(self, key: str, counts: Counts) -> None:
        self.trials[key], self._is_changed = counts, True
        if time.monotonic() > self._saved + _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if self._path is not None and self._is_changed:
            head = {
                "tactrics-balance": _FORMAT,
                "release": _native.VERSION,
                "fingerprints": self._players,
            }
            stored = head | {"settings": self._settings, "trials": self.trials}
            with replacing(self._path) as file:
                file.write(json.dumps(stored, sort_keys=True).encode())
        self._saved, self._is_changed = time.monotonic(), False
