"""The clocks of a game between people, with how they stood when each turn began."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tactrics.game import TimeLeft, time_control

Seconds = tuple[float, ...]
DAY = 86_400
_EACH_TURN = "1/"


def days_a_turn(days: int) -> str:
    """The time control that gives so many days for each turn, as chess records write it."""
    return f"{_EACH_TURN}{days * DAY}"


def seconds_a_turn(control: str) -> float | None:
    """The time for each turn, unless the control is one of seconds and an increment."""
    return float(control.removeprefix(_EACH_TURN)) if control.startswith(_EACH_TURN) else None


@dataclass
class Clocks:
    left: TimeLeft
    """As it stood at the time `since`."""
    now: Callable[[], float]
    since: float
    ticking: int | None = None
    have_started: bool = False
    """They start after the first round, and a take-back does not stop them again."""
    history: list[Seconds] = field(default_factory=list)
    """For each turn that has begun."""
    each_turn: float | None = None
    """The seconds that a seat has anew for each turn, if the time is not one for the whole game."""

    @staticmethod
    def begun(control: str, players: int, now: Callable[[], float]) -> "Clocks":
        each_turn = seconds_a_turn(control)
        left = TimeLeft((each_turn,) * players) if each_turn else time_control(control, players)
        return Clocks(left, now, now(), history=[left.seconds], each_turn=each_turn)

    def read(self) -> TimeLeft:
        seconds = list(self.left.seconds)
        if self.ticking is not None:
            seconds[self.ticking] = max(seconds[self.ticking] - max(self.now() - self.since, 0), 0)
        return self.left._replace(seconds=tuple(seconds))

    @property
    def deadline(self) -> float | None:
        """The time at which the running clock runs out."""
        return None if self.ticking is None else self.since + self.left.seconds[self.ticking]

    def follow(self, turn: int, timed_seat: int | None) -> None:
        """The game has come to the turn with this index, in which `timed_seat` is on the clock."""
        seconds = list(self.read().seconds)
        if turn >= len(self.history):
            if self.ticking is not None:
                gained = seconds[self.ticking] + self.left.increment
                seconds[self.ticking] = self.each_turn or gained
            self.history.append(tuple(seconds))
        elif turn + 1 < len(self.history):
            del self.history[turn + 1 :]
            seconds = list(self.history[turn])
        self.have_started |= turn >= len(seconds)
        self.left, self.since = self.left._replace(seconds=tuple(seconds)), self.now()
        self.ticking = timed_seat if self.have_started else None

    def stop(self) -> None:
        self.left, self.ticking = self.read(), None
