"""A run's folder: which shards it has, which it lacks, and who may write to it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from tactrics import _native
from tactrics._entrants import Entrant, warn_of_other_releases, warn_unless_known
from tactrics._files import TEMPORARY, check_writable, locked, replacing
from tactrics.errors import DataError
from tactrics.selfplay import _shards
from tactrics.selfplay._header import FORMAT, Header
from tactrics.selfplay._playing import games_a_shard
from tactrics.selfplay._settings import Settings


def _shard_name(first: int) -> str:
    return f"games-{first:012}.parquet"


def _check_same_run(path: Path, header: Header, settings: Settings) -> None:
    theirs = header.settings.as_dict()
    for name, value in settings.as_dict().items():
        if theirs[name] != value:
            raise DataError(f"{path} is of another run: its {name} is {theirs[name]}, not {value}")


def survey(folder: Path) -> dict[Path, Header]:
    """The folder's shards in order. They must be of one run."""
    found: dict[Path, Header] = {}
    for path in sorted(path for path in folder.iterdir() if path.suffix == ".parquet"):
        if path.name.startswith("."):
            continue
        found[path] = header = _shards.read_header(path)
        _check_same_run(path, header, next(iter(found.values())).settings)
        if path.name != (name := _shard_name(header.first)):
            raise DataError(f"{path} is a copy or was renamed: it should be {name}")
    return found


def gaps(headers: Iterable[Header]) -> list[range]:
    """The numbers of the games that are missing before the last stored one."""
    found, end = [], 0
    for header in headers:
        found += [range(end, header.first)] * (header.first > end)
        end = header.end
    return found


def releases(headers: Iterable[Header]) -> list[str]:
    return list(dict.fromkeys(release for header in headers for release in header.releases))


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other runs out of it."""
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / ".lock", folder):
        for leftover in folder.glob(TEMPORARY):
            leftover.unlink()
        check_writable(folder / _shard_name(0))
        yield


def resume(
    folder: Path, settings: Settings, bots: Sequence[Entrant], games: int, tally: _native.Tally
) -> Iterator[Header]:
    """Counts the stored games into `tally`, and gives those still to play, a shard at a time."""
    found, form, size = survey(folder), FORMAT, games_a_shard(settings)
    if found:
        path, oldest = next(iter(found.items()))
        if oldest.settings.bots == tuple(bot.plain_name for bot in bots):
            settings = replace(settings, bots=oldest.settings.bots)
        _check_same_run(path, oldest, settings)
        if (most := max(header.end for header in found.values())) > games:
            raise DataError(f"{folder} has games up to number {most:,}: ask for at least that many")
        warn_unless_known(bots, set(settings.bots), folder)
        for path in found:
            tally.add(_shards.read_games(path))
        size = oldest.games_a_shard
        if tally.totals().games < games:
            form = _prepare_to_extend(folder, found)
    ends = {header.first: header.end for header in found.values()}
    spans = ((ends.get(first, first), min(first + size, games)) for first in range(0, games, size))
    return (Header(settings, size, first, end - first, form) for first, end in spans if first < end)


def _prepare_to_extend(folder: Path, found: dict[Path, Header]) -> int:
    """Gives the format of the new shards.

    Data tools want the same columns in every file. So a folder keeps an old format that can hold
    its new games, and is otherwise brought up to the new one.
    """
    warn_of_other_releases(releases(found.values()), folder, "shard")
    if all(header.format == 1 and not header.settings._may_yield for header in found.values()):
        return 1
    for path, header in found.items():
        if header.format != FORMAT:
            _write(path, _shards.encode(_shards.read_games(path), header._replace(format=FORMAT)))
    return FORMAT


def store(folder: Path, header: Header, games: _native.Games, data: bytes) -> None:
    """Keeps `games`, which `data` encodes. They are added to a short shard that they continue."""
    path = folder / _shard_name(header.first - header.first % header.games_a_shard)
    if header.first % header.games_a_shard:
        short = _shards.read_header(path)
        played_by = tuple(releases([short, header]))
        whole = short._replace(games=short.games + header.games, releases=played_by)
        data = _shards.encode(_shards.read_games(path).joined(games), whole)
    _write(path, data)


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)
