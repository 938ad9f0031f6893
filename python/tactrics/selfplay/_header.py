"""What a shard says about itself."""

from typing import NamedTuple

from tactrics import _native
from tactrics.bots import Fingerprint
from tactrics.selfplay._settings import Settings

FORMAT = 3


class Header(NamedTuple):
    settings: Settings
    games_a_shard: int
    first: int
    games: int
    fingerprints: dict[str, Fingerprint] | None
    """By the bots' names, if the shard has them."""
    format: int = FORMAT
    releases: tuple[str, ...] = (_native.VERSION,)
    """The releases that played its games, in order."""

    @property
    def end(self) -> int:
        return self.first + self.games
