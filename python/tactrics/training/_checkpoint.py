"""The file from which a run goes on. It is a zip archive, whose checksums show any damage."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from tactrics import _native
from tactrics._util.files import replacing
from tactrics.errors import DataError
from tactrics.jobs.resuming import check_same_settings, mark_of
from tactrics.training._plan import USUAL_WIDTH, Stage

_VERSION = 3
_LONGEST_PART = 1 << 29
_UNSTATED = {"even_starts": False, "against": None, "width": USUAL_WIDTH}
"""What the origin of an older checkpoint leaves out."""
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    OSError,
    RuntimeError,
    msgspec.MsgspecError,
    ValueError,
    DataError,
)


class _Run(Struct):
    version: int
    origin: dict[str, Any]
    stage: Stage


def save(
    path: Path, origin: dict[str, Any], stage: Stage, learner: _native.Learner, examples: bytes
) -> None:
    """`examples` are those that have been played and not yet learned."""
    with replacing(path, mark_of(path)) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr("run.json", msgspec.json.encode(_Run(_VERSION, origin, stage)))
        archive.writestr("learner", learner.state())
        archive.writestr("examples", examples)


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    """Gives every kind of damage one error."""
    try:
        yield
    except _DAMAGE as error:
        raise DataError(
            f"cannot go on from {path}: {error}; "
            "move it away to start again, or choose another file"
        ) from None


def load(path: Path, origin: dict[str, Any], learner: _native.Learner) -> tuple[Stage, bytes]:
    """Restores `learner`, if the checkpoint is of a run with this `origin`."""
    with _reading(path), zipfile.ZipFile(path) as archive:
        if any(part.file_size > _LONGEST_PART for part in archive.infolist()):
            raise ValueError("a part of it is too long")
        run = msgspec.json.decode(archive.read("run.json"), type=_Run)
        if not 1 <= run.version <= _VERSION:
            raise ValueError(f"it is of version {run.version}, and not 1 to {_VERSION}")
        state, examples = archive.read("learner"), archive.read("examples")
    wanted = msgspec.json.decode(msgspec.json.encode(origin))
    found = _UNSTATED | run.origin
    check_same_settings(path, {name: found.get(name) for name in wanted}, wanted)
    with _reading(path):
        if run.version < _VERSION:
            return run.stage, learner.migrate(run.version, state, examples)
        learner.restore(state)
    return run.stage, examples
