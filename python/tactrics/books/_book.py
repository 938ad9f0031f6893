"""A seeded book, which grows as far as it is asked to."""

import threading
from collections.abc import Callable
from functools import lru_cache

from tactrics._util.seeds import derived_seed, spans
from tactrics._util.text import counted
from tactrics._util.threads import Tick
from tactrics.books._judging import even_candidate
from tactrics.errors import SettingError
from tactrics.game import Position
from tactrics.jobs.placing import running

MOST_STARTS = 100_000
_MOST_MISSES = 1500
"""After so many candidates in a row that are uneven or known, there are taken to be no more."""
_A_TASK = 8


class NoEvenStart(SettingError):
    """A game has no even start, or fewer than were asked for."""


def identity(position: Position) -> object:
    """The same for a position's images, also with the seats renamed or in a later round."""
    seats = [(position.mover + later) % position.players for later in range(position.players)]

    def from_the_mover(image: Position) -> list[str]:
        riders, controllers = image.riders, image.controllers
        return [str((image.routers(s), image.targets[s], riders[s], controllers[s])) for s in seats]

    images = (from_the_mover(position.transformed(symmetry)) for symmetry in range(12))
    return *min(images), position.actions_left


class Book:
    """Its first starts depend on the set-up, the rule and the seed alone."""

    def __init__(self, start: Position, standoff: str, seed: int) -> None:
        self._start, self._standoff, self._seed = start, standoff, seed
        self._starts: dict[object, Position] = {}
        self._tried = self._misses = 0
        self._lock = threading.Lock()

    def first(
        self, count: int, threads: int, progress: Callable[[int], object] | None = None
    ) -> list[Position]:
        """So many starts, or all that can be found. Raises `NoEvenStart` if that is none."""
        with self._lock, running(threads) as runner:
            while len(self._starts) < count and self._misses < _MOST_MISSES:
                size = min(4 * (count - len(self._starts)), 8 * _A_TASK * threads)
                tasks = spans(range(self._tried, self._tried + size), _A_TASK)
                found = sorted(runner.results(self._judged, tasks), key=lambda pair: pair[0].start)
                for _, candidates in found:
                    self._add(candidates)
                if progress:
                    progress(min(len(self._starts), count))
            if not self._starts:
                raise NoEvenStart(
                    f"this game has no even start: in {counted(_MOST_MISSES, 'random opening')}, "
                    "one seat was ahead every time"
                )
            return list(self._starts.values())[:count]

    def _judged(self, numbers: range, tick: Tick) -> list[Position | None]:
        seeds = (derived_seed(self._seed, number) for number in numbers)
        return [even_candidate(self._start, self._standoff, seed, tick) for seed in seeds]

    def _add(self, candidates: list[Position | None]) -> None:
        for position in candidates:
            if self._misses == _MOST_MISSES:
                return
            self._tried, self._misses = self._tried + 1, self._misses + 1
            if position and (key := identity(position)) not in self._starts:
                self._starts[key], self._misses = position, 0


@lru_cache(maxsize=16)
def book_of(start: Position, standoff: str, seed: int) -> Book:
    """The last few are kept, since gates and comparisons play several matches from one book."""
    return Book(start, standoff, seed)
