"""`review`, for one game or for many."""

import os
from collections.abc import Callable, Iterable, Iterator
from typing import overload

from tactrics._util import checks
from tactrics._util.files import StrPath
from tactrics._util.threads import Tick
from tactrics.analysis._many import Reviews, reviews_of
from tactrics.analysis._review import REVIEW_BOT, Review, review_of
from tactrics.bots import BotSpec
from tactrics.errors import SettingError
from tactrics.game import Game, read_games


@overload
def review(game: Game, bot: str | BotSpec = ..., *, tick: Tick = ...) -> Review: ...


@overload
def review(
    game: StrPath | Iterable[Game],
    bot: str | BotSpec = ...,
    *,
    tick: Tick = ...,
    threads: int | None = ...,
    progress: Callable[[int], object] | None = ...,
) -> Reviews: ...


def review(
    game: Game | StrPath | Iterable[Game],
    bot: str | BotSpec = REVIEW_BOT,
    *,
    tick: Tick = None,
    threads: int | None = None,
    progress: Callable[[int], object] | None = None,
) -> Review | Reviews:
    """Each whole turn of a game beside the best one, both searched to the same depth.

    Its chances are those of `as_judged(game)`, so that they show who is ahead under any rule.
    A turn that keeps a sure win but puts it off has the verdict "slow".

    For a list of games, a `Dataset`, a run's folder or a `.tgn` file, it gives `Reviews`: one table
    of all their turns. `threads` review them side by side, and `progress` gets the games done.
    """
    if isinstance(game, Game):
        if threads is not None or progress is not None:
            raise SettingError("threads and progress are for many games, and this is one")
        return review_of(game, bot, tick)
    return reviews_of(_numbered(game), bot, threads, tick, progress)


def _numbered(source: StrPath | Iterable[Game]) -> Iterator[tuple[int, Game]]:
    from tactrics.selfplay import Dataset, is_run

    if isinstance(source, str | os.PathLike):
        source = Dataset(source) if is_run(source) else read_games(source)
    if isinstance(source, Dataset):
        return ((int(game.tags["Game"]), game) for game in source)
    if not isinstance(source, Iterable):
        raise TypeError(f"game must be a Game, games or a path, not {type(source).__name__}")
    return enumerate((checks.instance(game, Game, "a game") for game in source), 1)
