"""Gymnasium: importing this module registers `tactrics/Crossing-v0`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tactrics._util import checks
from tactrics._util.extras import extra
from tactrics.bots.policies import Policy
from tactrics.env._batch import BatchEnv, Step, highest
from tactrics.env._rendering import FRAMES_A_SECOND, MODES, checked_mode, rendered
from tactrics.errors import IllegalActionError, SettingError
from tactrics.game import Outcome, Reason

with extra("gymnasium"):
    import gymnasium

    from tactrics.env._vector import CrossingVectorEnv

__all__ = ["CrossingEnv", "CrossingVectorEnv"]

Observation = NDArray[np.uint8]


class CrossingEnv(gymnasium.Env[Observation, np.int64]):
    """One seat against `opponent`, or alone with `players=1`. Other options are `BatchEnv`'s.

    Gymnasium's checker and many agents try actions without the mask. So an illegal action moves
    nothing and is explained in `info["illegal"]`, and `max_illegal` in a row truncate the episode.
    With `max_illegal=0` it raises.

    From an episode's last step until `reset`, everything describes the game that ended, and
    `info["outcome"]` says how it did. The render mode "ansi" gives a diagram, "human" prints it
    after every step, and "rgb_array" gives a picture.
    """

    metadata: dict[str, Any] = {"render_modes": MODES, "render_fps": FRAMES_A_SECOND}  # noqa: RUF012

    def __init__(
        self,
        opponent: str | Policy = "quick",
        render_mode: str | None = None,
        *,
        max_illegal: int = 100,
        seed: int | None = None,
        **options: Any,
    ) -> None:
        self._max_illegal = checks.whole(max_illegal, "max_illegal", 0, 2**63)
        self._env = BatchEnv(1, opponent=opponent, **options)
        self._first_seed = None if seed is None else checks.seed(seed)
        self._illegal, self.render_mode = 0, checked_mode(render_mode)
        self._last: Step | None = None
        self._outcome: Outcome | None = None
        self.action_space = gymnasium.spaces.Discrete(self._env.start.slots)
        self.observation_space = gymnasium.spaces.Box(0, highest(self._env), dtype=np.uint8)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if options:
            raise SettingError("reset takes no options: give them when the environment is made")
        super().reset(seed=self._first_seed if seed is None else seed)
        self._last = self._env.reset(int(self.np_random.integers(2**63)))
        self._first_seed, self._illegal, self._outcome = None, 0, None
        self._show()
        return self._last.observation[0].copy(), self._info()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        mover, reward, notes = self._current().mover[0], 0.0, {}
        if not self._outcome:
            try:
                self._last = self._env.step([self._env.position(0).slot(action)])
            except IllegalActionError as error:
                if not self._max_illegal:
                    raise
                self._illegal += 1
                notes["illegal"] = str(error)
                if self._illegal >= self._max_illegal:
                    self._outcome = Outcome(None, Reason.ABANDONED)
            else:
                reward = float(self._last.rewards[0, mover])
                self._illegal, self._outcome = 0, self._env.outcome(0)
        truncated = self._outcome is not None and self._outcome.is_unfinished
        terminated = self._outcome is not None and not truncated
        seen = self._current().final_observation[0].copy()
        self._show()
        return seen, reward, terminated, truncated, self._info() | notes

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that sb3-contrib looks for."""
        return np.array(self._current().legal[0] & (self._outcome is None))

    def render(self) -> Any:
        return self.render_mode and rendered(self._env.final_position(0), self.render_mode)

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def _current(self) -> Step:
        if self._last is None:
            raise SettingError("no game has started: call reset first")
        return self._last

    def _info(self) -> dict[str, Any]:
        ending = {"outcome": self._outcome} if self._outcome else {}
        return {"action_mask": self.action_masks().astype(np.int8), **ending}


gymnasium.register(
    "tactrics/Crossing-v0",
    f"{__name__}:CrossingEnv",
    vector_entry_point=f"{__name__}:CrossingVectorEnv",
)
