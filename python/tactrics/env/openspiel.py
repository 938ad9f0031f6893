"""OpenSpiel: importing this module registers `tactrics_crossing`.

Its parameters are `players`, `minority`, `starts`, `targets`, `max_turns`, `standoff`, `clock`,
`variant` and `house`. A game's string cannot hold `=` or a comma, so there house rules are written
as in `house=goal:4;safe:on`.
OpenSpiel has no truncation, so a game at the turn cap has returns of 0, as a draw has; a state's
`outcome` tells the two apart. The losers share the winner's 1.
"""

from typing import Any

import numpy as np

from tactrics import _native
from tactrics._util.extras import extra
from tactrics.errors import IllegalActionError
from tactrics.game import Action, Outcome, Position, Rules, capped

with extra("openspiel"):
    import pyspiel

__all__ = ["CrossingGame", "CrossingState"]

_DEFAULTS: dict[str, Any] = {
    "players": 2,
    "minority": "off",
    "starts": "",
    "targets": "",
    "max_turns": 0,
    "standoff": "off",
    "clock": True,
    "variant": "crossing",
    "house": "",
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
        rules = Rules(**{name: given[name] for name in Rules().as_dict() if given[name]})
        given["house"] = rules.house.replace("=", ":").replace(",", ";")
        self.start = rules.start(given["players"], **towers)
        rules = capped(rules, players := self.start.players)
        self.max_turns, self._first_state = rules.max_turns or 0, rules.begin(self.start)
        self._given, self._clock = given, given["clock"] and rules.standoff != "off"
        info = pyspiel.GameInfo(
            num_distinct_actions=self.start.slots,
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
        recalls = bool(iig_obs_type and iig_obs_type.perfect_recall)
        return _Observer(self.start, self._clock, recalls)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._given,)


class CrossingState(pyspiel.State):  # type: ignore[misc]
    def __init__(self, game: CrossingGame) -> None:
        super().__init__(game)
        self._state = game._first_state

    @property
    def position(self) -> Position:
        return self._state.position

    @property
    def outcome(self) -> Outcome | None:
        return self._state.outcome

    def current_player(self) -> int:
        return int(pyspiel.PlayerId.TERMINAL) if self.is_terminal() else self.position.mover

    def is_terminal(self) -> bool:
        return self.outcome is not None

    def returns(self) -> list[float]:
        winner, players = self.outcome.winner if self.outcome else None, self.position.players
        if winner is None:
            return [0.0] * players
        return [1.0 if seat == winner else -1 / (players - 1) for seat in range(players)]

    def _legal_actions(self, player: int) -> list[int]:
        return sorted(map(self.position.slot, self._state.legal_actions()))

    def _apply_action(self, action: int) -> None:
        self._state = self._state.play(action)

    def _action_to_string(self, player: int, action: int) -> str:
        try:
            return str(self.position.action(action))
        except IllegalActionError:
            return str(Action(action)) if action <= int(Action("end")) else f"slot {action}"

    def __str__(self) -> str:
        """Position text, and under a standoff rule all that the rule knows of the past."""
        state = self._state
        if state.clock is None:
            return str(self.position)
        return f"{self.position} records {state.records} leader {state.leader} clock {state.clock}"

    def __reduce__(self) -> tuple[Any, ...]:
        return _replayed, (self.get_game(), self.history())


def _replayed(game: CrossingGame, history: list[int]) -> CrossingState:
    state = game.new_initial_state()
    for action in history:
        state.apply_action(action)
    return state


class _Observer:
    def __init__(self, start: Position, clock: bool, recalls: bool) -> None:
        self.tensor = np.zeros(_native.observation_size(start, clock), np.float32)
        self.dict, self._clock, self._recalls = {"observation": self.tensor}, clock, recalls

    def set_from(self, state: CrossingState, player: int) -> None:
        seen = state._state.seen_by(player) if state.is_terminal() else state._state
        self.tensor[:] = _native.observe(seen, self._clock)[0]

    def string_from(self, state: CrossingState, player: int) -> str:
        return str(state.history_str() if self._recalls else state)


pyspiel.register_game(_game_type(pyspiel.GameType.Utility.ZERO_SUM), CrossingGame)
