"""Set-ups up to the board's symmetries. A set-up is its start towers and its target towers."""

import random
from collections.abc import Iterator
from contextlib import suppress

from tactrics.errors import NotationError, SettingError
from tactrics.game import TOWERS, Action, Position

Towers = tuple[str, str]

_IMAGES = [
    str.maketrans(TOWERS, "".join(str(Action(f"{t}+").transformed(s).tower) for t in TOWERS))
    for s in range(12)
]
_RINGS = {tower: set(Position.ring(tower)) for tower in TOWERS}
_TRIES_A_SAMPLE = 50


def _orders(players: int, taken: str = "") -> Iterator[str]:
    """Every order of so many towers whose rings share no cell."""
    if len(taken) == players:
        yield taken
        return
    cells = set[int]().union(*(_RINGS[tower] for tower in taken))
    for tower in TOWERS:
        if cells.isdisjoint(_RINGS[tower]):
            yield from _orders(players, taken + tower)


def _drawn(starts: list[str], players: int, tries: int, seed: int) -> Iterator[Towers]:
    rng, targets = random.Random(seed), list(_orders(players))
    return ((rng.choice(starts), rng.choice(targets)) for _ in range(tries))


def setups(
    players: int, starts: str | None, targets: str | None, sample: int | None, seed: int
) -> list[Towers]:
    """One of each group that symmetries map on to each other. What is not given varies.

    Targets are opposite the starts, unless they are given or `sample` set-ups are to be drawn.
    """
    orders = [starts] if starts else list(_orders(players))
    if sample is not None:
        candidates = _drawn(orders, players, _TRIES_A_SAMPLE * sample, seed)
    else:
        candidates = ((order, targets or "") for order in orders)
    found: dict[str, Towers] = {}
    for origins, goals in candidates:
        with suppress(NotationError, SettingError):  # The rules refuse some targets.
            start = Position.start(starts=origins, targets=goals or None)
            if start.winner is None:
                key = min((origins + start.targets).translate(image) for image in _IMAGES)
                found.setdefault(key, (origins, start.targets))
        if len(found) == sample:
            break
    return list(found.values())
