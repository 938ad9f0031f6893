"""The bots that a run or a match is given, and the names by which stored games know them."""

import inspect
import shlex
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tactrics import _fingerprints
from tactrics._fingerprints import Fingerprint
from tactrics._native import BotSpec, GameState
from tactrics.bots import Bot, Player, is_policy, load, unwrapped
from tactrics.errors import NotationError

Given = str | BotSpec | Player | Callable[[Any], Any]
"""A bot's name, or a player or policy that is used as it is for every game."""

_LONGEST_NAME = 200


@dataclass(frozen=True)
class Entrant:
    given: Given
    name: str
    """What results and stored games call it: `name@version` if it states those."""
    engine: BotSpec | None
    """The built-in bot that does its thinking, if one does."""
    is_policy: bool
    fingerprint: Fingerprint = field(compare=False)

    def policy(self, seed: int) -> Any:
        return load(self.given, seed) if isinstance(self.given, BotSpec) else self.given

    @property
    def is_built_in(self) -> bool:
        """Whether the core can play it without Python."""
        return self.given is self.engine

    @property
    def is_program(self) -> bool:
        """Whether each of its games has a process of its own."""
        return isinstance(self.given, BotSpec) and self.given.family == "ugi"

    @property
    def family(self) -> str | None:
        return self.engine and self.engine.family

    def check(self, starts: Iterable[GameState]) -> None:
        """Raises if it cannot play from one of `starts`, or has an option of no effect there."""
        for start in {start.position.targets: start for start in starts}.values():
            if self.engine:
                self.engine.check(start)


def entrants(bots: Given | Sequence[Given]) -> list[Entrant]:
    """One or several bots as a list, each checked."""
    several = isinstance(bots, Sequence) and not isinstance(bots, str)
    return list(map(_entrant, bots if several else [bots]))  # type: ignore[arg-type]


def _entrant(given: Given) -> Entrant:
    given = BotSpec(given) if isinstance(given, str) else given
    own: Any = given
    if isinstance(given, BotSpec):
        own, plain = Bot(given, 0) if given.is_built_in else load(given, 0), str(given)
    elif isinstance(given, Bot):
        own, plain = unwrapped(given), given.name
    elif is_policy(own) or (callable(getattr(own, "choose", None)) and not isinstance(own, type)):
        kind = own if inspect.isfunction(own) else type(own)
        plain = f"py:{kind.__module__}:{kind.__qualname__}"
    else:
        raise TypeError(
            f"a bot is a name, an object with choose(game) or a function of States, not {given!r}"
        )
    name, version = getattr(own, "name", None), getattr(own, "version", None)
    engine = own.spec if isinstance(own, Bot) and own.spec.is_built_in else None
    if engine or not isinstance(name, str) or not name.strip():
        name = plain
    elif built_in(name):
        name = f"py:{name}"
    if has_version := version is not None and not callable(version):
        name = f"{name}@{version}"
    if name != plain and len(name) > _LONGEST_NAME:
        raise NotationError(f"{plain} states a name and version of over {_LONGEST_NAME} characters")
    fingerprint = {}
    if plain.startswith("ugi:"):
        fingerprint = _fingerprints.of_program(shlex.split(BotSpec(plain).source))
    elif type(own) is not Bot:
        fingerprint = _fingerprints.of_python(own, has_version)
    if engine and (checksum := engine.checksum()) is not None:
        fingerprint["network"] = f"{checksum:08x}"
    return Entrant(given, name, engine, is_policy(own), fingerprint)


def built_in(name: str) -> BotSpec | None:
    """The bot that a stored name stands for, if it is one of ours."""
    with suppress(NotationError):
        return spec if (spec := BotSpec(name)).is_built_in else None
    return None


def canonical(name: str) -> str:
    """A stored name as it would be written today."""
    return str(built_in(name) or name)


def fingerprints(bots: Iterable[Entrant]) -> dict[str, Fingerprint]:
    """By name. Where different bots share a name, each part lists all of theirs."""
    found: dict[str, Fingerprint] = {}
    for bot in bots:
        known = found.setdefault(bot.name, {})
        for part, digest in bot.fingerprint.items():
            known[part] = digest if known.get(part, digest) == digest else f"{known[part]} {digest}"
    return found
