"""What defines a run."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec

from tactrics.bots import built_in, canonical
from tactrics.game import Position, Rules

OPTIONAL_COLUMNS = ("policy", "bots", "distances")


@dataclass(frozen=True)
class Settings:
    """Game number k of a run depends on these and on k alone."""

    start: Position
    """The first, if the run has several."""
    bots: tuple[str, ...]
    seed: int
    max_turns: int
    random_turns: int
    epsilon: float
    values: bool
    standoff: str
    columns: tuple[str, ...]
    """The optional columns that are stored."""
    starts: str
    """How many the games take in turn, and with several their checksum."""

    @cached_property
    def rules(self) -> Rules:
        return Rules(standoff=self.standoff, max_turns=self.max_turns or None).on(self.start)

    @property
    def has_many_starts(self) -> bool:
        return self.starts != "1"

    @property
    def is_random(self) -> bool:
        return set(self.bots) == {"random"}

    @property
    def has_random_actions(self) -> bool:
        dice = (spec.rolls_dice for spec in map(built_in, set(self.bots)) if spec)
        return self.epsilon > 0 or self.random_turns > 0 or any(dice)

    def as_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(self, enc_hook=str))
        return plain


def described(starts: Sequence[Position]) -> str:
    checksum = hashlib.blake2b("\n".join(map(str, starts)).encode(), digest_size=8).hexdigest()
    return f"{len(starts)} with checksum {checksum}" if len(starts) > 1 else "1"


def from_dict(stored: dict[str, Any]) -> Settings:
    """What the older formats lack had one value in all of their runs."""
    whole = {"standoff": "off", "columns": [], "starts": "1"} | stored
    settings = msgspec.convert(whole, Settings, dec_hook=lambda kind, text: kind(text))
    bots = tuple(map(canonical, settings.bots))
    return replace(settings, bots=bots, standoff=settings.rules.standoff)
