"""What a match gives back."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from tactrics._util.intervals import Estimate
from tactrics.errors import BotError


def _for_json(result: "Standing | MatchResult") -> dict[str, Any]:
    """An infinite Elo is None."""

    def plain(value: object) -> object:
        if isinstance(value, Estimate):
            return {k: v if math.isfinite(v) else None for k, v in value._asdict().items()}
        return value

    return asdict(result, dict_factory=lambda items: {k: plain(v) for k, v in items})


@dataclass(frozen=True)
class Forfeit:
    game: int
    bot: str
    reason: str


@dataclass(frozen=True)
class Standing:
    """One bot's results `against` others. `score` and `elo` rest on `sets` distinct sets."""

    bot: str
    against: list[str]
    games: int
    wins: int
    losses: int
    unfinished: int
    sets: int
    score: Estimate
    elo: Estimate
    pentanomial: list[int] | None
    """With two players, the pairs that scored 0, 1/2, 1, 3/2 and 2 points."""
    draws: int
    forfeited: int
    """The games that a program's fault ended. They are no wins or losses, and not scored."""
    yielded: int
    """The games in which this bot gave up a hold."""
    yielded_wins: int
    """Those of its wins that came after another bot had given up a hold."""

    def as_dict(self) -> dict[str, Any]:
        return _for_json(self)


@dataclass(frozen=True)
class MatchResult:
    standoff: str
    games: int
    unfinished: int
    repeated: int
    """Games in sets of which a game repeats an earlier one. They add nothing to the intervals."""
    standings: list[Standing]
    """Each bot against all that it met, in the order in which they were given."""
    pairings: list[Standing]
    """The first bot of each pairing."""
    forfeits: list[Forfeit]
    llr: float | None
    verdict: str | None
    """Once an SPRT has decided: "H0" or "H1"."""
    draws: int
    standoffs: int
    """The games, won or drawn, that the standoff rule ended."""
    yielded: int
    """The games in which a bot gave up a hold."""
    resumed: int
    """The games that were already in the match's file."""

    def as_dict(self) -> dict[str, Any]:
        return _for_json(self)


class MatchInterrupted(KeyboardInterrupt):
    """Ctrl-C during a match. `result` has the games that were finished, and so has the file."""

    def __init__(self, result: MatchResult) -> None:
        super().__init__()
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.result,)


class MatchFailed(BotError):
    """A user's bot failed, or could not be made. `result` has the games that were finished."""

    def __init__(self, message: str, result: MatchResult) -> None:
        super().__init__(message)
        self.result = result

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.result)
