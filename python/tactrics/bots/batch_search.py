"""A search whose evaluation is a Python function, which gets thousands of positions at a time."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tactrics._util import checks
from tactrics.bots._bot import as_game
from tactrics.errors import BotError, IllegalActionError
from tactrics.game import Action, Game, Position
from tactrics.game.states import States

Evaluation = Callable[[States], ArrayLike]
Indices = NDArray[np.int64]
Values = NDArray[np.float64]

_DECIDED = 1e30
"""What a win is worth. An evaluation's numbers must be smaller."""
_MOST_ACTIONS = 4
_MOST_LEAVES = 20_000


class _Turns(NamedTuple):
    roots: Indices
    """For each turn, the row of the position that it is played in."""
    slots: Indices
    """Its actions, filled up with -1."""
    states: States
    values: Values

    def take(self, rows: Any) -> "_Turns":
        return _Turns(self.roots[rows], self.slots[rows], self.states[rows], self.values[rows])

    def best(self, movers: Any, count: int) -> Indices:
        """The rows of each root's `count` best positions for its mover, none of them twice."""
        own = self.values[np.arange(len(self.roots)), movers[self.roots]]
        boards = np.packbits(self.states.observation != 0, axis=1)
        keys = np.column_stack([self.roots[:, None].view(np.uint8), boards])
        _, firsts = np.unique(keys.view(f"V{keys.shape[1]}").ravel(), return_index=True)
        order = firsts[np.lexsort((firsts, -own[firsts], self.roots[firsts]))]
        ranks = np.arange(len(order)) - np.searchsorted(self.roots[order], self.roots[order])
        return np.asarray(order[ranks < count])


class BatchSearch:
    """A player that looks `depth` turns ahead, and keeps `width` turns of each position.

    `evaluate` gets `States`, of which some are in the middle of a turn. It gives each seat's value
    in each, with seat A first, or only the mover's, of which the others' is then the opposite.
    Higher is better. Each seat is taken to play what is best for itself.
    """

    def __init__(self, evaluate: Evaluation, *, depth: int = 2, width: int = 8) -> None:
        if not callable(evaluate):
            raise TypeError(f"evaluate must be a function of States, not {type(evaluate).__name__}")
        self.evaluate, self.depth = evaluate, checks.whole(depth, "depth", 1, 8)
        self.width = checks.whole(width, "width", 1, int(_MOST_LEAVES ** (1 / self.depth)))

    def choose(self, game: Game | Position) -> list[Action]:
        """The actions that finish the mover's turn."""
        if outcome := (game := as_game(game)).outcome:
            raise IllegalActionError(f"the game is over, {outcome}: there is no turn to choose")
        slots, position, turn = (
            self._searched(States([game]), self.depth).slots[0],
            game.position,
            [],
        )
        for slot in slots[slots >= 0]:
            turn.append(position.action(slot))
            position = position.play(turn[-1])
        return turn

    def _searched(self, roots: States, depth: int) -> _Turns:
        """The best turn of each position, with the values that it leads to."""
        turns = self._candidates(roots)
        if depth > 1 and (going := ~turns.states.over).any():
            # A result that comes later counts a little less, so that a win is not put off.
            turns.values[going] = 0.999 * self._searched(turns.states[going], depth - 1).values
        return turns.take(turns.best(roots.mover, 1))

    def _candidates(self, roots: States) -> _Turns:
        """Turns grow an action at a time, and only the best at each length grow further."""
        count, movers, ended = len(roots), roots.mover, list[_Turns]()
        growing = _Turns(np.arange(count), np.full((count, _MOST_ACTIONS), -1), roots, np.empty(0))
        for length in range(_MOST_ACTIONS):
            parents, actions, states = growing.states.children()
            turns = _Turns(
                growing.roots[parents], growing.slots[parents], states, self._values(states)
            )
            turns.slots[:, length] = actions
            used = states.observation[:, 74 * states.players]
            is_whole = states.over | (used == 0)
            ended.append(turns.take(is_whole))
            if is_whole.all():
                break
            growing = turns.take(~is_whole)
            growing = growing.take(growing.best(movers, self.width))
        found = _Turns(
            np.concatenate([turns.roots for turns in ended]),
            np.concatenate([turns.slots for turns in ended]),
            States.concatenate(turns.states for turns in ended),
            np.concatenate([turns.values for turns in ended]),
        )
        return found.take(found.best(movers, self.width))

    def _values(self, states: States) -> Values:
        seats, going, winners = np.arange(states.players), ~states.over, states.winner[:, None]
        values = np.select([winners == seats, winners >= 0], [_DECIDED, -_DECIDED], 0.0)
        if count := int(going.sum()):
            given = np.asarray(self.evaluate(asked := states[going]), float)
            if given.shape == (count,):
                given = given[:, None] * np.where(asked.mover[:, None] == seats, 1, -1)
            if given.shape != (count, len(seats)) or not (abs(given) < _DECIDED).all():
                raise BotError(
                    f"evaluate must give finite numbers of the shape ({count},) or "
                    f"({count}, {len(seats)}); it gave the shape {given.shape}"
                )
            values[going] = given
        return values
