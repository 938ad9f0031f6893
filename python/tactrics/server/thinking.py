"""The worker's jobs for bots: a turn, an answer to a draw, and thinking on a person's time."""

import sys
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterator
from functools import lru_cache

from tactrics._util.threads import Tick
from tactrics.bots import LEVELS, Bot
from tactrics.errors import TactricsError
from tactrics.game import Game
from tactrics.play.messages import Forfeit
from tactrics.play.pondering import Answers, Pondering
from tactrics.play.thinking import Thinking, Thought
from tactrics.server.stored import Head

_KEPT_GAMES = 256
_games = OrderedDict[str, tuple[str, Game]]()
"""By table, the last game that a bot was asked about, after the text of its actions."""
_prepared: dict[str, Answers] = {}
"""For the last table at which a bot has pondered."""
_locks = defaultdict[str, threading.Lock](threading.Lock)
"""By bot. An owner's code need not be safe on several threads, so it plays one turn at a time."""


@lru_cache(maxsize=32)
def _hosted_bot(table: str, seat: int, name: str) -> Bot:
    """Each seat has its own, so that a bot can remember its game."""
    return Bot(name)


def _hosted_turn(table: str, seat: int, name: str, game: Game, tick: Tick) -> Thought:
    """A bot that fails forfeits. The cause can name files, so only the owner is told it."""
    try:
        with _locks[name]:
            thought = Thinking(seat, _hosted_bot(table, seat, name), game.copy())(tick)
        if not isinstance(last := thought.commands[-1], Forfeit):
            return thought
        cause = last.cause
    except TactricsError as error:
        cause = str(error)
    print(f"tactrics: table {table}: {cause}", file=sys.stderr, flush=True)
    return Thought(seat, [Forfeit("it has failed")])


def think(
    table: str, head: Head, moves: str, seat: int, bot: str | None, tick: Tick
) -> Iterator[Thought]:
    """`moves` has each action and a space. Only those that are new are played."""
    known, game = _games.pop(table, ("", None))
    if game is None or not moves.startswith(known):
        known, game = "", head.blank()
    for action in moves[len(known) :].split():
        game.play(action)
    prepared = _prepared.pop(table, {}).get(game.position, ())
    if bot is None or bot in LEVELS:
        thought = Thinking(seat, Bot(bot) if bot else None, game, prepared)(tick)
    else:
        thought = _hosted_turn(table, seat, bot, game, tick)
    _games[table] = moves, game
    if len(_games) > _KEPT_GAMES:
        _games.popitem(last=False)
    yield thought


def ponder(table: str, head: Head, moves: str, level: str, tick: Tick) -> Iterator[None]:
    game, answers = head.blank(), Answers()
    for action in moves.split():
        game.play(action)
    _prepared.clear()
    _prepared[table] = answers
    Pondering(level, game, answers)(tick)
    yield None
