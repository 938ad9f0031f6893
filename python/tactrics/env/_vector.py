"""The native batch behind `gymnasium.make_vec`."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from tactrics._util import checks
from tactrics.bots.policies import Policy
from tactrics.env._batch import BatchEnv, Step, highest
from tactrics.env._rendering import FRAMES_A_SECOND, MODES, checked_mode, rendered
from tactrics.errors import SettingError
from tactrics.game.states import action_ids

Array = NDArray[Any]


class CrossingVectorEnv(gymnasium.vector.VectorEnv[Array, Array, Array]):
    """`num_envs` games of `CrossingEnv` in one `BatchEnv`, with the same options.

    A game that ends starts again within the same step, and `info["final_obs"]` has its last
    observation. An illegal action moves nothing and is flagged in `info["illegal"]`.
    """

    metadata: dict[str, Any] = {  # noqa: RUF012
        "render_modes": MODES,
        "render_fps": FRAMES_A_SECOND,
        "autoreset_mode": gymnasium.vector.AutoresetMode.SAME_STEP,
    }

    def __init__(
        self,
        num_envs: int,
        opponent: str | Policy = "quick",
        render_mode: str | None = None,
        *,
        max_illegal: int = 100,
        seed: int | None = None,
        **options: Any,
    ) -> None:
        if "max_episode_steps" in options:
            raise SettingError("the native batch takes max_turns, and no max_episode_steps")
        self._max_illegal = checks.whole(max_illegal, "max_illegal", 0, 2**63)
        self.batch = BatchEnv(num_envs, opponent=opponent, **options)
        self.num_envs, self.render_mode = self.batch.games, checked_mode(render_mode)
        self._first_seed = None if seed is None else checks.seed(seed)
        self._last: Step | None = None
        self._illegal = np.zeros(self.num_envs, np.int64)
        self.single_action_space = gymnasium.spaces.Discrete(self.batch.start.slots)
        self.single_observation_space = gymnasium.spaces.Box(0, highest(self.batch), dtype=np.uint8)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        if options:
            raise SettingError("reset takes no options: give them when the environment is made")
        super().reset(seed=self._first_seed if seed is None else seed)
        self._last = self.batch.reset(int(self.np_random.integers(2**63)))
        self._first_seed, self._illegal[:] = None, 0
        return self._last.observation, self._info()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        before, rows, slots = self._current(), np.arange(self.num_envs), self.batch.start.slots
        ids = action_ids(actions, self.num_envs, slots)
        is_illegal = ~before.legal[rows, ids % slots] & (ids >= 0) & (ids < slots)
        counts = (self._illegal + 1) * is_illegal
        if self._max_illegal:
            gives_up = counts >= self._max_illegal
            step = self.batch._step(
                ids, np.where(is_illegal, 1 + gives_up, 0).astype(np.uint8).tobytes(), None
            )
            counts[gives_up] = 0
        else:
            step = self.batch.step(ids)
        self._last, self._illegal = step, counts
        info: dict[str, Any] = {"illegal": is_illegal, "_illegal": is_illegal}
        if (ended := step.terminated | step.truncated).any():
            info |= {"final_obs": step.final_observation, "_final_obs": ended}
        rewards = step.rewards[rows, before.mover].astype(np.float64)
        return step.observation, rewards, step.terminated, step.truncated, self._info() | info

    def action_masks(self) -> NDArray[np.bool_]:
        return self._current().legal.copy()

    def render(self) -> Any:
        games = range(self.num_envs if self.render_mode else 0)
        return (
            tuple(rendered(self.batch.position(game), self.render_mode or "") for game in games)
            or None
        )

    def _current(self) -> Step:
        if self._last is None:
            raise SettingError("no game has started: call reset first")
        return self._last

    def _info(self) -> dict[str, Any]:
        mask = self._current().legal.astype(np.int8)
        return {"action_mask": mask, "_action_mask": np.ones(self.num_envs, bool)}
