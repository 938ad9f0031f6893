"""The bots that a run or a match is given, and the names by which stored games know them."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from tactrics import _native
from tactrics._native import GameState, Position
from tactrics.bots import Bot, Player, is_policy, is_users, load, unwrapped
from tactrics.errors import NotationError, TactricsWarning

Given = str | Player | Callable[[Any], Any]
"""A bot's name, or a player or policy that is used as it is for every game."""

_LONGEST_NAME = 200


@dataclass(frozen=True)
class Entrant:
    given: Given
    name: str
    """What results and stored games call it: `name@version` if it states those."""
    plain_name: str
    """What it is called if it states nothing. Release 0.1 stored this one."""
    is_versioned: bool
    """Whether bots of this `name` all play alike."""
    engine: str | None
    """The built-in bot that does its thinking, if one does."""
    is_policy: bool

    def policy(self, seed: int) -> Any:
        return load(self.given, seed) if isinstance(self.given, str) else self.given

    @property
    def is_built_in(self) -> bool:
        """Whether the core can play it without Python."""
        return isinstance(self.given, str) and self.given == self.engine

    @property
    def is_program(self) -> bool:
        """Whether each of its games has a process of its own."""
        return isinstance(self.given, str) and self.given.startswith("ugi:")

    def check(self, starts: Iterable[Position]) -> None:
        """Raises if it is a search whose network cannot play from one of `starts`."""
        for start in {start.targets: start for start in starts}.values() if self.engine else ():
            _native.check_bot(str(self.engine), GameState(start, "off", None))

    def has_file(self, start: GameState) -> bool:
        return self.engine is not None and _native.bot_traits(self.engine, start)["has_file"]

    def searches(self, start: GameState) -> bool:
        return self.engine is not None and _native.bot_traits(self.engine, start)["searches"]


def entrants(bots: Given | Sequence[Given]) -> list[Entrant]:
    """One or several bots as a list, each checked."""
    several = isinstance(bots, Sequence) and not isinstance(bots, str)
    return list(map(_entrant, bots if several else [bots]))  # type: ignore[arg-type]


def _entrant(given: Given) -> Entrant:
    own: Any = given
    if isinstance(given, str):
        own, plain = load(given, 0) if is_users(given) else Bot(given, 0), given
    elif isinstance(given, Bot):
        own, plain = unwrapped(given), given.name
    elif is_policy(own) or (callable(getattr(own, "choose", None)) and not isinstance(own, type)):
        kind = own if inspect.isfunction(own) else type(own)
        plain = f"py:{kind.__module__}:{kind.__qualname__}"
    else:
        raise TypeError(
            f"a bot is a name, an object with choose(game) or a function of States, not {given!r}"
        )
    is_ours = type(given) is Bot or (isinstance(given, str) and not is_users(given))
    name, version = getattr(own, "name", None), getattr(own, "version", None)
    engine = name if isinstance(own, Bot) and _is_built_in(own.name) else None
    if engine or not isinstance(name, str) or not name.strip():
        name = plain
    elif _is_built_in(name):
        name = f"py:{name}"
    if has_version := version is not None and not callable(version):
        name = f"{name}@{version}"
    if name != plain and len(name) > _LONGEST_NAME:
        raise NotationError(f"{plain} states a name and version of over {_LONGEST_NAME} characters")
    return Entrant(given, name, plain, has_version or is_ours, engine, is_policy(own))


def _is_built_in(name: str) -> bool:
    try:
        _native.check_bot(name)
    except NotationError:
        return False
    return True


def has_trait(name: str, trait: str, start: GameState) -> bool:
    """Whether the bot stored under `name` is one of ours that `may_yield`, or `rolls_dice`."""
    return _is_built_in(name) and _native.bot_traits(name, start)[trait]


def warn_unless_known(bots: Sequence[Entrant], stored: set[str], source: object) -> None:
    """Warns of each bot that may have changed since it played the games in `source`."""
    for bot in {bot.name: bot for bot in bots}.values():
        if bot.is_program:
            cause = f"{bot.name} is a program, which may have changed"
        elif bot.has_file(GameState(Position.start(), "off", None)):
            cause = f"the network of {bot.name} may have changed"
        elif not bot.is_versioned:
            cause = f"{bot.name} states no version; give it the attributes name and version"
        elif bot.plain_name != bot.name and bot.plain_name in stored:
            cause = f"they know {bot.name} only as {bot.plain_name}"
        else:
            continue
        message = f"the games in {source} count, but another bot may have played them: {cause}"
        warnings.warn(message, TactricsWarning, stacklevel=2)


def warn_of_other_releases(releases: Iterable[str], source: object, part: str) -> None:
    """For games about to be added to `source`, of which each `part` records its release."""
    if others := [release for release in releases if release != _native.VERSION]:
        warnings.warn(
            f"{source} has games of release {' and '.join(others)}, and this is {_native.VERSION}, "
            f"whose bots may play differently; each {part} records its release",
            TactricsWarning,
            stacklevel=2,
        )
