"""Candidates for a book, and which of them are even."""

import math
import random
from statistics import fmean

from tactrics import _native
from tactrics._util.seeds import derived_seed
from tactrics._util.threads import Tick
from tactrics.bots import Bot, BotSpec, history, play_on
from tactrics.game import Game, Position

_SCREENS = ((BotSpec("search:nodes=1000"), 0.8), (BotSpec("search:nodes=16000"), 0.3))
"""Each search, and by how much it may favour a seat, in log odds. 0.3 is 57% between two seats.
The first only saves the second's time."""


def even_candidate(start: Position, standoff: str, seed: int, tick: Tick) -> Position | None:
    """Where a few random turns lead from `start`, if the searches find that position even."""
    turns = random.Random(seed).randint(start.players + 1, 2 * start.players + 4)
    game = Game(start, standoff=standoff)
    for _ in play_on(game, Bot("random", derived_seed(seed, "turns"))):
        if game.turns_played >= turns:
            break
    for search, most in _SCREENS:
        if _largest_lead(Game(game.position, standoff=standoff), search, tick) > most:
            return None
    return game.position


def _largest_lead(game: Game, search: BotSpec, tick: Tick) -> float:
    """How far a seat's log odds of winning lie from the mean of all, at most.

    Each seat is asked in turn, along the best line. An evaluation that was made for other rules
    can flatter whoever is to move, and that cancels in the mean.
    """
    odds = []
    for _ in range(game.start.players):
        if game.outcome:
            return math.inf
        (best,) = _native.analyse(search, history(game), 1, None, tick)["lines"]
        if not 0 < best["chance"] < 1:
            return math.inf
        odds.append(math.log(best["chance"] / (1 - best["chance"])))
        for action in best["turns"][0]:
            game.play(action)
    return max(abs(own - fmean(odds)) for own in odds)
