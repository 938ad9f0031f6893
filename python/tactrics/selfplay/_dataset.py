"""Reading a stored run."""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tactrics import _checks, _native
from tactrics._files import StrPath
from tactrics.errors import DataError, IllegalActionError, NotationError
from tactrics.game import Game, write_games

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Batch(NamedTuple):
    """Training examples, one a row. docs/environments.md describes an observation."""

    observation: NDArray[np.uint8]
    legal: NDArray[np.bool_]
    action: NDArray[np.uint8]
    outcome: NDArray[np.int8]
    """For the mover: 1 won, -1 lost, 0 unfinished."""


class Dataset:
    """The games in a self-play folder. Iterating gives each as a `Game`, in order of number."""

    def __init__(self, folder: StrPath) -> None:
        from tactrics.selfplay._folder import survey

        self.folder = Path(folder)
        self._shards = survey(self.folder)
        if not self._shards:
            raise DataError(f"{folder} holds no self-play shards")
        self.settings = next(iter(self._shards.values())).settings

    def __len__(self) -> int:
        return sum(header.games for header in self._shards.values())

    @contextmanager
    def _opened(self, path: Path) -> Iterator[_native.Games]:
        """A shard's games. A fault found while they are replayed names the shard."""
        from tactrics.selfplay import _shards

        games = _shards.read(path)[1]
        try:
            yield games
        except (DataError, IllegalActionError, NotationError) as error:
            raise _shards.damaged(path, error) from None

    def __iter__(self) -> Iterator[Game]:
        for path, header in self._shards.items():
            with self._opened(path) as games:
                actions, ends, *_ = games.columns()
                stops = memoryview(ends).cast("Q").tolist()
                for number, span in enumerate(map(slice, [0, *stops], stops), header.first):
                    game = Game(self.settings.start, self.settings.bots)
                    game.tags["Game"] = str(number)
                    for action in actions[span]:
                        game.play(action)
                    yield game

    def export(self, path: StrPath, limit: int | None = None) -> int:
        """Writes the games, or the first `limit`, to one `.tgn` file, and says how many."""
        most = None if limit is None else _checks.whole(limit, "limit", 1, _native.MAX_GAMES)
        return write_games(path, islice(self, most))

    def batches(
        self, size: int, *, seed: int = 0, augment: bool = False, buffer: int = 500_000
    ) -> Iterator[Batch]:
        """Every position once, shuffled; only the last batch can be short.

        Shards go in random order into a shuffle buffer of `buffer` positions, 144 bytes each.
        With `augment`, each example comes under a random one of the board's 12 symmetries.
        """
        size = _checks.whole(size, "size", 1, _native.MAX_BATCH)
        full = max(size, _checks.whole(buffer, "buffer", 1, 100_000_000))
        seed = _checks.seed(seed)
        examples = _native.ShuffleBuffer(self.settings._first_state, seed, _checks.instance(augment, bool, "augment"))
        return self._batches(examples, size, full, random.Random(seed))

    def _batches(
        self, examples: _native.ShuffleBuffer, size: int, full: int, rng: random.Random
    ) -> Iterator[Batch]:
        def draw() -> Batch:
            flat = examples.draw(size)
            rows = (len(flat["action"]), -1)
            seen, legal = flat["observation"].reshape(rows), flat["legal"].view(bool).reshape(rows)
            return Batch(seen, legal, flat["action"], flat["outcome"])

        for path in rng.sample(list(self._shards), len(self._shards)):
            with self._opened(path) as games:
                taken = 0
                while (taken := examples.fill(games, taken, full)) < len(games):
                    yield draw()
        while len(examples):
            yield draw()
