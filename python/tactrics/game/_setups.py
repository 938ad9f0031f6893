"""Set-ups by their towers, and by name."""

from tactrics._native import Position, Rules
from tactrics._util.checks import instance
from tactrics.errors import SettingError
from tactrics.game._names import TOWERS

_PRESETS = {"fair2": "bd", "fair3": "alq", "fair4": "brdp", "fair5": "bqlds", "fair6": "alhscq"}
"""The start towers of the fairest set-ups that `tactrics balance` found."""

PRESETS = tuple(_PRESETS)


def preset(
    name: str, minority: str | None = None, *, variant: str | None = None, house: str | None = None
) -> Position:
    """The start of a named set-up: `fair2` to `fair6` are the fairest found for so many players."""
    if (towers := _PRESETS.get(instance(name, str, "a preset").strip().lower())) is None:
        raise SettingError(f"the presets are {', '.join(PRESETS)}; not {name!r}")
    return Position.start(starts=towers, minority=minority, variant=variant, house=house)


def start_towers(position: Position) -> str | None:
    """The tower around which each seat's routers stand, if all stand so."""
    rings = {tuple(sorted(position.ring(tower))): tower for tower in TOWERS}
    towers = [rings.get(position.routers(seat), "") for seat in range(position.players)]
    return "".join(towers) if all(towers) else None


def with_towers(like: Position, starts: str | None = None, targets: str | None = None) -> Position:
    """Another start under the rules that `like` carries."""
    return Rules().on(like).start(starts=starts, targets=targets)


def standard(like: Position) -> Position:
    """The rulebook's start for as many seats, under the rules that `like` carries."""
    return Rules().on(like).start(like.players)
