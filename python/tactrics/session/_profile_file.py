"""The profile on disk. docs/formats.md defines the file."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from tactrics._files import StrPath, replacing
from tactrics._records import decoding
from tactrics._text import explain
from tactrics.errors import NotationError
from tactrics.session._profile import SPEEDS, Profile
from tactrics.session._storage import home

_KEY, _FORMAT = "tactrics-profile", 1
_MOST_CHARACTERS = 1_000_000


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 10**12


def _checked(stored: dict[str, Any]) -> Profile:
    """A key that is absent takes its default."""
    usual = vars(Profile())
    profile = Profile(**{name: stored[name] for name in usual if name in stored})
    if any(type(value) is not type(usual[name]) for name, value in vars(profile).items()):
        raise ValueError("a value is of the wrong kind")
    profile.theme, profile.speed = profile.theme.strip().lower(), profile.speed.strip().lower()
    value, deviation, then = profile.rated
    counts = [profile.streak, profile.best_streak, *profile.ranks.values()]
    counts += [n for wins, losses, draws in profile.results.values() for n in (wins, losses, draws)]
    if not (
        profile.theme in ("dark", "light")
        and profile.speed in SPEEDS
        and all(type(choice) is str for choice in profile.setup.values())
        and all(map(_is_count, counts))
        and abs(value) < 10_000
        and 1 <= deviation < 10_000
        and 0 <= then < 1e12
    ):
        raise ValueError("a value is out of range")
    return profile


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
                with decoding.opened(self.path) as text:
                    stored = json.loads(text.read(_MOST_CHARACTERS).lstrip("\ufeff"))
                if stored[_KEY] > _FORMAT:
                    self._give_up(f"{self.path} is of a later release")
                else:
                    self.profile, self._stored = _checked(stored), stored
            except (NotationError, ValueError, LookupError, TypeError, RecursionError):
                self._set_aside()
        except FileNotFoundError:
            pass
        except OSError as error:
            self._give_up(explain(error))

    def _set_aside(self) -> None:
        names = (self.path.with_suffix(f".damaged-{number}.json") for number in count(1))
        aside = self.path.rename(next(name for name in names if not name.exists()))
        self.notices.append(
            f"Your settings and results could not be read. The file is now {aside}."
        )

    def _give_up(self, cause: str) -> None:
        self._can_write = False
        self.notices.append(f"Settings and results will not be saved: {cause}.")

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
                    stored = {_KEY: _FORMAT} | self._stored | vars(self.profile)
                    with replacing(self.path) as file:
                        file.write(json.dumps(stored, indent=1).encode())
            except OSError as error:
                self._give_up(explain(error))
