"""Games played turn by turn in Python, where a user's bot takes a seat."""

import hashlib
from collections.abc import Callable, Sequence

from tactrics._entrants import Entrant
from tactrics._native import Action
from tactrics.bots import Bot, Player, listed, make_bot
from tactrics.errors import BotError, IllegalActionError, NotationError
from tactrics.game import Game

YIELDED = "Yielded"
"""The tag of a record in which a bot gave up a hold."""


def derived_seed(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest(), "little")


def seated(bots: Sequence[Entrant], *key: object) -> list[Player]:
    """The players for one game, with seeds from `key` and the seat, or else a `BotError`."""
    try:
        return [
            make_bot(given, derived_seed(*key, seat)) if isinstance(given, str) else given
            for seat, given in enumerate(bot.given for bot in bots)
        ]
    except NotationError as error:
        raise BotError(str(error)) from error


def has_yielded(player: Player) -> bool:
    """Whether the turn that `player` has just chosen gave up a hold."""
    return isinstance(player, Bot) and player.yielded


def ask(player: Player, game: Game, tick: Callable[[], object] | None = None) -> list[Action]:
    """The rest of the mover's turn. Raises `BotError` unless that is what `player` gives."""
    if type(player) is Bot:
        return player.choose(game, tick)
    try:
        turn = listed(player.choose(game.copy()))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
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
