"""The file that keeps a search's games, so that it can go on. docs/formats.md defines it."""

import time
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from tactrics import _native
from tactrics._util.files import StrPath, replacing, utf8
from tactrics.bots import Fingerprint, canonical
from tactrics.errors import DataError, NotationError
from tactrics.jobs.resuming import check_same_players

_FORMAT = 2
_SAVE_SECONDS = 5
_MOST_BYTES = 200_000_000

Counts = list[Annotated[int, Meta(ge=0)]]
"""Of a trial's distinct games: their turns, each seat's wins, and in format 2 their number."""


class _Version(Struct):
    format: int = msgspec.field(name="tactrics-balance")


class _Stored(_Version):
    release: str
    settings: dict[str, Any]
    trials: dict[str, Counts]
    fingerprints: dict[str, Fingerprint] | None = None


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
            with open(path, "rb") as file, utf8(file) as text:
                content = text.read(_MOST_BYTES)
            if (version := msgspec.json.decode(content, type=_Version).format) not in (1, _FORMAT):
                raise DataError(f"{path} has format {version}; this release reads 1 and 2")
            stored = msgspec.json.decode(content, type=_Stored)
            bots = msgspec.convert(stored.settings.get("bots"), list[str])
        except (NotationError, msgspec.MsgspecError, RecursionError) as error:
            raise DataError(
                f"{path} is damaged, or no file of tactrics balance ({error}): name another"
            ) from None
        theirs = stored.settings | {"bots": list(map(canonical, bots))}
        for name in [*self._settings, *theirs]:
            if (found := theirs.get(name)) != (value := self._settings.get(name)):
                raise DataError(f"{path} is of another search: its {name} is {found}, not {value}")
        if {len(counts) for counts in stored.trials.values()} - {
            version + self._settings["players"]
        }:
            raise DataError(f"{path} is damaged: a trial lacks a count")
        self.trials, self._stored = stored.trials, [(stored.release, stored.fingerprints)]
        self.check_players(will_add=False)

    def check_players(self, will_add: bool) -> None:
        check_same_players(self._path, self._stored, self._players, will_add)

    def add(self, key: str, counts: Counts) -> None:
        self.trials[key], self._is_changed = counts, True
        if time.monotonic() > self._saved + _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if self._path is not None and self._is_changed:
            stored = _Stored(_FORMAT, _native.VERSION, self._settings, self.trials, self._players)
            with replacing(self._path) as file:
                file.write(msgspec.json.encode(stored, order="sorted"))
        self._saved, self._is_changed = time.monotonic(), False
