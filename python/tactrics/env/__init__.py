"""Environments for learning. docs/environments.md is the manual.

`tactrics.env.pettingzoo`, `.gymnasium` and `.openspiel` adapt the game to those frameworks.
"""

from tactrics.env._batch import BatchEnv, Step, observe

__all__ = ["BatchEnv", "Step", "observe"]
