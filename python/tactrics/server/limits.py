"""How much the server takes on, and how it refuses more."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, fields

from tactrics.errors import SettingError, TactricsError

MESSAGE_BYTES = 1024
SETUP_BYTES = 4 * 1024
LINE_BYTES = 64 * 1024
STUDY_BYTES = 2048 * 1024
STUDY_NODES = 10_000
ANALYSIS_MS = 3000
RECORD_BYTES = 256 * 1024
TURNS = 1000
CLOCK_SECONDS = 3 * 3600
DAYS_A_TURN = 14
SOCKETS_A_SEAT = 4
PATIENCE_SECONDS = 10
"""For a request's body, and for a socket's first message."""
REVIEW_NODES = 30_000_000
"""For all the turns of one game together. That is about half a minute."""


@dataclass(frozen=True)
class Limits:
    """Those that `--limit` can change. docs/play/hosting.md says what each one counts."""

    tables: int = 2000
    bot_tables: int = 32
    reviews: int = 4
    studies: int = 8
    connections: int = 4000
    watchers: int = 50
    messages: int = 20
    requests: int = 100
    megabytes: int = 2000
    unplayed_hours: int = 168

    @staticmethod
    def parse(settings: Sequence[str]) -> "Limits":
        names, given = [field.name for field in fields(Limits)], {}
        for setting in settings:
            name, _, number = setting.strip().lower().replace("-", "_").partition("=")
            if name not in names or not number.isdecimal() or len(number) > 9:
                raise SettingError(
                    f"--limit takes NAME=NUMBER with one of {', '.join(names)}; not {setting!r}"
                )
            given[name] = int(number)
            if not given[name] and name not in ("bot_tables", "reviews", "studies", "watchers"):
                raise SettingError(f"with --limit {name}=0 nobody could play")
        return Limits(**given)


class Refusal(TactricsError):
    """A request that is not served, with its HTTP status. A socket closes with 4000 more."""

    def __init__(self, status: int, why: str) -> None:
        super().__init__(why)
        self.status = status


class TokenBucket:
    """A token bucket: so many a second, and at once what `saved` seconds give."""

    def __init__(self, rate: float, saved: float) -> None:
        self._rate, self._most = rate, rate * saved
        self._left, self._at = self._most, time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._left, self._at = min(self._most, self._left + (now - self._at) * self._rate), now
        self._left -= (is_allowed := self._left >= 1)
        return is_allowed
