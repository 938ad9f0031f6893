"""The time by which all clocks of a server run. It passes only while moves can be saved.

Each write to the database stores this time, and lets it run a little further. So it stands while
the server is down, suspended or unable to write, and after `kill -9` it goes on from that write.
"""

import time

BEAT_SECONDS = 0.5
"""While a clock runs, the server writes at least this often."""
_LEASE_SECONDS = 3 * BEAT_SECONDS


class Uptime:
    def __init__(self, seconds: float) -> None:
        self._seconds = self._until = seconds
        self._read_at = time.monotonic()
        self.switches = 0
        """How often it has been stopped by a failed write, or has run again."""

    @property
    def is_stopped(self) -> bool:
        return self.switches % 2 == 1

    def __call__(self) -> float:
        return min(self._seconds + time.monotonic() - self._read_at, self._until)

    def renew(self, written: float) -> None:
        """After a write that began at the time `written`."""
        self._seconds, self._read_at = self(), time.monotonic()
        self._until = written + _LEASE_SECONDS
        self.switches += self.is_stopped

    def stop(self, tried: float) -> None:
        """After a write that began at the time `tried` has failed."""
        self._seconds = self._until = tried
        self.switches += not self.is_stopped
