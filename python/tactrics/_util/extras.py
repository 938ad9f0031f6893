"""Imports of optional libraries."""

from collections.abc import Iterator
from contextlib import contextmanager

from tactrics.errors import MissingExtraError


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Turns a failed import into the command that installs the extra `name`."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'this needs {error.name}; in a clone of tactrics, run: pip install ".[{name}]" '
            f"(or install the wheel again, with [{name}] after its file's name)"
        ) from None
