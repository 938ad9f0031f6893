"""The native batch behind `gymnasium.make_vec`."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tactrics._util import checks
from tactrics.bots.policies import Policy
from tactrics.env._batch import BatchEnv, Step, highest
from tactrics.env._rendering import FRAMES_A_SECOND, MODES, checked_mode, rendered
from tactrics.errors import SettingError
from tactrics.game import Position
from tactrics.game.states import action_ids

Array = NDArray[Any]

_RESTS, _RESTARTS = 1, 2
"""What a game does in a step in place of an action."""


class CrossingVectorEnv(gymnasium.vector.VectorEnv[Array, Array, Array]):
    """`num_envs` games of `CrossingEnv` in one `BatchEnv`, with the same options.

    `autoreset_mode` says when a game that has ended starts again. With "NextStep", the default,
    that is in the next step, whose action is ignored. With "SameStep" it is at once, and
    `info["final_obs"]` shows the end. With "Disabled" it is when you call `reset` with
    `options={"reset_mask": ended}`.

    An illegal action moves nothing and is flagged in `info["illegal"]`.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        "render_modes": MODES,
        "render_fps": FRAMES_A_SECOND,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int,
        opponent: str | Policy = "quick",
        render_mode: str | None = None,
        *,
        max_illegal: int = 100,
        seed: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        if "max_episode_steps" in options:
            raise SettingError("the native batch takes max_turns, and no max_episode_steps")
        try:
            self.autoreset_mode = AutoresetMode(autoreset_mode)
        except ValueError:
            modes = ", ".join(mode.value for mode in AutoresetMode)
            raise SettingError(f"autoreset_mode must be {modes}; not {autoreset_mode!r}") from None
        self.metadata = self.metadata | {"autoreset_mode": self.autoreset_mode}
        self._max_illegal = checks.whole(max_illegal, "max_illegal", 0, 2**63)
        self.batch = BatchEnv(num_envs, opponent=opponent, **options)
        self.num_envs, self.render_mode = self.batch.games, checked_mode(render_mode)
        self._first_seed = None if seed is None else checks.seed(seed)
        self._last: Step | None = None
        self._illegal = np.zeros(self.num_envs, np.int64)
        self._shown = np.zeros((self.num_envs, self.batch.observation_size), np.uint8)
        self._over: dict[int, Position] = {}
        """The last positions of the games that are shown as ended. The batch has their next."""
        self.single_action_space = gymnasium.spaces.Discrete(self.batch.start.slots)
        self.single_observation_space = gymnasium.spaces.Box(0, highest(self.batch), dtype=np.uint8)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        """`seed` is one for each game, or the first of consecutive ones. With the option
        `reset_mask`, only the games that it flags start again."""
        restarting = self._reset_mask(options or {})
        seeds = self._seeds(self._first_seed if seed is None else seed)
        if self._last is None:
            self._last = self.batch.reset(0)
        rows = np.flatnonzero(restarting).tolist()
        self.batch._reseed([(row, seeds[row]) for row in rows])
        rests = np.where(restarting, _RESTARTS, _RESTS)
        shown, step = self._shown, self._step(np.zeros(self.num_envs, np.int64), rests)
        self._first_seed, self._illegal[restarting] = None, 0
        self._over = {row: end for row, end in self._over.items() if not restarting[row]}
        self._shown = np.where(restarting[:, None], step.observation, shown)
        return self._shown.copy(), self._masks()

    def _reset_mask(self, options: dict[str, Any]) -> NDArray[np.bool_]:
        if options.keys() - {"reset_mask"}:
            raise SettingError("reset takes reset_mask alone: give the others to make_vec")
        mask = np.asarray(options.get("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise SettingError(f"reset_mask must be {self.num_envs} booleans, one for each game")
        if not mask.all():
            self._current()
        return mask

    def _seeds(self, given: int | Sequence[int | None] | None) -> list[int]:
        if given is None:
            given = [None] * self.num_envs
        elif np.ndim(np.array(given, object)) == 0:
            first = checks.seed(given)
            given = [(first + row) % 2**64 for row in range(self.num_envs)]
        seeds = [None if seed is None else checks.seed(seed) for seed in np.array(given, object)]
        if len(seeds) != self.num_envs:
            raise SettingError(f"give one seed, or {self.num_envs}; not {len(seeds)}")
        super().reset(seed=seeds[0])
        drawn = self.np_random.integers(2**63, size=self.num_envs).tolist()
        return [fresh if seed is None else seed for seed, fresh in zip(seeds, drawn, strict=True)]

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        before, rows, slots = self._current(), np.arange(self.num_envs), self.batch.start.slots
        if self._over and self.autoreset_mode == AutoresetMode.DISABLED:
            raise SettingError(f"game {min(self._over)} has ended: reset it, with reset_mask")
        ids, was_over = action_ids(actions, self.num_envs, slots), self._are_over()
        is_illegal = ~before.legal[rows, ids % slots] & (ids >= 0) & (ids < slots) & ~was_over
        counts = np.where(is_illegal, self._illegal + 1, 0)
        rests = np.where(was_over, _RESTS, 0)
        if self._max_illegal:
            rests[is_illegal] = _RESTS
            rests[counts >= self._max_illegal] = _RESTARTS
        step = self._step(ids, rests)
        ended = step.terminated | step.truncated
        self._illegal = counts * ~ended
        info: dict[str, Any] = {"illegal": is_illegal, "_illegal": is_illegal}
        if self.autoreset_mode == AutoresetMode.SAME_STEP:
            self._shown = step.observation
            if ended.any():
                info |= {"final_obs": step.final_observation, "_final_obs": ended}
                info |= {"final_info": self._outcomes(ended), "_final_info": ended}
        else:
            self._shown = step.final_observation
            self._over = {r: self.batch.final_position(r) for r in np.flatnonzero(ended).tolist()}
            if ended.any():
                info |= self._outcomes(ended)
        rewards = step.rewards[rows, before.mover].astype(np.float64)
        return self._shown, rewards, step.terminated, step.truncated, self._masks() | info

    def _step(self, ids: NDArray[np.int64], rests: Array) -> Step:
        self._last = self.batch._step(ids, rests.astype(np.uint8).tobytes(), None)
        return self._last

    def action_masks(self) -> NDArray[np.bool_]:
        """A game that is shown as ended has no legal action."""
        masks = self._current().legal.copy()
        masks[list(self._over)] = False
        return masks

    def render(self) -> Any:
        if not self.render_mode:
            return None
        shown = (self._over.get(row) or self.batch.position(row) for row in range(self.num_envs))
        return tuple(rendered(position, self.render_mode) for position in shown)

    def _current(self) -> Step:
        if self._last is None:
            raise SettingError("no game has started: call reset first")
        return self._last

    def _are_over(self) -> NDArray[np.bool_]:
        flags = np.zeros(self.num_envs, bool)
        flags[list(self._over)] = True
        return flags

    def _outcomes(self, ended: NDArray[np.bool_]) -> dict[str, Any]:
        outcomes = np.full(self.num_envs, None, object)
        for row in np.flatnonzero(ended).tolist():
            outcomes[row] = self.batch.outcome(row)
        return {"outcome": outcomes, "_outcome": ended}

    def _masks(self) -> dict[str, Any]:
        masks = self.action_masks().view(np.int8)
        return {"action_mask": masks, "_action_mask": np.ones(self.num_envs, bool)}
