"""Policies: functions from a batch of positions to an action in each."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tactrics import _native
from tactrics.errors import BotError, TactricsError
from tactrics.game import Action, Game
from tactrics.game.states import States, action_ids

Policy = Callable[[States], Any]
"""Gives an action id for each position, or a weight for each slot to draw a legal one by."""


@dataclass(frozen=True)
class Checked:
    """A policy as the core asks it. Any failure is a `BotError`."""

    policy: Policy
    clock: bool = False
    """Whether the observations that it gets hold the standoff clock."""

    def __call__(self, core: _native.States) -> NDArray[Any]:
        states = States._of(core, self.clock)
        try:
            answer = np.asarray(self.policy(states))
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            raise BotError(f"it raised {type(error).__name__}: {error}") from error
        if answer.shape == (len(core), states.slots) and answer.dtype.kind in "biuf":
            with np.errstate(over="ignore"):
                return np.require(answer, np.float32, ["C", "A"])
        try:
            return action_ids(answer, len(core), states.slots)
        except (TypeError, TactricsError):
            raise BotError(
                f"a policy must give {len(core)} action ids, or as many rows of {states.slots} "
                f"weights, not {answer.dtype} in the shape {answer.shape}"
            ) from None


class PolicyPlayer:
    """A policy in one seat of one game, where whole turns are asked for."""

    def __init__(self, policy: Policy, seed: int) -> None:
        self.policy, self._rng = policy, random.Random(seed)
        self._ready: list[Action] | BotError | None = None

    def choose(self, game: Game) -> list[Action]:
        if self._ready is None:
            _think_together([(self, game)])
        ready, self._ready = self._ready, None
        if isinstance(ready, BotError):
            raise ready
        return ready or []


def think_ahead(movers: Sequence[tuple[object, Game]]) -> None:
    """Has each policy among the movers find its next turn in all of its games."""
    waiting = defaultdict[int, list[tuple[PolicyPlayer, Game]]](list)
    for player, game in movers:
        if isinstance(player, PolicyPlayer):
            waiting[id(player.policy)].append((player, game))
    for seats in waiting.values():
        _think_together(seats)


def _think_together(seats: Sequence[tuple[PolicyPlayer, Game]]) -> None:
    """Has one policy find the next turn of many games. Each seat's `choose` then gives its own."""
    ask, like = Checked(seats[0][0].policy), seats[0][1].start
    going = [(seat, game.state, list[Action]()) for seat, game in seats]
    while going:
        core = _native.States([state for _, state, _ in going], like)
        try:
            chosen = core.answered(ask(core), [seat._rng.getrandbits(64) for seat, _, _ in going])
        except BotError as error:
            for seat, _, _ in going:
                seat._ready = error
            return
        asked, going = going, []
        for (seat, state, turn), (action, fault) in zip(asked, chosen, strict=True):
            if fault:
                seat._ready = BotError(fault)
                continue
            seat._ready, after = [*turn, Action(action)], state.play(action)
            if after.turns_played == state.turns_played and not after.outcome:
                going.append((seat, after, seat._ready))
