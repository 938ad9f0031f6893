"""Reading text, writing files whole or not at all, and one writer at a time."""

import errno
import io
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from tactrics.errors import DataError, NotationError, SettingError

StrPath = str | os.PathLike[str]

TEMPORARY = ".tactrics-*.tmp"
_IN_USE_SECONDS = 2
NOT_UTF8 = (
    "this is not UTF-8 text: unpack the file if it is compressed, or else save it as plain text "
    "with the encoding UTF-8"
)


def sync(descriptor: int) -> None:
    """Waits until a file is on the disk. On macOS, `fsync` leaves it in the drive's cache."""
    os.fsync(descriptor)
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):  # Network drives do not have it.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def is_stream(path: StrPath) -> bool:
    """A device or a pipe, which cannot be replaced. A folder counts, to get its usual error."""
    return Path(path).exists() and not Path(path).is_file()


def _temporary(target: Path, mark: str | None = None) -> Path:
    return target.with_name(TEMPORARY.replace("*", mark or os.urandom(8).hex()))


def check_writable(path: StrPath) -> None:
    """Raises now the error that `replacing` would raise after the work."""
    try:
        if Path(path).is_dir() or os.fspath(path).endswith((os.sep, "/")):
            raise OSError(errno.EISDIR, "")
        if not is_stream(path):
            probe = _temporary(Path(os.path.realpath(path)))
            probe.touch(exist_ok=False)
            probe.unlink()
    except OSError as error:
        raise error_about(path, error) from None


def error_about(path: StrPath, error: OSError) -> OSError:
    """The same error, naming the path that the user gave."""
    number = error.errno or errno.EIO
    return OSError(number, os.strerror(number), os.fspath(path))


def check_not_a_shard(path: StrPath) -> None:
    """For a page or records: under such a name they would replace stored games, or spoil a run."""
    if os.path.realpath(path).endswith(".parquet"):
        raise SettingError(f"{path} is the name of self-play data: choose another suffix")


@contextmanager
def locked(lock_file: Path, guarded: object) -> Iterator[None]:
    """Keeps other runs from `guarded`. The system frees the lock if this process is killed."""
    import filelock

    lock = filelock.FileLock(lock_file)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise DataError(f"another run is writing to {guarded}") from None
    try:
        yield
    finally:
        with suppress(OSError):
            lock_file.unlink()
        lock.release()


def _replace(temporary: Path, target: Path) -> None:
    """Windows refuses while any program has either file open, as virus scanners briefly do."""
    deadline = time.monotonic() + _IN_USE_SECONDS
    while True:
        try:
            temporary.replace(target)
            return
        except PermissionError:
            is_read_only = target.exists() and not os.access(target, os.W_OK)
            if sys.platform != "win32" or is_read_only:
                raise
            if time.monotonic() > deadline:
                raise PermissionError(
                    f"{target} is open in another program: close it there"
                ) from None
        time.sleep(0.02)


@contextmanager
def replacing(path: StrPath, mark: str | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends without an error.

    A writer that holds a lock gives a `mark`, and so reuses what a killed writer left behind.
    """
    if is_stream(path):
        with open(path, "wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    temporary = _temporary(target, mark)
    try:
        with temporary.open("wb" if mark else "xb") as file:
            yield file
            file.flush()
            sync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, temporary)
        _replace(temporary, target)
    except OSError as error:
        if error.errno is not None and error.filename in (None, str(temporary)):
            raise error_about(path, error) from None
        raise
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def utf8(file: BinaryIO) -> Iterator[TextIO]:
    """The text of a user's file, which may begin with a byte-order mark. It closes `file`."""
    try:
        with io.TextIOWrapper(file, "utf-8-sig") as text:
            yield text
    except UnicodeDecodeError:
        raise NotationError(NOT_UTF8) from None
