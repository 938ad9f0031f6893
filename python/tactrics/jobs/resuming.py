"""What a job makes sure of before it adds to what an earlier one has stored."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tactrics import _native
from tactrics._util.files import StrPath, check_not_a_shard, check_writable, is_stream, locked
from tactrics.bots import Fingerprint, difference
from tactrics.errors import DataError, SettingError

_ADVICE = "give this run another place to write to"


def mark_of(path: StrPath) -> str:
    """A short name for the lock and the temporary file that belong to `path`."""
    name = os.fsencode(os.path.basename(os.path.realpath(path)))
    return hashlib.blake2b(name, digest_size=8).hexdigest()


@contextmanager
def claimed_file(path: StrPath) -> Iterator[None]:
    """Keeps other jobs from a file that this one will write, and read again when it resumes."""
    check_not_a_shard(path)
    check_writable(path)
    if is_stream(path):
        raise SettingError(f"{path} is no ordinary file, and a job must be able to read it again")
    with locked(Path(os.path.realpath(path)).with_name(f".tactrics-{mark_of(path)}.lock"), path):
        yield


def check_same_settings(
    source: object, stored: Mapping[str, object], ours: Mapping[str, object]
) -> None:
    """Refuses unless the work in `source`, done with the settings `stored`, is this run's."""
    for name in [*ours, *stored]:
        if stored.get(name) != ours.get(name):
            raise DataError(
                f"{source} is of another run: its {name} is {stored.get(name)}, not "
                f"{ours.get(name)}. It stays as it is: {_ADVICE}"
            )


def check_same_players(
    source: object,
    stored: Iterable[tuple[str, Mapping[str, Fingerprint] | None]],
    ours: Mapping[str, Fingerprint],
    will_add: bool,
) -> None:
    """Refuses unless the games in `source` are those of the bots that have the fingerprints `ours`.

    `stored` has the release and the fingerprints, if it kept any, of each part of those games.
    Another release's games can still be counted up, as long as none is added to them.
    """
    for release, theirs in stored:
        causes = (
            [difference(name, theirs.get(name, {}), ours[name]) for name in ours] if theirs else []
        )
        if release != _native.VERSION and will_add:
            causes = [f"release {release} played them, and the bots of {_native.VERSION} differ"]
        if cause := next(filter(None, causes), None):
            raise DataError(
                f"cannot go on from the games in {source}: {cause}. "
                f"They stay as they are: {_ADVICE}"
            )
