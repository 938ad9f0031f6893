"""PettingZoo: an AEC environment with action masks. Agents are `player_0` and on."""

from typing import Any, ClassVar

import numpy as np

from tactrics._util.extras import extra
from tactrics.env._batch import BatchEnv, highest
from tactrics.env._rendering import FRAMES_A_SECOND, MODES, checked_mode, rendered
from tactrics.errors import SettingError

with extra("pettingzoo"):
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

__all__ = ["CrossingEnv", "env"]


def env(**options: Any) -> Any:
    """A `CrossingEnv` that checks the order of calls."""
    return OrderEnforcingWrapper(CrossingEnv(**options))


class CrossingEnv(AECEnv):  # type: ignore[misc]
    """Takes `BatchEnv`'s options but for `opponent`. An agent acts up to four times in a row.

    The game has no hidden information: all agents see the mover's observation, which names the
    mover's seat, and only the mover's mask has legal actions. From a game's last step until
    `reset`, each agent sees the game that ended from its own seat, and `info["outcome"]` says how
    it did.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "tactrics_crossing_v0",
        "render_modes": MODES,
        "render_fps": FRAMES_A_SECOND,
        "is_parallelizable": False,
    }

    def __init__(self, render_mode: str | None = None, **options: Any) -> None:
        super().__init__()
        if options.get("opponent") is not None:
            raise SettingError("in PettingZoo every seat is an agent: there is no opponent")
        self._env, self.render_mode = BatchEnv(1, **options), checked_mode(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(self._env.players)]
        self.action_spaces = {
            agent: spaces.Discrete(self._env.start.slots) for agent in self.possible_agents
        }
        self.state_space = spaces.Box(0, highest(self._env), dtype=np.uint8)
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, highest(self._env), dtype=np.uint8),
                action_mask=spaces.Box(0, 1, (self._env.start.slots,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._last = self._env.reset(seed)
        self.agents = self.possible_agents.copy()
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._publish()

    def step(self, action: int | None) -> None:
        if self._is_over():
            self._was_dead_step(action)
            return
        self._last = self._env.step([self._env.position(0).slot(action)])  # type: ignore[arg-type]
        self._cumulative_rewards[self.agent_selection] = 0.0
        self._publish()
        self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, Any]:
        moves = agent == self.agent_selection and not self._is_over()
        mask = (self._last.legal[0] & moves).astype(np.int8)
        seat = self.possible_agents.index(agent)
        seen = self._env._final_view(0, seat) if self._is_over() else self.state()
        return {"observation": seen, "action_mask": mask}

    def state(self) -> Any:
        """The whole game, from the mover's seat."""
        return self._last.final_observation[0].copy()

    def render(self) -> Any:
        return self.render_mode and rendered(self._env.final_position(0), self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _is_over(self) -> bool:
        return bool(self._last.terminated[0] or self._last.truncated[0])

    def _publish(self) -> None:
        self.rewards = dict(zip(self.agents, self._last.rewards[0].tolist(), strict=True))
        self.terminations = dict.fromkeys(self.agents, bool(self._last.terminated[0]))
        self.truncations = dict.fromkeys(self.agents, bool(self._last.truncated[0]))
        ending = {"outcome": outcome} if (outcome := self._env.outcome(0)) else {}
        self.infos: dict[str, Any] = {agent: ending.copy() for agent in self.agents}
        self.agent_selection: str = self.agents[self._env.final_position(0).mover]
        if self.render_mode == "human":
            self.render()
