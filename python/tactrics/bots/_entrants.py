"""The bots that a run or a match is given, and the names by which stored games know them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tactrics._native import BotSpec
from tactrics.bots import _fingerprints
from tactrics.bots._bot import Bot, Given, spec_for
from tactrics.bots._fingerprints import Fingerprint
from tactrics.bots._loading import is_policy, load
from tactrics.bots._program import words_of
from tactrics.errors import BotError, NotationError
from tactrics.game import Position, Rules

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

    def bot(self, seed: int) -> Bot:
        """The bot for one game. A name is made anew, and an object is used as it is."""
        return self.given if type(self.given) is Bot else Bot(self.given, seed)

    def __reduce__(self) -> tuple[Any, ...]:
        return _received, (self.given, self.name, self.fingerprint)

    def policy(self, seed: int) -> Any:
        return load(self.given, seed) if isinstance(self.given, BotSpec) else self.given

    @property
    def label(self) -> str:
        """What a match's results call it: what its option `name` says, or else its `name`."""
        spec = self.given.spec if isinstance(self.given, Bot) else self.given
        return (isinstance(spec, BotSpec) and spec.label) or self.name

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

    def check(self, starts: Iterable[Position], rules: Rules) -> None:
        """Raises if it cannot play from one of `starts`, or has an option of no effect there."""
        for start in {start.targets: start for start in starts}.values():
            if self.engine:
                self.engine.check(rules.begin(start))


def _received(given: Given, name: str, fingerprint: Fingerprint) -> Entrant:
    """An entrant in another process, which must have the same bot under that name."""
    if (here := _entrant(given)).name != name:
        raise BotError(f"it has the bot {here.name}, and the client {name}")
    # Data may differ: a bot that has been sent need not pickle to the same bytes again.
    for part in here.fingerprint.keys() - {"data"}:
        if here.fingerprint[part] != fingerprint.get(part):
            raise BotError(f"the {part} of {name} there is not the client's")
    return here


def entrants(bots: Given | Sequence[Given]) -> list[Entrant]:
    """One or several bots as a list, each checked."""
    several = isinstance(bots, Sequence) and not isinstance(bots, str)
    return list(map(_entrant, bots if several else [bots]))  # type: ignore[arg-type]


def _entrant(given: Given) -> Entrant:
    given = BotSpec(given) if isinstance(given, str) else given
    spec = given.spec if type(given) is Bot else spec_for(given)
    own: Any = given
    if isinstance(given, BotSpec):
        own = Bot(given, 0) if given.is_built_in else load(given, 0)
    elif type(given) is Bot and given.player is not None:
        own = given.player
    plain = given.name if isinstance(given, Bot) else str(spec)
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
    if spec.family == "ugi":
        fingerprint = _fingerprints.of_program(words_of(spec.source))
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
