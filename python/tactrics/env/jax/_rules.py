"""The rules of Crossing as pure functions of one game. Property tests hold them to the core."""

from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from tactrics.env.jax._tables import HALF, PATHS, RINGS, WITHIN, words
from tactrics.game import TOWERS, GameState, Rules

END = 2 * len(TOWERS)
NOBODY = -1
_MODES = ("off", "turn", "action")


class Board(NamedTuple):
    """The first four have the seats in the order in which they will move, so the mover is first."""

    routers: Array
    homes: Array
    targets: Array
    controllers: Array
    turn: Array
    used: Array
    paid: Array
    last_turn: Array
    records: Array
    """By seat. This and the rest are kept only under a standoff rule."""
    stalled: Array
    leader: Array


def board_of(first: GameState, max_turns: int) -> list[Any]:
    """The fields of a game's first board, as NumPy arrays."""
    start, verdict = first.position, first.verdict
    order = [(start.mover + later) % start.players for later in range(start.players)]
    targets = np.array([TOWERS.index(start.targets[seat]) for seat in order], np.int32)
    return [
        np.stack([words(start.routers(seat)) for seat in order]),
        RINGS[targets],
        targets,
        np.array(start.controllers, np.int32)[order],
        np.int32(start.turn),
        np.int32(start.actions_used),
        np.bool_(start.paid),
        np.int32(start.turn + max_turns - 1),
        np.array(first.records, np.int32),
        np.int32(0),
        np.int32(NOBODY if verdict is None or verdict.winner is None else verdict.winner),
    ]


def chosen(condition: Array, one: Any, other: Any) -> Any:
    """It keeps the types of `other`, which sums and comparisons widen under `jax_enable_x64`."""
    return jax.tree.map(lambda a, b: jnp.where(condition, a, b).astype(b.dtype), one, other)


def _count(cells: Array, among: Any) -> Array:
    top, bottom = (cells[..., half] & among[..., half] for half in (0, 1))
    return (jax.lax.population_count(top) + jax.lax.population_count(bottom)).astype(jnp.int32)


def _shifted(rows: Array) -> Array:
    return jnp.concatenate([rows[1:], rows[:1]])


@dataclass(frozen=True)
class Game:
    """The rules as constants, so that what is not in force is not compiled."""

    players: int
    minority: str
    goal: int
    majority: str
    is_safe: bool
    actions: int
    opening: int
    is_renewed: bool
    komi: int
    clock: int | None
    """The turns on a full standoff clock."""
    nearest_wins: bool

    @staticmethod
    def under(rules: Rules, players: int) -> "Game":
        house = rules.house_values
        return Game(
            players=players,
            minority=rules.minority,
            majority=house["majority"],
            is_safe=house["safe"] == "on",
            is_renewed=house["controllers"] == "each",
            clock=rules.standoff_rounds and rules.standoff_rounds * players,
            nearest_wins=rules.nearest_wins,
            **{rule: int(house[rule]) for rule in ("goal", "actions", "opening", "komi")},
        )

    def mover(self, board: Board) -> Array:
        return (board.turn - 1) % self.players

    def by_seat(self, board: Board, values: Array) -> Array:
        """From the order of play to that of the seats."""
        return values[(np.arange(self.players) - self.mover(board)) % self.players]

    def actions_left(self, board: Board) -> Array:
        return jnp.minimum(board.turn + self.opening - 1, self.actions) - board.used

    def _are_home(self, board: Board) -> Array:
        return _count(board.routers, board.homes) >= self.goal

    def _are_free(self, board: Board, rings: Any) -> Array:
        own, *theirs = (_count(routers, rings) for routers in board.routers)
        free = own > 0
        for count in theirs if self.majority != "none" else ():
            free &= own > count if self.majority == "strict" else own >= count
        if self.is_safe and theirs:
            free &= _count(reduce(or_, (board.routers & board.homes)[1:]), rings) == 0
        return free

    def legal(self, board: Board) -> Array:
        """The mask of a game that goes on."""
        towers = self._are_free(board, RINGS)
        may_end = (board.used > 0) | ~towers.any()
        if self.minority != "off":
            opening = reduce(or_, board.routers) if self.minority == "turn" else board.routers[0]
            towers |= (_count(opening, RINGS) > 0) & (board.paid | (board.controllers[0] > 0))
        return jnp.append(jnp.repeat(towers, 2), may_end)

    def after(self, board: Board, action: Array) -> Board:
        """After a legal action."""
        path, routers = jnp.asarray(PATHS)[action], board.routers
        ring = reduce(or_, path)
        moved = routers & ~ring
        for place in range(6):
            here = routers & path[place]
            moved |= jnp.where((here[:, :1] | here[:, 1:]) != 0, path[(place + 1) % 6], 0)
        acted = board._replace(routers=moved, used=board.used + 1)
        if self.minority != "off":
            spends = (action != END) & ~board.paid & ~self._are_free(board, ring)
            acted = acted._replace(
                controllers=board.controllers - spends * (np.arange(self.players) == 0),
                paid=board.paid | spends & (self.minority == "turn"),
            )
        is_closed = (action == END) | (self.actions_left(acted) == 0) & ~self._are_home(acted).any()
        ended = self._with_progress(acted) if self.clock else acted
        found: Board = chosen(is_closed, self.handed_on(ended), acted)
        return found

    def handed_on(self, board: Board) -> Board:
        controllers = _shifted(board.controllers)
        return board._replace(
            routers=_shifted(board.routers),
            homes=_shifted(board.homes),
            targets=_shifted(board.targets),
            controllers=jnp.ones_like(controllers) if self.is_renewed else controllers,
            turn=board.turn + 1,
            used=jnp.int32(0),
            paid=jnp.bool_(False),
        )

    def _with_progress(self, board: Board) -> Board:
        # Each of the nearest routers adds a pip for every number of steps that it is not within.
        within = _count(board.routers[:, None], jnp.asarray(WITHIN)[board.targets])
        pips = self.by_seat(board, jnp.maximum(self.goal - within, 0).sum(1))
        komi = self.komi * (np.arange(self.players) == 0)
        best = (pips + komi).min()
        are_best = pips + komi == best
        newcomer = jnp.where(are_best.sum() == 1, are_best.argmax(), NOBODY).astype(jnp.int32)
        return board._replace(
            records=jnp.minimum(board.records, pips),
            stalled=jnp.where((pips < board.records).any(), 0, board.stalled + 1),
            leader=jnp.where(best < (board.records + komi).min(), newcomer, board.leader),
        )

    def _verdict(self, board: Board) -> Array:
        return board.leader if self.nearest_wins else jnp.int32(NOBODY)

    def outcome(self, board: Board) -> tuple[Array, Array, Array]:
        """Any winner, whether the game is won or drawn, and whether it is at the turn cap."""
        are_home = self._are_home(board)
        is_ended = are_home.any()
        winner = jnp.where(is_ended, (self.mover(board) + are_home.argmax()) % self.players, NOBODY)
        if self.clock:
            is_standoff = ~is_ended & (board.stalled >= self.clock)
            winner = jnp.where(is_standoff, self._verdict(board), winner)
            is_ended |= is_standoff
        return winner, is_ended, ~is_ended & (board.turn > board.last_turn)

    def observation(self, board: Board, with_clock: bool) -> Array:
        mode, mover = _MODES.index(self.minority), self.mover(board)
        parts = [
            board.routers[..., None] >> np.arange(HALF, dtype=np.uint32) & 1,
            board.targets[:, None] == np.arange(len(TOWERS)),
            board.controllers,
            jnp.array([board.used, self.actions_left(board), board.paid, mode, mover]),
        ]
        if with_clock and self.clock:
            seats, left = (
                (mover + np.arange(self.players)) % self.players,
                self.clock - board.stalled,
            )
            parts += [board.records[seats], seats == self._verdict(board)]
            parts.append(jnp.array([left >> 8, left & 255]))
        return jnp.concatenate([part.astype(jnp.uint8).ravel() for part in parts])
