"""OpenSpiel: importing this module registers `tactrics_crossing`.

Its parameters are `players`, `minority`, `starts`, `targets` and `max_turns`. OpenSpiel has no
truncation, so a game ends at the turn cap with returns of 0. The losers share the winner's 1.
"""

from typing import Any

import numpy as np

from tactrics import _checks, _native
from tactrics._extras import extra
from tactrics._native import Action, Position
from tactrics.env._batch import ACTIONS, observe

with extra("openspiel"):
    import pyspiel

__all__ = ["CrossingGame", "CrossingState"]

_DEFAULTS: dict[str, Any] = {
    "players": 2,
    "minority": "off",
    "starts": "",
    "targets": "",
    "max_turns": 0,
}


def _game_type(utility: Any) -> Any:
    return pyspiel.GameType(
        short_name="tactrics_crossing",
        long_name="Tactrics Vortex: Crossing",
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
        information=pyspiel.GameType.Information.PERFECT_INFORMATION,
        utility=utility,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        min_num_players=1,
        max_num_players=6,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_DEFAULTS,
    )


class CrossingGame(pyspiel.Game):  # type: ignore[misc]
    def __init__(self, params: dict[str, Any] | None = None) -> None:
        given = _DEFAULTS | (params or {})
        towers: dict[str, Any] = {name: given[name] or None for name in ("starts", "targets")}
        self.start = Position.start(given["players"], given["minority"], **towers)
        players = self.start.players
        self.max_turns = _checks.max_turns(given["max_turns"] or None, players)
        info = pyspiel.GameInfo(
            num_distinct_actions=ACTIONS,
            max_chance_outcomes=0,
            num_players=players,
            min_utility=-1 / (players - 1) if players > 1 else 0.0,
            max_utility=1.0,
            utility_sum=0.0 if players > 1 else None,
            max_game_length=4 * self.max_turns,
        )
        utilities = pyspiel.GameType.Utility
        super().__init__(
            _game_type(utilities.ZERO_SUM if players > 1 else utilities.GENERAL_SUM), info, given
        )

    def new_initial_state(self) -> "CrossingState":
        return CrossingState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        return _Observer(self.start.players, bool(iig_obs_type and iig_obs_type.perfect_recall))


class CrossingState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: CrossingGame) -> None:
        super().__init__(game)
        self.position, self._max_turns = game.start, game.max_turns

    def current_player(self) -> int:
        return int(pyspiel.PlayerId.TERMINAL) if self.is_terminal() else self.position.mover

    def is_terminal(self) -> bool:
        return self.position.winner is not None or self.position.turn > self._max_turns

    def returns(self) -> list[float]:
        winner, players = self.position.winner, self.position.players
        if winner is None:
            return [0.0] * players
        return [1.0 if seat == winner else -1 / (players - 1) for seat in range(players)]

    def _legal_actions(self, player: int) -> list[int]:
        return list(map(int, self.position.legal_actions()))

    def _apply_action(self, action: int) -> None:
        self.position = self.position.play(action)

    def _action_to_string(self, player: int, action: int) -> str:
        return str(Action(action))

    def __str__(self) -> str:
        return str(self.position)


class _Observer:
    def __init__(self, players: int, recalls: bool) -> None:
        self.tensor = np.zeros(_native.observation_size(players), np.float32)
        self.dict, self._recalls = {"observation": self.tensor}, recalls

    def set_from(self, state: CrossingState, player: int) -> None:
        self.tensor[:] = observe(state.position)[0]

    def string_from(self, state: CrossingState, player: int) -> str:
        return str(state.history_str() if self._recalls else state)


pyspiel.register_game(_game_type(pyspiel.GameType.Utility.ZERO_SUM), CrossingGame)
