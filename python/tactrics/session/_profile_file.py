"""The profile on disk. docs/formats.md defines the file."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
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


def _is_rating(value: float, deviation: float, then: float) -> bool:
    return abs(value) < 10_000 and 1 <= deviation < 10_000 and 0 <= then < 1e12


_IS_SOUND: dict[str, Callable[[Any], bool]] = {
    "theme": ("dark", "light").__contains__,
    "speed": SPEEDS.__contains__,
    "setup": lambda setup: all(type(choice) is str for choice in setup.values()),
    "results": lambda results: all(
        len(counts) == 3 and all(map(_is_count, counts)) for counts in results.values()
    ),
    "rated": lambda rated: _is_rating(*rated),
    "ranks": lambda ranks: all(map(_is_count, ranks.values())),
    "streak": _is_count,
    "best_streak": _is_count,
}


def _checked(stored: dict[str, Any]) -> Profile:
    """A key that is absent takes its default."""

    def checked(key: str, usual: object) -> Any:
        value = stored.get(key, usual)
        if key in ("theme", "speed") and isinstance(value, str):
            value = value.strip().lower()
        with suppress(TypeError):
            if type(value) is type(usual) and (key not in _IS_SOUND or _IS_SOUND[key](value)):
                return value
        raise ValueError(f'"{key}" has a value that it cannot have')

    return Profile(**{key: checked(key, usual) for key, usual in vars(Profile()).items()})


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
            except (NotationError, ValueError) as error:
                self._set_aside(str(error))
            except (LookupError, TypeError, RecursionError):
                self._set_aside("it is no profile")
        except FileNotFoundError:
            pass
        except OSError as error:
            self._give_up(explain(error))

    def _set_aside(self, cause: str) -> None:
        names = (self.path.with_suffix(f".damaged-{number}.json") for number in count(1))
        aside = self.path.rename(next(name for name in names if not name.exists()))
        self.notices.append(
            f"Your settings and results could not be read ({cause}). The file is now {aside}."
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
