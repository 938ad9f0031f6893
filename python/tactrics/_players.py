"""Games played turn by turn in Python, where a user's bot takes a seat."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from tactrics import _native
from tactrics._checks import SEATS
from tactrics._entrants import Entrant
from tactrics._native import Action, BotSpec
from tactrics._ugi.program import Program
from tactrics.bots import Bot, Player, Tick, TimeLeft, as_player, make_bot, turn_of, unwrapped
from tactrics.errors import BotError, IllegalActionError, NotationError
from tactrics.game import Game

YIELDED = "Yielded"
"""The tag of a record in which a bot gave up a hold."""


def derived_seed(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest(), "little")


@contextmanager
def seated(bots: Sequence[Entrant], *key: object) -> Iterator[list[Player]]:
    """The players for one game, with seeds from `key` and the seat, or else a `BotError`."""
    try:
        players = [
            make_bot(bot.given, seed)
            if isinstance(bot.given, BotSpec)
            else as_player(bot.given, seed)
            for bot, seed in zip(bots, (derived_seed(*key, seat) for seat in count()), strict=False)
        ]
    except NotationError as error:
        raise BotError(str(error)) from error
    try:
        yield players
    finally:
        for player in map(unwrapped, players):
            if isinstance(player, Program):
                player.close()


def prepare(player: Player, game: Game, tick: Tick) -> None:
    """Does what must not count as thinking time. Raises `BotError` if a program does not start."""
    if isinstance(program := unwrapped(player), Program):
        program.prepare(game, tick)
    elif isinstance(player, Bot):
        _native.distance(game.start)


def is_program(player: Player) -> bool:
    """Whether it runs outside this process, where a fault is a forfeit and not an error."""
    return isinstance(unwrapped(player), Program)


def has_yielded(player: Player) -> bool:
    """Whether the turn that `player` has just chosen gave up a hold."""
    return isinstance(player, Bot) and player.yielded


def mark_yielded(game: Game, seat: int) -> None:
    game.tags[YIELDED] = " ".join(sorted({*game.tags.get(YIELDED, "").split(), SEATS[seat]}))


def ask(
    player: Player, game: Game, tick: Tick = None, time_left: TimeLeft | None = None
) -> list[Action]:
    """The rest of the mover's turn. Raises `BotError` unless that is what `player` gives."""
    if type(player) is Bot:
        return player.choose(game, tick, time_left=time_left)
    try:
        turn = turn_of(player, game.copy(), tick, time_left)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if tick:
            tick()  # If the caller has cancelled the turn, that is no fault of the bot.
        if isinstance(error, BotError):
            raise
        raise BotError(f"it raised {type(error).__name__}: {error}") from error
    position = game.position
    for action in turn:
        if position.turn != game.position.turn:
            raise BotError(f"it played {action} after its turn was over")
        try:
            position = position.play(action)
        except IllegalActionError as error:
            raise BotError(str(error)) from None
    if position.turn == game.position.turn and position.winner is None:
        raise BotError("it did not finish its turn")
    return turn
