"""What defines a run."""

from dataclasses import dataclass, fields
from typing import Any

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

    @property
    def _first_state(self) -> GameState:
        return GameState(self.start, self.max_turns)

    def as_dict(self) -> dict[str, Any]:
        plain = {field.name: getattr(self, field.name) for field in fields(self)}
        return plain | {"start": str(self.start), "bots": list(self.bots)}


def from_dict(stored: dict[str, Any]) -> Settings:
    given = {field.name: stored[field.name] for field in fields(Settings)}
    given.update(start=Position(given["start"]), bots=tuple(given["bots"]))
    return Settings(**given)
