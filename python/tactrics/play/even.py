"""Games from an even start, which is ours and no part of the rulebook."""

from tactrics._util.language import marked, tr
from tactrics._util.threads import Tick
from tactrics.books import NoEvenStart, even_start
from tactrics.game import Game, Rules

EVEN_START = "EvenStart"
"""The tag of a game that began at an even start."""
EXPLANATION = marked("Even start (ours): a few turns in, where no seat is ahead.")
QUICK_GAME = Rules(house="tournament", standoff="nearest:10")
"""The rules of "Quick game", which also begins at an even start. Such a game always ends."""


def from_an_even_start(game: Game, tick: Tick = None) -> Game:
    """A new game under the rules of `game`, from one of its set-up's even starts."""
    try:
        even = Game(even_start(game.start, game.rules, tick), rules=game.rules)
    except NoEvenStart:
        raise NoEvenStart(tr("This game has no even start: one seat is always ahead.")) from None
    even.tags[EVEN_START] = "yes"
    return even


def has_even_start(game: Game) -> bool:
    return EVEN_START in game.tags


def again(game: Game) -> Game:
    """A new game with the same start and rules, which is still marked if that start is even."""
    new = game.anew()
    if has_even_start(game):
        new.tags[EVEN_START] = game.tags[EVEN_START]
    return new
