"""The players and policies that users write, and the programs that they name."""

import importlib
import inspect
import os
import sys
from typing import Any

from tactrics._native import BotSpec
from tactrics.bots._program import Program
from tactrics.errors import NotationError


def is_policy(given: object) -> bool:
    return callable(given) and not isinstance(given, type) and not hasattr(given, "choose")


def _makes_a_bot(found: Any) -> bool:
    """A class does, and a function that needs no argument but `seed`. A policy needs its batch."""
    if not is_policy(found):
        return inspect.isclass(found)
    # A network's `__call__` often hands any arguments on to its `forward`.
    parameters = inspect.signature(getattr(found, "forward", found)).parameters.values()
    return not any(
        given.name != "seed" and given.default is given.empty and "VAR" not in given.kind.name
        for given in parameters
    )


def load(name: BotSpec, seed: int) -> Any:
    """The player or the policy that a user's name stands for."""
    if name.family == "ugi":
        return Program(name.source)
    module, _, attribute = name.source.partition(":")
    if not module or not attribute:
        raise NotationError(f"{str(name)!r} should have the form py:module:name")
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        found = getattr(importlib.import_module(module), attribute)
        if _makes_a_bot(found):
            found = found(seed=seed) if "seed" in inspect.signature(found).parameters else found()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise NotationError(f"cannot load {name}: {type(error).__name__}: {error}") from error
    if not is_policy(found) and not callable(getattr(found, "choose", None)):
        raise NotationError(f"{name} has no method choose(game), and is no function of States")
    return found
