"""Games played turn by turn in Python, where a user's bot takes a seat."""

import hashlib
from collections.abc import Callable, Sequence

from tactrics._native import Action
from tactrics.bots import Bot, Player, is_users, listed, make_bot
from tactrics.errors import BotError, IllegalActionError
from tactrics.game import Game

Entrant = str | Player
"""A bot's name, or a player that is used as it is for every game."""


def entrants(bots: Entrant | Sequence[Entrant]) -> list[Entrant]:
    """One or several bots as a list, each checked."""
    found = list(bots) if isinstance(bots, Sequence) and not isinstance(bots, str) else [bots]
    for bot in found:
        if isinstance(bot, str):
            make_bot(bot, 0)
        elif isinstance(bot, type) or not callable(getattr(bot, "choose", None)):
            raise TypeError(f"a bot is a name or an object with choose(game), not {bot!r}")
    return found


def name_of(bot: Entrant) -> str:
    if isinstance(bot, str | Bot):
        return bot if isinstance(bot, str) else bot.name
    return f"py:{type(bot).__module__}:{type(bot).__qualname__}"


def is_built_in(bot: Entrant) -> bool:
    return isinstance(bot, str) and not is_users(bot)


def derived_seed(*parts: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest(), "little")


def seated(bots: Sequence[Entrant], *key: object) -> list[Player]:
    """The players for one game. Their seeds follow from `key` and the seat."""
    return [
        make_bot(bot, derived_seed(*key, seat)) if isinstance(bot, str) else bot
        for seat, bot in enumerate(bots)
    ]


def ask(player: Player, game: Game, tick: Callable[[], object] | None = None) -> list[Action]:
    """The rest of the mover's turn. Raises `BotError` unless that is what `player` gives."""
    if type(player) is Bot:
        return player.choose(game, tick)
    try:
        turn = listed(player.choose(game.copy()))
    except (Exception, SystemExit) as error:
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


def goes_on(game: Game, max_turns: int) -> bool:
    return game.position.winner is None and game.position.turn < game.start.turn + max_turns
