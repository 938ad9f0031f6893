"""The books that come with the package. Each is the beginning of its game's book for seed 0."""

from functools import cache
from importlib.resources import files

from tactrics.game import Position

STANDOFF = "nearest:10"
"""The rule under which they were judged."""

SHIPPED = {
    "crossing-2": (Position.start(), 2000),
    "tournament-2": (Position.start(house="tournament"), 2000),
    "advanced-2": (Position.start(variant="advanced"), 1000),
    **{f"crossing-{n}": (Position.start(n), 300) for n in range(3, 7)},
    **{f"tournament-{n}": (Position.start(n, house="tournament"), 300) for n in range(3, 7)},
}
"""By a file's name, its set-up and its number of starts."""


@cache
def _read(name: str, symmetry: int) -> tuple[Position, ...]:
    lines = files(__package__).joinpath(f"{name}.txt").read_text("utf-8").splitlines()
    return tuple(Position(line).transformed(symmetry) for line in lines)


def shipped(start: Position, standoff: str) -> tuple[Position, ...]:
    """The book for `start`, which may be an image of the standard one; or else nothing."""
    for name, (standard, _) in SHIPPED.items():
        for symmetry in range(12):
            if standoff == STANDOFF and standard.transformed(symmetry) == start:
                return _read(name, symmetry)
    return ()
