"""What the JAX game knows of one game, in pgx's form."""

import base64
import importlib
from typing import Any, Literal

import jax
import numpy as np
import pgx
import svgwrite
from jax import Array
from pgx._src.struct import dataclass, field
from pgx._src.visualizer import Visualizer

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

# Nor can its `save_svg` and `save_svg_animation` be taught a game. Both draw by this method.
_draw_pgx_game = Visualizer.get_dwg


def _draw(visualizer: Any, states: Any) -> Any:
    return states._drawing() if isinstance(states, State) else _draw_pgx_game(visualizer, states)


Visualizer.get_dwg = _draw


@dataclass
class State(pgx.State):  # type: ignore[misc]
    current_player: Array
    """The player to act, from 0. It acts up to four times in a row."""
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
    """By player, if the rewards are shaped."""
    _first_player: Array
    """The one in seat A. The others follow in the order of their numbers."""
    _illegal: Array
    _rules: Rules = field(pytree_node=False)

    @property
    def env_id(self) -> str:
        return ID

    @property
    def mover(self) -> Array:
        """The seat of `current_player`, where 0 is A."""
        return (self.current_player - self._first_player) % self.rewards.shape[-1]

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

    def _drawing(self) -> Any:
        """The board, or the first boards of a batch side by side, as one group."""
        positions = self.positions()[:_MOST_DRAWN]
        drawing = svgwrite.Drawing(size=(_PICTURE * len(positions), _PICTURE))
        group = drawing.add(drawing.g())
        for place, position in enumerate(positions):
            picture = base64.b64encode(position.svg().encode()).decode()
            address = f"data:image/svg+xml;base64,{picture}"
            group.add(drawing.image(address, (_PICTURE * place, 0), (_PICTURE, _PICTURE)))
        return drawing
