"""A run's folder: which shards it has, which it lacks, and who may write to it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tactrics import _native
from tactrics._extras import extra
from tactrics._files import TEMPORARY, replacing
from tactrics.errors import DataError
from tactrics.selfplay import _shards
from tactrics.selfplay._playing import games_a_shard
from tactrics.selfplay._settings import Settings
from tactrics.selfplay._shards import Header

with extra("data"):
    import filelock


def shard_name(header: Header) -> str:
    return f"games-{header.first:012}.parquet"


def survey(folder: Path, settings: Settings | None = None) -> dict[Path, Header]:
    """The folder's shards in order. They must be of one run, with `settings` if given."""
    found = {}
    for path in sorted(path for path in folder.iterdir() if path.suffix == ".parquet"):
        if path.name.startswith("."):
            continue
        found[path] = header = _shards.read(path, header_only=True)[0]
        settings = settings or header.settings
        theirs = header.settings.as_dict()
        for name, value in settings.as_dict().items():
            if theirs[name] != value:
                raise DataError(
                    f"{path} is of another run: its {name} is {theirs[name]}, not {value}"
                )
        if path.name != shard_name(header):
            raise DataError(f"{path} is a copy or was renamed: it should be {shard_name(header)}")
    return found


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Keeps other runs out. The system frees the lock if this process is killed."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise DataError(f"another run is writing to {folder}") from None
    try:
        for leftover in folder.glob(TEMPORARY):
            leftover.unlink()
        yield
    finally:
        lock.release()


def resume(folder: Path, settings: Settings, games: int, tally: _native.Tally) -> Iterator[Header]:
    """Counts the stored games that stay into `tally`, and gives the shards still to play."""
    found = survey(folder, settings)
    size = next((header.games_a_shard for header in found.values()), games_a_shard(settings))
    if (most := max((header.first + header.games for header in found.values()), default=0)) > games:
        raise DataError(f"{folder} has games up to number {most:,}: ask for at least that many")

    def wanted(first: int) -> Header:
        return Header(settings, size, first, min(size, games - first))

    # A short last shard of a run that grows is played again, whole, and then replaced.
    kept = {header.first: path for path, header in found.items() if header == wanted(header.first)}
    for path in kept.values():
        tally.add(_shards.read(path)[1])
    return (wanted(first) for first in range(0, games, size) if first not in kept)


def store(folder: Path, header: Header, data: bytes) -> None:
    with replacing(folder / shard_name(header)) as file:
        file.write(data)
