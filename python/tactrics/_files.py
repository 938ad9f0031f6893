"""Writing files whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

StrPath = str | os.PathLike[str]

TEMPORARY = ".tactrics-*.tmp"


@contextmanager
def replacing(path: StrPath) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends without an error."""
    if Path(path).exists() and not Path(path).is_file():
        # A device or a pipe cannot be replaced, and a folder gets its usual error.
        with open(path, "wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    temporary = target.with_name(TEMPORARY.replace("*", os.urandom(8).hex()))
    try:
        with temporary.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        if error.errno is not None and error.filename in (None, str(temporary)):
            raise OSError(error.errno, os.strerror(error.errno), os.fspath(path)) from None
        raise
    finally:
        with suppress(OSError):
            temporary.unlink()
