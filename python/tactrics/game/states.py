"""A batch of positions that is gathered, branched and stepped without a Python loop."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tactrics import _native
from tactrics._native import GameState, Position, Rules
from tactrics._util import checks
from tactrics.errors import IllegalActionError, NotationError, SettingError
from tactrics.game._game import Game
from tactrics.game._names import SEATS, TOWERS, VARIANTS
from tactrics.game._rules import wants_clock
from tactrics.game.geometry import CELLS, PLANE, Indices, geometry

_CELLS_ABOVE = [Position.ring(tower)[1] for tower in TOWERS]


def action_ids(actions: ArrayLike, games: int, slots: int) -> Indices:
    """One id for each game, as the core takes them. It checks that they are legal."""
    ids = np.asarray(actions)
    if ids.dtype.kind not in "iu" and ids.size:
        raise TypeError(f"actions must be integer ids from 0 to {slots - 1}, not {ids.dtype}")
    if ids.shape != (games,):
        raise SettingError(f"actions must have the shape ({games},), not {ids.shape}")
    if ids.dtype == np.uint64 and ids.max(initial=0) >= slots:
        raise IllegalActionError(
            f"game {ids.argmax()}: action ids run from 0 to {slots - 1}, not {ids.max()}"
        )
    return np.require(ids, np.int64, ["C", "A"])


@cache
def _shapes() -> dict[tuple[int, str], Position]:
    """A position for each number of seats and variant."""
    pairs = product(range(1, len(SEATS) + 1), VARIANTS)
    return {(n, variant): Position.start(n, variant=variant) for n, variant in pairs}


def _common(positions: Iterable[Position]) -> Position:
    first, *others = sorted({(p.players, p.variant) for p in positions}) or [(2, VARIANTS[0])]
    for other in others:
        what, part = ("number of seats", 0) if other[0] != first[0] else ("variant", 1)
        raise SettingError(f"a batch has one {what}, not {first[part]} and {other[part]}")
    return _shapes()[first]


class States:
    """Positions with the same seats and variant. A batch never changes, and each array is new.

    A `Game` brings its own standoff rule and turn cap; a `Position` gets the rule `standoff`.
    """

    __slots__ = ("_clock", "_core")

    def __init__(self, positions: Iterable[Position | Game], *, standoff: str = "off") -> None:
        rules = Rules(standoff=standoff)

        def state(given: object) -> GameState:
            if isinstance(given, Game):
                return given.state
            return rules.begin(checks.instance(given, Position, "a state"))

        states = list(map(state, positions))
        self._core = _native.States(states, _common(state.position for state in states))
        self._clock = False

    @classmethod
    def _of(cls, core: _native.States, clock: bool = False) -> States:
        batch = cls.__new__(cls)
        batch._core, batch._clock = core, clock
        return batch

    @classmethod
    def from_observations(
        cls, observations: ArrayLike, *, standoff: str = "off", house: str = ""
    ) -> States:
        """The batch that has these observations. Each position gets the first turn that fits.

        An observation does not hold the rules `standoff` and `house`, so they must be given.
        """
        given = np.asarray(observations)
        if given.dtype.kind not in "iuf":
            raise TypeError(f"observations must be numbers, not {given.dtype}")
        forms = {
            (_native.observation_size(like, clock),): (like, clock)
            for like, clock in product(_shapes().values(), (False, True))
        }
        if given.shape[1:] not in forms:
            raise SettingError(
                "observations must be rows of 74 * players + 5, or in Crossing Advanced "
                f"of 93 * players + 59; not {given.shape}"
            )
        like, clock = forms[given.shape[1:]]
        rules = Rules(minority="action", house=house, standoff=standoff)  # Rows have their modes.
        rules.begin(rules.start())
        wants_clock(clock, rules.begin(like))
        with np.errstate(invalid="ignore"):
            rows = np.ascontiguousarray(given, np.uint8)
        if (wrong := np.argwhere(rows != given)).size:
            raise NotationError(f"observation {wrong[0, 0]}: {given[tuple(wrong[0])]} is no byte")
        return cls._of(_native.States.observed(rows, like, rules))

    @classmethod
    def concatenate(cls, batches: Iterable[States]) -> States:
        """The batches joined into one, in order."""
        given = [checks.instance(batch, States, "a batch") for batch in batches]
        cores, clocks = [batch._core for batch in given], {batch._clock for batch in given}
        like = _common(cls._of(core)._like for core in [*filter(len, cores)] or cores[:1])
        return cls._of(_native.States.joined(cores, like), clocks == {True})

    def __len__(self) -> int:
        return len(self._core)

    def __getitem__(self, indices: Any) -> States:
        """Indices as NumPy takes them. A single number gives a batch of one."""
        count = len(self)
        if isinstance(indices, slice):
            rows = np.arange(*indices.indices(count))
        elif isinstance(indices, tuple) or (rows := np.asarray(indices)).dtype.kind != "i":
            rows = np.arange(count)[indices]
        elif rows.size and not -count <= rows.min() <= rows.max() < count:
            worst = rows.max() if rows.max() >= count else rows.min()
            raise IndexError(f"index {worst} is outside a batch of {count}")
        if rows.ndim > 1:
            raise IndexError(f"a batch has one axis, and these indices have {rows.ndim}")
        return self._of(self._core.take(rows.astype(np.int64).ravel() % max(count, 1)), self._clock)

    def position(self, index: int) -> Position:
        if not -len(self) <= (row := operator.index(index)) < len(self):
            raise IndexError(f"index {row} is outside a batch of {len(self)}")
        return self._core.state(row % len(self)).position

    @property
    def players(self) -> int:
        return self._core.players

    @property
    def variant(self) -> str:
        return VARIANTS[self._core.is_advanced]

    @property
    def slots(self) -> int:
        """The columns of `legal`: 39, or in Crossing Advanced 231."""
        return self._like.slots

    @property
    def _like(self) -> Position:
        return _shapes()[self.players, self.variant]

    @property
    def observation(self) -> NDArray[np.uint8]:
        """As in `BatchEnv`. It holds the clock if these games are an environment's that does."""
        return self.observe(clock=self._clock)

    def observe(self, *, clock: bool = False) -> NDArray[np.uint8]:
        """The observations; with `clock`, they hold the standoff clock."""
        if clock and len(self):
            wants_clock(clock, self._core.state(0))
        out = np.empty((len(self), _native.observation_size(self._like, clock)), np.uint8)
        self._core.observe(clock, out)
        return out

    @property
    def legal(self) -> NDArray[np.bool_]:
        out = np.empty((len(self), self.slots), np.uint8)
        self._core.mask(out)
        return out.view(np.bool_)

    @property
    def mover(self) -> NDArray[np.int8]:
        return self._core.movers()

    @property
    def winner(self) -> NDArray[np.int8]:
        """The seat that has won, or -1."""
        return self._core.winners()

    @property
    def over(self) -> NDArray[np.bool_]:
        """Whether the game is won, drawn or at its turn cap. It then has no legal action."""
        return self._core.over()

    @property
    def distances(self) -> NDArray[np.uint8]:
        """Each seat's `distance`, in the order in which the seats will move."""
        return self._core.distances().reshape(-1, self.players)

    def play(self, actions: ArrayLike) -> States:
        """One action id in each position; -1 leaves a position as it is."""
        return self._of(self._core.play(action_ids(actions, len(self), self.slots)), self._clock)

    def children(self) -> tuple[Indices, Indices, States]:
        """For every legal action of every position: the position's row, the id, and the result."""
        parents, actions, children = self._core.children()
        return parents, actions, self._of(children, self._clock)

    def transformed(self, symmetries: ArrayLike) -> States:
        """The positions under a symmetry from 0 to 11: one for all, or one for each."""
        return self._of(self._core.transformed(self._each(symmetries)), self._clock)

    def images(self, symmetries: ArrayLike) -> Indices:
        """By position and slot, the slot that a legal action has in `transformed(symmetries)`."""
        return self._core.images(self._each(symmetries)).reshape(-1, self.slots)

    def _each(self, symmetries: ArrayLike) -> NDArray[np.uint8]:
        numbers = np.asarray(symmetries)
        if numbers.dtype.kind not in "iu" and numbers.size:
            raise TypeError(f"symmetries must be whole numbers, not {numbers.dtype}")
        if numbers.shape not in ((), (len(self),)) or ((numbers < 0) | (numbers > 11)).any():
            raise SettingError(f"give one symmetry from 0 to 11, or {len(self)} of them")
        return np.full(len(self), numbers, np.uint8)

    def turned(self) -> tuple[States, NDArray[np.uint8]]:
        """The positions turned so that all movers' targets of one kind, such as the corners, are
        the same tower; and the symmetry that does it for each."""
        symmetries = self._core.frames()
        return self.transformed(symmetries), symmetries

    def planes(self) -> NDArray[np.uint8]:
        """Shape (positions, 3 * players + 6, 6, 11), for a convolution.

        For each seat, mover first, its routers; then each seat's target ring; then each seat's
        controllers, the actions used, the actions left, whether the turn is paid for and the mode,
        each on every cell; and last the cells that point up, and those that point down.
        Crossing Advanced adds the routers that carry a rider, and then each seat's claimed towers,
        each on the cell above it.
        """
        (spots, rings, pointing), seen = _plane_parts(), self.observe()
        count, players = len(self), self.players
        sizes = [players * CELLS, players * len(TOWERS), players + 4, 1, CELLS]
        routers, targets, counters, _, mounted, claims = np.split(seen, np.cumsum(sizes), axis=1)
        out = np.zeros((count, 3 * players + 6, *PLANE), np.uint8)
        out[:, :players, spots[0], spots[1]] = routers.reshape(count, players, CELLS)
        out[:, players : 2 * players] = rings[
            targets.reshape(count, players, len(TOWERS)).argmax(2)
        ]
        out[:, 2 * players : -2] = counters[:, :, None, None] * pointing.max(0)
        out[:, -2:] = pointing
        if not mounted.shape[1]:
            return out
        riders, above = np.zeros((count, 1 + players, *PLANE), np.uint8), spots[:, _CELLS_ABOVE]
        riders[:, 0, spots[0], spots[1]] = mounted
        riders[:, 1:, above[0], above[1]] = claims.reshape(count, players, len(TOWERS))
        return np.concatenate([out, riders], axis=1)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, ([*map(self._core.state, range(len(self)))], self._like, self._clock)

    def __repr__(self) -> str:
        return f"<States: {len(self)} positions of {self.players} seats>"


def _restored(states: list[GameState], like: Position, clock: bool = False) -> States:
    return States._of(_native.States(states, like), clock)


@cache
def _plane_parts() -> tuple[Indices, NDArray[np.uint8], NDArray[np.uint8]]:
    """Where the cells lie in a plane; and planes of each tower's ring, and of each kind of cell."""
    board = geometry()
    cells = np.zeros((CELLS, *PLANE), np.uint8)
    cells[np.arange(CELLS), board.grid[0], board.grid[1]] = 1
    pointing = [cells[board.points_up].max(0), cells[~board.points_up].max(0)]
    return board.grid, cells[board.rings].max(1), np.array(pointing)
