"""Which even starts a match, a run or a person gets."""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle

from tactrics._util import checks
from tactrics._util.threads import Tick
from tactrics.books._book import MOST_STARTS, Book, NoEvenStart, book_of
from tactrics.books._shipped import STANDOFF, shipped
from tactrics.errors import SettingError
from tactrics.game import Position, Rules, ruled_starts, stated_rules

_FOR_A_MATCH, _FOR_A_RUN = 1000, 200
"""The starts that are made where no book is shipped."""
_AT_A_TIME = 16


def _judged_under(rules: Rules) -> str:
    """Under any rule but `nearest`, good play is drawn from nearly every position."""
    return rules.standoff if rules.nearest_wins else STANDOFF


def _book(start: Position, rules: Rules, seed: int) -> Book:
    if start.players < 2:
        raise SettingError("an even start needs at least two players")
    return book_of(start, _judged_under(rules), seed)


def openings(
    count: int = 500,
    *,
    players: int | None = None,
    start: Position | None = None,
    rules: Rules | None = None,
    minority: str | None = None,
    variant: str | None = None,
    house: str | None = None,
    standoff: str | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> list[Position]:
    """A book of `count` even starts, none of which is a mirror image of another.

    Each is a few random turns from `start`, and a deep search finds no seat ahead in it. The same
    seed gives the same book, and a smaller book is the beginning of a larger one.
    `progress` gets the number found so far. Raises `SettingError` if there are not so many.
    """
    count, seed = checks.whole(count, "count", 1, MOST_STARTS), checks.seed(seed)
    threads = checks.threads(threads)
    stated = stated_rules(rules, minority=minority, variant=variant, house=house, standoff=standoff)
    given = None if start is None else checks.instance(start, Position, "start")
    (start,), rules = ruled_starts(given, stated, players)
    ready = shipped(start, _judged_under(rules))
    if seed == 0 and len(ready) >= count and start == rules.start(start.players):
        return list(ready[:count])
    if len(found := _book(start, rules, seed).first(count, threads, progress)) < count:
        raise NoEvenStart(f"only {len(found):,} even starts can be found, and not {count:,}")
    return found


def for_a_match(start: Position, rules: Rules, seed: int, threads: int) -> Iterator[Position]:
    """Starts without end, in an order that the seed decides. None comes again before all have.

    Raises `NoEvenStart` at once if the game has none.
    """
    if ready := shipped(start, _judged_under(rules)):
        return cycle(random.Random(seed).sample(ready, len(ready)))
    book = _book(start, rules, seed)
    book.first(1, threads)
    return cycle(_as_needed(book, threads))


def _as_needed(book: Book, threads: int) -> Iterator[Position]:
    given = 0
    while given < _FOR_A_MATCH:
        wanted = min(given + min(given + 1, _AT_A_TIME), _FOR_A_MATCH)
        found = book.first(wanted, threads)
        yield from found[given:]
        given = wanted if len(found) == wanted else _FOR_A_MATCH


def for_a_run(starts: Sequence[Position], rules: Rules) -> Sequence[Position]:
    """The book of a run's one set-up, for self-play, environments and training."""
    if len(starts) > 1:
        raise SettingError("even starts are made from one set-up, and not from a list of starts")
    ready = shipped(starts[0], _judged_under(rules))
    return ready or tuple(_book(starts[0], rules, 0).first(_FOR_A_RUN, checks.threads(None)))


def even_start(start: Position, rules: Rules, tick: Tick = None) -> Position:
    """One start for people, drawn at random."""
    if ready := shipped(start, _judged_under(rules)):
        return random.choice(ready)
    book = _book(start, rules, random.getrandbits(64))
    return book.first(1, 1, lambda _: tick() if tick else None)[0]
