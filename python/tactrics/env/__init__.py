"""Environments for learning. docs/selfplay/environments.md is the manual.

`tactrics.env.pettingzoo`, `.gymnasium` and `.openspiel` adapt the game to those frameworks.
"""

from tactrics.env._batch import BatchEnv, Step, observe
from tactrics.game.geometry import Geometry, Symmetries, geometry, symmetries
from tactrics.game.states import States

__all__ = [
    "BatchEnv",
    "Geometry",
    "States",
    "Step",
    "Symmetries",
    "geometry",
    "observe",
    "symmetries",
]
