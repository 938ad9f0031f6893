"""What defines a run."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from tactrics._entrants import built_in, canonical
from tactrics._native import GameState, Position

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
    standoff: str = "off"
    columns: tuple[str, ...] = ()
    """The optional columns that are stored."""

    def _state(self, start: Position) -> GameState:
        return GameState(start, self.standoff, self.max_turns)

    @property
    def _first_state(self) -> GameState:
        return self._state(self.start)

    @property
    def _has_many_starts(self) -> bool:
        return isinstance(self, _OfManyStarts)

    @property
    def _is_random(self) -> bool:
        return set(self.bots) == {"random"}

    @property
    def _has_random_actions(self) -> bool:
        dice = (spec.rolls_dice for spec in map(built_in, set(self.bots)) if spec)
        return self.epsilon > 0 or self.random_turns > 0 or any(dice)

    def as_dict(self) -> dict[str, Any]:
        plain = {field.name: getattr(self, field.name) for field in fields(self)}
        lists = {"bots": list(self.bots), "columns": list(self.columns)}
        return {"starts": "1"} | plain | lists | {"start": str(self.start)}


@dataclass(frozen=True)
class _OfManyStarts(Settings):
    """A class of its own, so that every field of `Settings` is an argument of `run`."""

    starts: str = ""
    """How many the games take in turn, and their checksum. They are stored with the games."""


def with_starts(settings: Settings, starts: Sequence[Position]) -> Settings:
    if len(starts) == 1:
        return settings
    checksum = hashlib.blake2b("\n".join(map(str, starts)).encode(), digest_size=8).hexdigest()
    return _OfManyStarts(**vars(settings), starts=f"{len(starts)} with checksum {checksum}")


def from_dict(stored: dict[str, Any]) -> Settings:
    """A setting that is newer than the stored ones takes its default."""
    kind = Settings if stored.get("starts", "1") == "1" else _OfManyStarts
    given = {field.name: stored[field.name] for field in fields(kind) if field.name in stored}
    given.update(start=Position(given["start"]), bots=tuple(map(canonical, given["bots"])))
    settings = kind(**given)
    return replace(settings, standoff=settings._first_state.standoff, columns=(*settings.columns,))
