"""Reading a stored run."""

from __future__ import annotations

import copy
import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from tactrics import _native
from tactrics._util import checks
from tactrics._util.files import StrPath, check_not_a_shard
from tactrics._util.seeds import derived_seed
from tactrics._util.text import counted
from tactrics.bots import YIELDED
from tactrics.errors import (
    DataError,
    IllegalActionError,
    NotationError,
    SettingError,
    TactricsWarning,
)
from tactrics.game import Game, Reason, wants_clock, write_games
from tactrics.selfplay._batches import Batch, drawn
from tactrics.selfplay._stores import store_at

if TYPE_CHECKING:
    from tactrics.selfplay._shards import Choice, Shard


class Dataset:
    """The games of a stored run. Iterating gives each as a `Game`, in order of number."""

    def __init__(self, folder: StrPath) -> None:
        from tactrics.selfplay._folder import gaps, releases, survey

        store = store_at(folder)
        self.folder, shards = store.location, survey(store)
        if not shards:
            raise DataError(f"{store} holds no self-play shards")
        self.shards = {shard: shard.rows for shard in shards}
        """Each shard, with its number of games."""
        self._choices: list[Choice] = []
        self._apart_from: Dataset | None = None
        self._unshared: _native.Unshared | None = None
        headers = [shard.header for shard in shards]
        self.settings = headers[0].settings
        self.releases = releases(headers)
        """The releases of this package that played the games."""
        self.is_filtered = any(shard.rows != shard.header.games for shard in shards)
        """Whether another tool has taken games out of a shard."""
        missing = gaps(headers)
        self.missing = sum(map(len, missing))
        """How many games before the last stored one are not there."""
        if missing:
            spans = ", ".join(f"{gap[0]:,} to {gap[-1]:,}" for gap in missing[:3])
            warnings.warn(
                f"{store} is missing {counted(self.missing, 'game')} (numbers {spans}"
                f"{' and more' if len(missing) > 3 else ''}); "
                "the same self-play run plays them again",
                TactricsWarning,
                stacklevel=2,
            )

    def __len__(self) -> int:
        return sum(self.shards.values())

    def _chosen(self, numbers: Any) -> Any:
        wanted = self._choices[0](numbers)
        for choice in self._choices[1:]:
            wanted &= choice(numbers)
        return wanted

    @contextmanager
    def opened(self, shard: Shard, targets: bool = False) -> Iterator[_native.Games]:
        """A shard's games. A fault found while they are replayed names the shard."""
        games = shard.games(self._chosen if self._choices else None, targets=targets)
        try:
            yield games
        except (DataError, IllegalActionError, NotationError) as error:
            raise shard.damaged(error) from None

    def __iter__(self) -> Iterator[Game]:
        for shard in self.shards:
            with self.opened(shard) as games:
                columns, starts = games.columns(), games.starts()
                ends, numbers = (
                    memoryview(columns[name]).cast("q") for name in ("ends", "numbers")
                )
                for row, index in enumerate(memoryview(columns["start_indices"]).cast("I")):
                    actions = columns["actions"][ends[row - 1] if row else 0 : ends[row]]
                    game = self._replayed(numbers[row], starts[index].position, actions)
                    if columns["yielded"][row] == 1:
                        game.tags[YIELDED] = "yes"
                    yield game

    def game(self, number: int) -> Game:
        """The game that has this number in the run, from 0."""
        wanted = checks.whole(number, "a game's number", 0, _native.MAX_GAMES)
        part = copy.copy(self)
        part.shards = {
            s: n for s, n in self.shards.items() if s.header.first <= wanted < s.header.end
        }
        for game in part._narrowed(lambda numbers: numbers == wanted):
            return game
        last = max(shard.header.end for shard in self.shards) - 1
        raise SettingError(
            f"{self.folder} has no game {wanted}: its games count from 0 to {last:,}"
        )

    def __repr__(self) -> str:
        return f"<Dataset of {counted(len(self), 'game')} in {self.folder}>"

    def _replayed(self, number: int, start: _native.Position, actions: bytes) -> Game:
        """A game that met the turn cap is stopped there, and can be played on."""
        game = Game(start, self.settings.bots, standoff=self.settings.standoff)
        game.tags["Game"] = str(number)
        for action in actions:
            game.play(action)
        if not game.outcome:
            game.stop(Reason.CAP)
        return game

    def export(self, path: StrPath, limit: int | None = None) -> int:
        """Writes the games, or the first `limit`, to one `.tgn` file, and says how many."""
        most = None if limit is None else checks.whole(limit, "limit", 1, _native.MAX_GAMES)
        check_not_a_shard(path)
        return write_games(path, islice(self, most))

    def split(
        self, validation: float = 0.1, *, seed: int = 0, disjoint: bool = False
    ) -> tuple[Dataset, Dataset]:
        """Training games and validation games. Each game is drawn for the latter with the chance
        `validation`, by its number and `seed` alone.

        With `disjoint`, validation batches leave out every position that a training game has too,
        under any symmetry.
        """
        share = checks.real(validation, "validation", 0, 1)
        key = derived_seed(checks.seed(seed), len(self._choices))
        training, held = (self._narrowed(partial(_is_drawn, key, share, b)) for b in (False, True))
        if not (len(training) and len(held)):
            raise SettingError(f"a share of {share:g} of {len(self):,} games leaves a part empty")
        if checks.instance(disjoint, bool, "disjoint"):
            held._apart_from, held._unshared = training, None
        return training, held

    def distinct(self) -> Dataset:
        """Without the games that repeat an earlier one up to their last progress."""
        import numpy as np

        courses, numbers = [], []
        for shard in self.shards:
            with self.opened(shard) as games:
                courses.append(np.frombuffer(games.courses(), np.uint64))
                numbers.append(np.frombuffer(games.columns()["numbers"], np.int64))
        firsts = np.concatenate(numbers)[np.unique(np.concatenate(courses), return_index=True)[1]]
        return self._narrowed(partial(np.isin, test_elements=firsts))

    def _narrowed(self, choice: Choice) -> Dataset:
        part = copy.copy(self)
        part._choices = [*self._choices, choice]
        part.shards = {shard: int(part._chosen(shard.numbers()).sum()) for shard in self.shards}
        return part

    def _kept(self) -> _native.Unshared | None:
        """The positions that batches may have, if some are left out."""
        if self._apart_from is not None and self._unshared is None:
            unshared = _native.Unshared()
            for data in (self, self._apart_from):
                for shard in data.shards:
                    with data.opened(shard) as games:
                        unshared.update(games, data is self)
            self._unshared = unshared
        return self._unshared

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_unshared": None}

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

        Shards go in random order into a shuffle buffer of `buffer` positions, 280 bytes each.
        With `augment`, each example comes under a random one of the board's 12 symmetries.
        With `clock`, observations hold the standoff clock, as in `BatchEnv`.
        """
        size = checks.whole(size, "size", 1, _native.MAX_BATCH)
        full = max(size, checks.whole(buffer, "buffer", 1, 100_000_000))
        seed = checks.seed(seed)
        start, augment = (
            self.settings.rules.begin(self.settings.start),
            checks.instance(augment, bool, "augment"),
        )
        examples = _native.ShuffleBuffer(seed, augment, wants_clock(clock, start))
        return self._batches(examples, size, full, random.Random(seed))

    def _batches(
        self, examples: _native.ShuffleBuffer, size: int, full: int, rng: random.Random
    ) -> Iterator[Batch]:
        shards, kept = list(self.shards), self._kept()
        known = frozenset.intersection(*(shard.columns for shard in shards))
        if not self.settings.has_random_actions:
            known |= {"random"}
        for shard in rng.sample(shards, len(shards)):
            with self.opened(shard, targets=True) as games:
                taken = 0
                while (taken := examples.fill(games, taken, full, kept)) < len(games):
                    yield drawn(examples, size, known)
        while len(examples):
            yield drawn(examples, size, known)


def _is_drawn(key: int, share: float, wanted: bool, numbers: Any) -> Any:
    """Flags the games that a hash of their numbers draws with the chance `share`, or the rest."""
    bits = numbers.astype("uint64") ^ key
    for _ in range(3):
        bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15
    return (bits / 2.0**64 < share) == wanted
