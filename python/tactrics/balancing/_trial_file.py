"""The file that keeps a search's games, so that it can go on. docs/code/formats.md defines it."""

import time
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import astuple

from tactrics import _native
from tactrics._util.files import StrPath, replacing, utf8
from tactrics.bots import Fingerprint, canonical
from tactrics.errors import DataError, NotationError
from tactrics.jobs.resuming import check_same_players, check_same_settings

SKILL = "skill"
"""The key of a trial of skill begins with this. Only format 2 has such trials."""
FORMAT = 3
_OLDER_DEFAULTS = (["quick", "greedy", "search:nodes=100"], ["search:nodes=300,eval=rulebook"])
_SAVE_SECONDS = 5
_MOST_BYTES = 200_000_000

Count = Annotated[int, Meta(ge=0)]


class Counts(Struct, omit_defaults=True):
    """Of a trial's games. In format 2, of its distinct ones."""

    games: Count
    wins: list[Count]
    """By seat. In a trial of skill: the stronger bot's, and then the others' together."""
    turns: Count
    # Only a comparison of rules has the rest.
    home_wins: list[Count] | None = None
    """Those of the wins that came on the board."""
    lead_changes: Count = 0
    squared_turns: Count = 0
    squared_lead_changes: Count = 0

    def __add__(self, other: "Counts") -> "Counts":
        def total(ours: Any, theirs: Any) -> Any:
            if isinstance(ours, list):
                return list(map(total, ours, theirs))
            return None if ours is None else ours + theirs

        return Counts(*map(total, astuple(self), astuple(other)))


Share = Annotated[float, Meta(ge=0, le=1)]


class Doubling(Struct):
    """The score of a search against one of half the nodes, and its interval."""

    games: Count
    score: Share
    low: Share
    high: Share


class _Version(Struct):
    format: int = msgspec.field(name="tactrics-balance")


class _Stored(_Version):
    release: str
    settings: dict[str, Any]
    trials: dict[str, Counts | list[Count]]
    """In format 1 a trial is its turns and each seat's wins, and all of its games count."""
    fingerprints: dict[str, Fingerprint] | None = None
    doublings: dict[str, Doubling] = msgspec.field(default_factory=dict)


def _read(path: StrPath | None) -> _Stored | None:
    if path is None or not Path(path).is_file() or not Path(path).stat().st_size:
        return None
    try:
        with open(path, "rb") as file, utf8(file) as text:
            content = text.read(_MOST_BYTES)
        if not 1 <= (version := msgspec.json.decode(content, type=_Version).format) <= FORMAT:
            raise DataError(f"{path} has format {version}; this release reads 1 to {FORMAT}")
        stored = msgspec.json.decode(content, type=_Stored)
        bots = msgspec.convert(stored.settings.get("bots"), list[str])
    except (NotationError, msgspec.MsgspecError, RecursionError) as error:
        raise DataError(
            f"{path} is damaged, or no file of tactrics balance ({error}): name another"
        ) from None
    stored.settings["bots"] = list(map(canonical, bots))
    return stored


def older_default_bots(path: StrPath | None) -> list[str] | None:
    """Those of a file of format 1 or 2, if they were the default then."""
    stored = _read(path)
    bots = stored.settings["bots"] if stored and stored.format < FORMAT else None
    return bots if bots in _OLDER_DEFAULTS else None


class TrialFile:
    def __init__(
        self, path: StrPath | None, settings: dict[str, Any], players: dict[str, Fingerprint]
    ) -> None:
        self._players, self._stored = players, list[tuple[str, Any]]()
        self._path, self._settings, self._saved = path, settings, time.monotonic()
        self._trials: dict[str, Counts | list[int]] = {}
        self.doublings: dict[str, Doubling] = {}
        self.format, self._is_changed = FORMAT, False
        if stored := _read(path):
            self._take_up(stored)

    def _take_up(self, stored: _Stored) -> None:
        check_same_settings(self._path, stored.settings, self._settings)
        for key, counts in stored.trials.items():
            wins = counts[1:] if isinstance(counts, list) else counts.wins
            if len(wins) != (2 if key.startswith(SKILL) else self._settings["players"]):
                raise DataError(f"{self._path} is damaged: a trial lacks a count")
        self._trials, self._stored = stored.trials, [(stored.release, stored.fingerprints)]
        self.format, self.doublings = stored.format, stored.doublings
        self.check_players(will_add=False)

    def check_players(self, will_add: bool) -> None:
        check_same_players(self._path, self._stored, self._players, will_add)

    def get(self, key: str, games: int) -> Counts | None:
        """The trial of so many games that has this key, if it has been played."""
        found = self._trials.get(key)
        return Counts(games, found[1:], found[0]) if isinstance(found, list) else found

    def add(self, key: str, counts: Counts) -> None:
        self._trials[key] = counts
        self._changed()

    def add_doubling(self, key: str, doubling: Doubling) -> None:
        self.doublings[key] = doubling
        self._changed()

    def _changed(self) -> None:
        self._is_changed = True
        if time.monotonic() > self._saved + _SAVE_SECONDS:
            self.save()

    def save(self) -> None:
        if self._path is not None and self._is_changed:
            results = self._trials, self._players, self.doublings
            stored = _Stored(FORMAT, _native.VERSION, self._settings, *results)
            with replacing(self._path) as file:
                file.write(msgspec.json.encode(stored, order="sorted"))
        self._saved, self._is_changed = time.monotonic(), False
