"""What the JAX game knows of one game, in pgx's form."""

import importlib
from pathlib import Path
from typing import Any, Literal

import jax
import numpy as np
import pgx
from jax import Array
from pgx._src.struct import dataclass, field

from tactrics.env.jax._rules import Board
from tactrics.game import Position, Rules
from tactrics.game.states import States

ID = "tactrics_crossing"
_MOST_DRAWN = 16
_PICTURE = 380
"""The width of a board's picture, which is not as high."""

# pgx has no registry, and its `api_test` knows only pgx's own ids. This tells the test alone ours.
_checker = vars(importlib.import_module("pgx._src.api_test"))
_checker["EnvId"] = Literal[_checker["EnvId"], ID]


@dataclass
class State(pgx.State):  # type: ignore[misc]
    current_player: Array
    """The seat to act, from 0. It acts up to four times in a row."""
    observation: Array
    rewards: Array
    terminated: Array
    """The game is over. As in pgx's own games, that takes in the turn cap."""
    truncated: Array
    """It is over because of the turn cap."""
    legal_action_mask: Array
    _step_count: Array
    _board: Board
    _distances: Array
    """By seat, if the rewards are shaped."""
    _illegal: Array
    _rules: Rules = field(pytree_node=False)

    @property
    def env_id(self) -> str:
        return ID

    @property
    def illegal(self) -> Array:
        """Whether the last action was illegal, and so has moved nothing."""
        return self._illegal

    def positions(self) -> list[Position]:
        """Those of a batch, or of the one game. Each has the first turn that fits."""
        rows = np.asarray(jax.device_get(self.observation))
        size = 74 * self.rewards.shape[-1] + 5
        rules = {"house": self._rules.house, "standoff": self._rules.standoff}
        states = States.from_observations(rows.reshape(-1, rows.shape[-1])[:, :size], **rules)
        return list(map(states.position, range(len(states))))

    def to_svg(self, **_: Any) -> str:
        """The board, or the first boards of a batch side by side."""
        shown = list(enumerate(self.positions()[:_MOST_DRAWN]))
        boards = "".join(f'<svg x="{_PICTURE * n}">{position.svg()}</svg>' for n, position in shown)
        size = f'width="{_PICTURE * len(shown)}" height="{_PICTURE}"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{boards}</svg>'

    def save_svg(self, filename: str, **_: Any) -> None:
        Path(filename).write_text(self.to_svg(), "utf-8")
