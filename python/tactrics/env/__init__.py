"""Environments for learning. docs/environments.md is the manual.

`tactrics.env.pettingzoo`, `.gymnasium` and `.openspiel` adapt the game to those frameworks.
"""

from tactrics._geometry import Geometry, Symmetries, geometry, symmetries
from tactrics._states import States
from tactrics.env._batch import BatchEnv, Step, observe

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
