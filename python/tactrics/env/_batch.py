"""Many games stepped in Rust in one call."""

import threading
from dataclasses import dataclass, fields
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tactrics import _native
from tactrics._util import checks
from tactrics.books import for_a_run
from tactrics.bots import BotSpec, as_game, is_policy, load
from tactrics.bots.policies import Checked, Policy
from tactrics.env._recycling import Recycler
from tactrics.errors import SettingError
from tactrics.game import (
    Game,
    GameState,
    Outcome,
    Position,
    Rules,
    Starts,
    ruled_starts,
    stated_rules,
    wants_clock,
)
from tactrics.game.states import States, action_ids

_HIGHEST = 5
"""No entry of a position's observation is larger."""


def observe(
    position: Game | Position, *, clock: bool = False
) -> tuple[NDArray[np.uint8], NDArray[np.bool_]]:
    """The observation and mask of a position, or of where a game stands, as in `BatchEnv`."""
    state = as_game(position).state
    seen, legal = _native.observe(state, wants_clock(clock, state))
    return seen, legal.view(np.bool_)


def highest(env: "BatchEnv") -> NDArray[np.uint8]:
    """An upper bound for each entry of an observation."""
    bounds = np.full(env.observation_size, np.iinfo(np.uint8).max, np.uint8)
    bounds[: _native.observation_size(env.start, False)] = _HIGHEST
    return bounds


@dataclass(frozen=True)
class Step:
    """One row for each game. Where a game ended, the first three arrays show its successor."""

    observation: NDArray[np.uint8]
    legal: NDArray[np.bool_]
    mover: NDArray[np.int8]
    rewards: NDArray[np.float32]
    """One column for each seat, A first."""
    terminated: NDArray[np.bool_]
    """The game was won or drawn."""
    truncated: NDArray[np.bool_]
    """The game reached the turn cap."""
    final_observation: NDArray[np.uint8]
    """The observation before any reset. Against an opponent it is always the learner's view."""
    drawn: NDArray[np.bool_]
    """The game was drawn."""


_FIELDS = [array.name for array in fields(Step)]


class BatchEnv:
    """`games` games at once. A game that ends starts again within the same step.

    `start` is a position, or a list or file of them, from which each game draws one.
    With `even_starts`, each draws one from the set-up's book.

    A win pays 1 and costs every other seat 1; `shaping` is the pay for a step closer to home.
    With `start_distance`, games begin where sloppy play first brings a seat that close to home.
    With `opponent`, that bot or policy plays all seats but `seat`; None draws one for each game.
    Under a `standoff` rule, observations hold its clock and records, unless `clock=False`.
    With `variant="advanced"` an action is given by its slot, one of `start.slots`.
    """

    def __init__(
        self,
        games: int,
        players: int | None = None,
        seed: int | None = None,
        *,
        minority: str | None = None,
        start: Starts = None,
        rules: Rules | None = None,
        max_turns: int | None = None,
        shaping: float = 0.0,
        start_distance: int | None = None,
        opponent: str | Policy | None = None,
        seat: int | None = 0,
        standoff: str | None = None,
        clock: bool | None = None,
        variant: str | None = None,
        house: str | None = None,
        even_starts: bool = False,
    ) -> None:
        self.games = checks.whole(games, "games", 1, _native.MAX_BATCH)
        stated = stated_rules(
            rules,
            minority=minority,
            variant=variant,
            house=house,
            standoff=standoff,
            max_turns=max_turns,
        )
        self.starts, self.rules = ruled_starts(start, stated, players)
        if checks.instance(even_starts, bool, "even_starts"):
            self.starts = tuple(for_a_run(self.starts, self.rules))
        self.start, first = self.starts[0], self.rules.begin(self.starts[0])
        self.players, clock = self.start.players, wants_clock(clock, first)
        self.observation_size = _native.observation_size(self.start, clock)
        self._seed = checks.seed_or_fresh(seed)
        if start_distance is not None:
            start_distance = checks.whole(start_distance, "start_distance", 1, 30)
        self._options: dict[str, Any] = {
            "starts": self.starts,
            "rules": self.rules,
            "shaping": checks.real(shaping, "shaping", 0, 1000),
            "start_distance": start_distance,
            "opponent": _opponent(opponent, self._seed, first, clock),
            "seat": None if seat is None else checks.whole(seat, "seat", 0, self.players - 1),
            "clock": clock,
        }
        if opponent is None and self._options["seat"] != 0:
            raise SettingError("seat needs an opponent: without one, the caller plays every seat")
        self._batch, self._lock = _native.Environment(self._options), threading.RLock()
        rows, seen = (self.games,), (self.games, self.observation_size)
        layout = {
            "observation": (seen, "uint8"),
            "legal": ((*rows, self.start.slots), "bool"),
            "mover": (rows, "int8"),
            "rewards": ((*rows, self.players), "float32"),
            "final_observation": (seen, "uint8"),
        }
        self._layout = [
            (shape, np.dtype(kind))
            for shape, kind in (layout.get(n, (rows, "bool")) for n in _FIELDS)
        ]
        self._makers = list(starmap(Recycler, self._layout))

    def reset(self, seed: int | None = None, *, out: Step | None = None) -> Step:
        """Starts all games. Without a seed, each reset takes the one after the last."""
        with self._lock:
            first = self._seed if seed is None else checks.seed(seed)
            step, buffers = self._buffers(out)
            self._batch.reset(self.games, first, buffers)
            self._seed = (first + 1) % 2**64
        return step

    def step(self, actions: ArrayLike, *, out: Step | None = None) -> Step:
        """Plays one action id in each game. If one is illegal, no game moves.

        The arrays are new, unless `out` gives an earlier `Step` to write over.
        """
        return self._step(action_ids(actions, self.games, self.start.slots), b"", out)

    def _step(self, ids: NDArray[np.int64], rests: bytes, out: Step | None) -> Step:
        """A game whose byte in `rests` is 1 takes no action, and with 2 it is cut short."""
        with self._lock:
            self._state(0, last=False)
            step, buffers = self._buffers(out)
            self._batch.step(ids.copy(), rests, buffers)
        return step

    def _reseed(self, seeds: list[tuple[int, int]]) -> None:
        """These games, each with its seed, begin their next starts from new generators."""
        with self._lock:
            self._batch.reseed(seeds)

    @property
    def clock(self) -> bool:
        """Whether observations hold the standoff clock."""
        return bool(self._options["clock"])

    @property
    def states(self) -> States:
        """Where all games stand, for a search. The batch stays as it is when they go on."""
        with self._lock:
            self._state(0, last=False)
            return States._of(self._batch.states(), self.clock)

    def position(self, game: int) -> Position:
        """Where one game stands."""
        return self._state(game, last=False).position

    def final_position(self, game: int) -> Position:
        """Where the last step left one game, before any reset."""
        return self._state(game, last=True).position

    def _final_view(self, game: int, seat: int) -> NDArray[np.uint8]:
        """How a game that the last step ended looks from one seat."""
        state = self._state(game, last=True).seen_by(seat)
        return _native.observe(state, self.clock)[0]

    def outcome(self, game: int) -> Outcome | None:
        """How one game ended, if the last step ended it."""
        return self._state(game, last=True).outcome

    def _state(self, game: int, last: bool) -> GameState:
        with self._lock:
            state = self._batch.state(checks.whole(game, "game", 0, self.games - 1), last)
        if state is None:
            raise SettingError("no game has started: call reset first")
        return state

    def _buffers(self, out: Step | None) -> tuple[Step, dict[str, NDArray[Any]]]:
        if out is None:
            arrays = [make() for make in self._makers]
            out = Step(*arrays)
        else:
            arrays = [getattr(checks.instance(out, Step, "out"), name) for name in _FIELDS]
            self._check(arrays)
        return out, {
            name: array.view(np.uint8) if array.dtype == bool else array
            for name, array in zip(_FIELDS, arrays, strict=True)
        }

    def _check(self, arrays: list[NDArray[Any]]) -> None:
        for i, (name, array, (shape, kind)) in enumerate(
            zip(_FIELDS, arrays, self._layout, strict=True)
        ):
            fits = checks.instance(array, np.ndarray, f"out.{name}").flags.carray
            if not fits or (array.shape, array.dtype) != (shape, kind):
                raise SettingError(
                    f"out.{name} must be a writable C array of {kind}, shaped {shape}"
                )
            if any(np.may_share_memory(array, other) for other in arrays[:i]):
                raise SettingError(f"out.{name} shares memory with another array")

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            return vars(self) | {"_batch": self._batch.save(), "_lock": None, "_makers": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        batch = _native.Environment(state["_options"])
        batch.restore(state["_batch"])
        vars(self).update(state, _batch=batch, _lock=threading.RLock())
        self._makers = list(starmap(Recycler, self._layout))


def _opponent(given: Any, seed: int, start: GameState, clock: bool) -> object:
    given = BotSpec(given) if isinstance(given, str) else given
    if isinstance(given, BotSpec) and given.is_built_in:
        given.check(start)
        return given
    given = load(given, seed) if isinstance(given, BotSpec) else given
    if is_policy(given):
        return Checked(given, clock)
    if given is not None:
        kind = SettingError if hasattr(given, "choose") else TypeError
        raise kind("an opponent is the name of a built-in bot, or a function of States")
    return given
