"""Where a run's files lie: in a folder, or in a bucket of an object store."""

import fnmatch
import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlsplit

from tactrics._util.extras import extra
from tactrics._util.files import TEMPORARY, StrPath, check_writable, locked, replacing
from tactrics.errors import DataError, SettingError

_CLAIM = ".claim"
"""It holds the token of the run that may write. A worker that reads it there shares the store."""


class Folder:
    def __init__(self, path: StrPath) -> None:
        self.location: Path = Path(path)
        self._path, self._token = self.location.absolute(), os.urandom(16)

    def __str__(self) -> str:
        return str(self.location)

    def called(self, name: str) -> str:
        return str(self.location / name)

    def names(self) -> list[str]:
        return os.listdir(self.location)

    def open(self, name: str) -> AbstractContextManager[Any]:
        return (self._path / name).open("rb")

    def write(self, name: str, data: bytes) -> None:
        with replacing(self._path / name) as file:
            file.write(data)

    def is_shared(self) -> bool:
        """Whether this process sees the folder that the run has claimed."""
        with suppress(OSError), self.open(_CLAIM) as claim:
            return bool(claim.read() == self._token) and os.access(self._path, os.W_OK)
        return False

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Makes the folder, and keeps other runs out of it."""
        self.location.mkdir(parents=True, exist_ok=True)
        with locked(self.location / ".lock", self):
            self._tidy()
            check_writable(self.location / _CLAIM)
            try:
                self.write(_CLAIM, self._token)
                yield
            finally:
                self._tidy()

    def _tidy(self) -> None:
        for leftover in [self._path / _CLAIM, *self._path.glob(TEMPORARY)]:
            with suppress(OSError):
                leftover.unlink()


class Bucket:
    """An object store has no locks, so the last run to claim it wins, and an earlier one stops."""

    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        self._address, self._token = address, os.urandom(16)
        self.location = f"s3://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
        """Without keys or options."""
        if self.location.removeprefix("s3://")[:1] in ("", "/"):
            raise SettingError("an address in an object store has the form s3://BUCKET/FOLDER")

    def __str__(self) -> str:
        return self.location

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_connection"}

    def called(self, name: str) -> str:
        return f"{self}/{name}"

    @cached_property
    def _connection(self) -> tuple[Any, str]:
        with extra("data"):
            from pyarrow import fs

        address = self._address
        endpoint = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
        if endpoint and "endpoint_override=" not in address:
            address += f"{'&' if '?' in address else '?'}endpoint_override={quote(endpoint, '')}"
        try:
            files, root = fs.FileSystem.from_uri(address)
        except ValueError as error:
            raise SettingError(f"{self}: {str(error).replace(address, str(self))}") from None
        return files, root.rstrip("/")

    @contextmanager
    def _reached(self) -> Iterator[tuple[Any, str]]:
        try:
            yield self._connection
        except OSError as error:
            raise type(error)(f"{self}: {error}") from None

    def names(self) -> list[str]:
        with self._reached() as (files, root):
            from pyarrow.fs import FileSelector

            found = files.get_file_info(FileSelector(root, allow_not_found=True))
            return [file.base_name for file in found]

    @contextmanager
    def open(self, name: str) -> Iterator[Any]:
        with self._reached() as (files, root), files.open_input_file(f"{root}/{name}") as file:
            yield file

    def write(self, name: str, data: bytes) -> None:
        if name != _CLAIM and not self._is_ours():
            raise DataError(f"another run has taken over {self}")
        # Closing a stream stores what it has got, even after Ctrl-C. A copy is whole or not at all.
        with self._reached() as (files, root):
            temporary = f"{root}/{TEMPORARY.replace('*', os.urandom(8).hex())}"
            with files.open_output_stream(temporary) as file:
                file.write(data)
            files.move(temporary, f"{root}/{name}")

    def is_shared(self) -> bool:
        return True

    def _is_ours(self) -> bool:
        with suppress(FileNotFoundError), self.open(_CLAIM) as claim:
            return bool(claim.read() == self._token)
        return False

    @contextmanager
    def claimed(self) -> Iterator[None]:
        self.write(_CLAIM, self._token)
        try:
            yield
        finally:
            with suppress(OSError), self._reached() as (files, root):
                if self._is_ours():
                    for leftover in [*fnmatch.filter(self.names(), TEMPORARY), _CLAIM]:
                        files.delete_file(f"{root}/{leftover}")


Store = Folder | Bucket


def store_at(place: StrPath) -> Store:
    if not isinstance(place, str) or not (found := re.match(r"(\w{2,})://", place)):
        return Folder(place)
    if found[1] != "s3":
        raise SettingError(f"a run lies in a folder or at an s3:// address, not at {found[0]}")
    return Bucket(place)
