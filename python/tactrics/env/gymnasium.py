"""Gymnasium: importing this module registers `tactrics/Crossing-v0`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tactrics._extras import extra
from tactrics._native import Action
from tactrics.env._batch import ACTIONS, HIGHEST, BatchEnv, Step
from tactrics.errors import IllegalActionError, SettingError

with extra("gymnasium"):
    import gymnasium

__all__ = ["CrossingEnv"]

Observation = NDArray[np.uint8]


class CrossingEnv(gymnasium.Env[Observation, np.int64]):
    """One seat against `opponent`, or alone with `players=1`. Other options are `BatchEnv`'s.

    Gymnasium's checker and many agents try actions without the mask. So an illegal action moves
    nothing, is explained in `info["illegal"]`, and after `patience` in a row truncates the episode.
    With `patience=0` it raises.
    """

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        opponent: str = "quick",
        patience: int = 100,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._env = BatchEnv(1, opponent=opponent, **options)
        self._patience, self._refused, self.render_mode = patience, 0, render_mode
        self._last: Step | None = None
        self.action_space = gymnasium.spaces.Discrete(ACTIONS)
        self.observation_space = gymnasium.spaces.Box(
            0, HIGHEST, (self._env.observation_size,), np.uint8
        )

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._last, self._refused = self._env.reset(int(self.np_random.integers(2**63))), 0
        return self._last.observation[0].copy(), self._info()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        before = self._current()
        try:
            self._last = step = self._env.step([int(Action(action))])
        except IllegalActionError as error:
            if not self._patience:
                raise
            self._refused += 1
            info = self._info() | {"illegal": str(error).removeprefix("game 0: ")}
            return before.observation[0].copy(), 0.0, False, self._refused >= self._patience, info
        self._refused = 0
        reward = float(step.rewards[0, before.mover[0]])
        ends = bool(step.terminated[0]), bool(step.truncated[0])
        return step.final_observation[0], reward, *ends, self._info()

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that sb3-contrib looks for."""
        return np.array(self._current().legal[0])

    def render(self) -> Any:
        return self._env.position(0).diagram() if self.render_mode == "ansi" else None

    def _current(self) -> Step:
        if self._last is None:
            raise SettingError("no game has started: call reset first")
        return self._last

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks().astype(np.int8)}


gymnasium.register("tactrics/Crossing-v0", f"{__name__}:CrossingEnv")
