"""The language in which the front ends speak. The library and the other commands speak English.

A language is one gettext catalogue in `tactrics/locale`. `make texts` collects what is passed to
`tr`, `trn` and `marked`.
"""

import gettext
import io
import locale
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

ENGLISH = "en"
_FOLDER = Path(__file__).parents[1] / "locale"
_SPOKEN = ContextVar[str | None]("language", default=None)
_usual = ENGLISH


@cache
def languages() -> list[str]:
    return [ENGLISH, *sorted(path.stem for path in _FOLDER.glob("*.po"))]


def chosen(*locales: str) -> str:
    """The first known language among locales such as `de_DE.UTF-8`, `de-AT` or `german`."""
    codes = (locale.normalize(name.replace("-", "_")).partition("_")[0] for name in locales)
    return next((code for code in codes if code in languages()), ENGLISH)


def of_the_terminal() -> str:
    """As GNU gettext chooses: `LANGUAGE` lists wishes, which the locale `C` overrides."""
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "")
    if sys.platform == "win32" and not name:
        from tactrics._util import windows

        name = windows.language()
    if name.partition(".")[0] in ("C", "POSIX"):
        return ENGLISH
    return chosen(*(os.environ.get("LANGUAGE") or name).split(":"))


def use(language: str) -> None:
    """For the whole process, as a game in a terminal needs."""
    global _usual
    _usual = language


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """For one task or thread, as a server needs."""
    token = _SPOKEN.set(language)
    try:
        yield
    finally:
        _SPOKEN.reset(token)


def spoken() -> str:
    return _SPOKEN.get() or _usual


@cache
def entries(language: str) -> Any:
    import polib

    return polib.pofile(str(_FOLDER / f"{language}.po"))


@cache
def catalogue(language: str) -> gettext.NullTranslations:
    if language == ENGLISH:
        return gettext.NullTranslations()
    return gettext.GNUTranslations(io.BytesIO(entries(language).to_binary()))


def translator() -> Any:
    """What `Position.why` and `Position.refusal` take."""
    return None if spoken() == ENGLISH else catalogue(spoken()).gettext


def tr(text: str, /, **values: object) -> str:
    """`text` in the language that is spoken, with its `{names}` filled in."""
    found = text and catalogue(spoken()).gettext(text)
    return found.format(**values) if values else found


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """The same for a text that depends on a `{count}`."""
    return catalogue(spoken()).ngettext(one, many, count).format(count=count, **values)


def marked(text: str) -> str:
    """A text that `tr` will be given later."""
    return text


def name_of(language: str) -> str:
    with speaking(language):
        return tr("English")
