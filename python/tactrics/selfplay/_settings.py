"""What defines a run."""

from dataclasses import dataclass, fields, replace
from typing import Any

from tactrics._entrants import may_yield
from tactrics._native import GameState, Position


@dataclass(frozen=True)
class Settings:
    """Game number k of a run depends on these and on k alone."""

    start: Position
    bots: tuple[str, ...]
    seed: int
    max_turns: int
    random_turns: int
    epsilon: float
    values: bool
    standoff: str = "off"

    @property
    def _first_state(self) -> GameState:
        return GameState(self.start, self.standoff, self.max_turns)

    @property
    def _may_yield(self) -> bool:
        return any(may_yield(bot, self._first_state) for bot in self.bots)

    def as_dict(self) -> dict[str, Any]:
        plain = {field.name: getattr(self, field.name) for field in fields(self)}
        return plain | {"start": str(self.start), "bots": list(self.bots)}


def from_dict(stored: dict[str, Any]) -> Settings:
    """A setting that is newer than the stored ones takes its default."""
    given = {field.name: stored[field.name] for field in fields(Settings) if field.name in stored}
    given.update(start=Position(given["start"]), bots=tuple(given["bots"]))
    settings = Settings(**given)
    return replace(settings, standoff=settings._first_state.standoff)
