"""The profile on disk. docs/code/formats.md defines the file."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from msgspec import Struct

from tactrics._util.files import StrPath, replacing, utf8
from tactrics._util.language import tr
from tactrics._util.text import explain
from tactrics.coach.profile import Profile
from tactrics.errors import NotationError
from tactrics.play.storage import home

_KEY, _FORMAT = "tactrics-profile", 1
MOST_CHARACTERS = 2_000_000


class _Version(Struct):
    format: int = msgspec.field(name=_KEY)


def _checked(stored: dict[str, Any]) -> Profile:
    """A key that is absent takes its default."""
    typed = {key: str(stored[key]).strip().lower() for key in stored.keys() & {"theme", "speed"}}
    return msgspec.convert(stored | typed, Profile)


def as_stored(profile: Profile) -> dict[str, Any]:
    return {_KEY: _FORMAT, **msgspec.to_builtins(profile)}


def progress_in(file: BinaryIO) -> Profile:
    """The profile in a file that was saved by either front end. Raises `NotationError`."""
    try:
        with utf8(file) as text:
            stored = msgspec.json.decode(text.read(MOST_CHARACTERS))
        if msgspec.convert(stored, _Version).format > _FORMAT:
            raise NotationError(tr("This progress was saved by a later release."))
        return _checked(stored)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise NotationError(tr("This is no file of progress: {cause}", cause=error)) from None


def save_progress(profile: Profile, path: StrPath) -> None:
    with replacing(path) as file:
        file.write(json.dumps(as_stored(profile), indent=1).encode())


class ProfileFile:
    """Trouble with the file never stops a game: it is told in `notices`, and play goes on."""

    def __init__(self, path: StrPath | None = None) -> None:
        self.path = home() / "profile.json" if path is None else Path(path)
        self.profile = Profile()
        self.notices: list[str] = []
        self._stored: dict[str, Any] = {}
        self._can_write = True
        self._read()

    def _read(self) -> None:
        try:
            try:
                with self.path.open("rb") as file, utf8(file) as text:
                    stored = msgspec.json.decode(text.read(MOST_CHARACTERS))
                if msgspec.convert(stored, _Version).format > _FORMAT:
                    self._give_up(f"{self.path} is of a later release")
                else:
                    self.profile, self._stored = _checked(stored), stored
            except (NotationError, msgspec.MsgspecError, RecursionError) as error:
                self._set_aside(str(error))
        except FileNotFoundError:
            pass
        except OSError as error:
            self._give_up(explain(error))

    def _set_aside(self, cause: str) -> None:
        names = (self.path.with_suffix(f".damaged-{number}.json") for number in count(1))
        aside = self.path.rename(next(name for name in names if not name.exists()))
        self.notices.append(
            tr(
                "Your settings and results could not be read ({cause}). The file is now {path}.",
                cause=cause,
                path=aside,
            )
        )

    def _give_up(self, cause: str) -> None:
        self._can_write = False
        self.notices.append(tr("Settings and results will not be saved: {cause}.", cause=cause))

    @contextmanager
    def changing(self) -> Iterator[Profile]:
        """Gives the profile as another window may have left it, and saves what the block does."""
        import filelock

        with ExitStack() as stack:
            try:
                if self._can_write:
                    self.path.parent.mkdir(parents=True, exist_ok=True)
                    stack.enter_context(filelock.FileLock(self.path.with_suffix(".lock"), 2))
                    self._read()
            except OSError as error:
                self._give_up(explain(error))
            yield self.profile
            try:
                if self._can_write:
                    stored = self._stored | as_stored(self.profile)
                    with replacing(self.path) as file:
                        file.write(json.dumps(stored, indent=1).encode())
            except OSError as error:
                self._give_up(explain(error))
