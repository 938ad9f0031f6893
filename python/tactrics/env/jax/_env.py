"""The environment: starts, rewards, and pgx's interface to the rules."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import pgx
from jax import Array

from tactrics._util import checks
from tactrics.env._batch import BatchEnv
from tactrics.env.jax._rules import END, NOBODY, Board, Game, board_of, chosen
from tactrics.env.jax._state import ID, State
from tactrics.env.jax._tables import Distances
from tactrics.errors import SettingError
from tactrics.game import Position, Starts, listed_starts

_NEAR_STARTS = 4096
"""With `start_distance`, the core makes so many starts, and each game draws one of them."""


class Crossing(pgx.Env):  # type: ignore[misc]
    """Crossing as pure functions. It takes the keywords of `BatchEnv`, but has no opponent.

    As in pgx's own games, `init` draws which player has seat A and so starts. With
    `draw_seats=False`, player 0 always does, and the players' numbers are the seats'.
    `current_player` and `rewards` are by player, and `state.mover` is the seat.

    Compiled code cannot raise, so an illegal action moves nothing, and sets `state.illegal`.
    A game that is over stays so, until pgx's `auto_reset` starts the next. At the turn cap it is
    both `terminated` and `truncated`. `shaping` puts the exact distances on the device, which
    takes 26 MB for each kind of target. All starts must have the same minority rule.
    """

    def __init__(
        self, players: int | None = None, *, seed: int = 0, draw_seats: bool = True, **options: Any
    ) -> None:
        self._draws_seats = checks.instance(draw_seats, bool, "draw_seats")
        if options.get("opponent") is not None:
            raise SettingError("the JAX game has no opponent: the caller plays every seat")
        is_near = options.get("start_distance") is not None
        if checks.seed(seed) and not is_near:
            raise SettingError("seed only chooses the starts of start_distance: give init a key")
        core = BatchEnv(_NEAR_STARTS if is_near else 1, players, seed, **options)
        if core.rules.variant != "crossing":
            raise SettingError("the JAX game does not play Crossing Advanced: use BatchEnv")
        if len({start.minority for start in core.starts}) > 1:
            raise SettingError("in the JAX game all starts must have one minority rule")
        self._keywords: dict[str, Any] = options | {"start": core.starts, "seed": seed}
        self._keywords.pop("even_starts", None)
        self.starts: tuple[Position, ...] = core.starts
        if is_near:
            core.reset()
            self.starts = tuple(map(core.position, range(core.games)))
        self.rules, self._game = core.rules, Game.under(core.rules, core.players)
        self._with_clock, self._shaping = core.clock, options.get("shaping", 0)
        self._distances = Distances(core.starts) if self._shaping else None
        self._boards = self._first_boards(self.starts)
        zero = jnp.int32(0)
        self._first_states = jax.jit(jax.vmap(lambda board: self._state(board, zero, zero)))
        self._targets = set("".join(start.targets for start in core.starts))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Crossing, draw_seats=self._draws_seats, **self._keywords), ()

    def _first_boards(self, starts: Sequence[Position]) -> Board:
        boards = [board_of(self.rules.begin(start), self.rules.max_turns or 0) for start in starts]
        return Board(*(jnp.asarray(np.stack(rows)) for rows in zip(*boards, strict=True)))

    def init_from(self, positions: Starts) -> State:
        """A batch of games that begin at these positions, with player 0 in seat A.

        It cannot be compiled.
        """
        starts = listed_starts(positions)
        for start in starts:
            if (start.players, self.rules.on(start)) != (self.num_players, self.rules):
                raise SettingError(f"{start} has other seats or rules than this game")
            if self._distances and not self._targets.issuperset(start.targets):
                raise SettingError(f"{start} has a target that no start of this game has")
        state: State = self._first_states(self._first_boards(starts))
        return state

    @property
    def id(self) -> str:
        return ID

    @property
    def version(self) -> str:
        return "v2"

    @property
    def num_players(self) -> int:
        return self._game.players

    def init(self, key: Array) -> State:
        return self._init(key)

    def _init(self, key: Array) -> State:
        start_key, seat_key = jax.random.split(key)
        number = jax.random.randint(start_key, (), 0, len(self.starts), jnp.int32)
        choices = self.num_players if self._draws_seats else 1
        first_player = jax.random.randint(seat_key, (), 0, choices, jnp.int32)
        board = jax.tree.map(lambda rows: rows[number], self._boards)
        return self._state(board, jnp.int32(0), first_player)

    def step(self, state: State, action: Array, key: Array | None = None) -> State:
        """A game that is over stays as it is, and pays nothing."""
        is_over = state.terminated | state.truncated
        is_legal = (action >= 0) & (action <= END) & state.legal_action_mask[action]
        moves = is_legal & ~is_over
        board = chosen(moves, self._game.after(state._board, action), state._board)
        after = self._state(board, state._step_count + ~is_over, state._first_player)
        rewards = after.rewards + self._shaping * (state._distances - after._distances)
        stepped: State = after.replace(
            rewards=jnp.where(moves, rewards, 0).astype(jnp.float32), _illegal=~is_legal & ~is_over
        )
        return stepped

    _step = step

    def _state(self, board: Board, step_count: Array, first_player: Array) -> State:
        game = self._game
        seats = (np.arange(game.players) - first_player) % game.players  # by player
        winner, is_ended, is_capped = game.outcome(board)
        distances = jnp.zeros(game.players, jnp.int32)
        if self._distances:
            distances = game.by_seat(board, self._distances.of(board.routers, board.targets))[seats]
        return State(
            current_player=(game.mover(board) + first_player) % game.players,
            observation=game.observation(board, self._with_clock),
            rewards=jnp.float32(jnp.where(seats == winner, 1, -1) * (winner != NOBODY)),
            terminated=is_ended | is_capped,
            truncated=is_capped,
            legal_action_mask=game.legal(board) | is_ended | is_capped,
            _step_count=step_count,
            _board=board,
            _distances=distances.astype(jnp.int32),
            _first_player=first_player,
            _illegal=jnp.bool_(False),
            _rules=self.rules,
        )

    def _observe(self, state: State, player_id: Array) -> Array:
        """Another seat sees the board as it would find it if its turn came next."""
        game, board = self._game, state._board
        seat = (player_id - state._first_player) % game.players
        for _ in range(game.players - 1):
            board = chosen(game.mover(board) == seat, board, game.handed_on(board))
        return game.observation(board, self._with_clock)
