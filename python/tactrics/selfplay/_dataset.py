"""Reading a stored run."""

from __future__ import annotations

import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tactrics import _checks, _native
from tactrics._files import StrPath, check_not_a_shard
from tactrics._players import YIELDED
from tactrics._text import counted
from tactrics.errors import DataError, IllegalActionError, NotationError, TactricsWarning
from tactrics.game import Game, Reason, write_games

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Batch(NamedTuple):
    """Training examples, one a row. docs/environments.md describes an observation."""

    observation: NDArray[np.uint8]
    legal: NDArray[np.bool_]
    action: NDArray[np.uint8]
    outcome: NDArray[np.int8]
    """For the mover: 1 won, -1 lost, 0 drawn or unfinished."""


class Dataset:
    """The games in a self-play folder. Iterating gives each as a `Game`, in order of number."""

    def __init__(self, folder: StrPath) -> None:
        from tactrics.selfplay._folder import gaps, releases, survey

        self.folder = Path(folder)
        self._shards = survey(self.folder)
        if not self._shards:
            raise DataError(f"{folder} holds no self-play shards")
        self.settings = next(iter(self._shards.values())).settings
        self.releases = releases(self._shards.values())
        """The releases of this package that played the games."""
        missing = gaps(self._shards.values())
        self.missing = sum(map(len, missing))
        """How many games before the last stored one are not there."""
        if missing:
            spans = ", ".join(f"{gap[0]:,} to {gap[-1]:,}" for gap in missing[:3])
            warnings.warn(
                f"{folder} is missing {counted(self.missing, 'game')} (numbers {spans}"
                f"{' and more' * (len(missing) > 3)}); the same self-play run plays them again",
                TactricsWarning,
                stacklevel=2,
            )

    def __len__(self) -> int:
        return sum(header.games for header in self._shards.values())

    @contextmanager
    def _opened(self, path: Path) -> Iterator[_native.Games]:
        """A shard's games. A fault found while they are replayed names the shard."""
        from tactrics.selfplay import _shards

        games = _shards.read_games(path)
        try:
            yield games
        except (DataError, IllegalActionError, NotationError) as error:
            raise _shards.damaged(path, error) from None

    def __iter__(self) -> Iterator[Game]:
        for path, header in self._shards.items():
            with self._opened(path) as games:
                columns = games.columns()
                ends = memoryview(columns["ends"]).cast("Q").tolist()
                for row, span in enumerate(map(slice, [0, *ends], ends)):
                    game = self._replayed(header.first + row, columns["actions"][span])
                    if columns["yielded"][row] == 1:
                        game.tags[YIELDED] = "yes"
                    yield game

    def _replayed(self, number: int, actions: bytes) -> Game:
        """A game that met the turn cap is stopped there, and can be played on."""
        game = Game(self.settings.start, self.settings.bots, standoff=self.settings.standoff)
        game.tags["Game"] = str(number)
        for action in actions:
            game.play(action)
        if not game.outcome:
            game.stop(Reason.CAP)
        return game

    def export(self, path: StrPath, limit: int | None = None) -> int:
        """Writes the games, or the first `limit`, to one `.tgn` file, and says how many."""
        most = None if limit is None else _checks.whole(limit, "limit", 1, _native.MAX_GAMES)
        check_not_a_shard(path)
        return write_games(path, islice(self, most))

    def batches(
        self,
        size: int,
        *,
        seed: int = 0,
        augment: bool = False,
        buffer: int = 500_000,
        clock: bool = False,
    ) -> Iterator[Batch]:
        """Every position once, shuffled; only the last batch can be short.

        Shards go in random order into a shuffle buffer of `buffer` positions, 176 bytes each.
        With `augment`, each example comes under a random one of the board's 12 symmetries.
        With `clock`, observations hold the standoff clock, as in `BatchEnv`.
        """
        size = _checks.whole(size, "size", 1, _native.MAX_BATCH)
        full = max(size, _checks.whole(buffer, "buffer", 1, 100_000_000))
        seed = _checks.seed(seed)
        start, augment = self.settings._first_state, _checks.instance(augment, bool, "augment")
        examples = _native.ShuffleBuffer(start, seed, augment, _checks.clock(clock, start))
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
