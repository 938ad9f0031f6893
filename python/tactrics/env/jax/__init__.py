"""Crossing in JAX, with pgx's interface. docs/selfplay/environments.md is the manual."""

from tactrics._util.extras import extra

with extra("jax"):
    from tactrics.env.jax._env import Crossing
    from tactrics.env.jax._state import State

__all__ = ["Crossing", "State"]
