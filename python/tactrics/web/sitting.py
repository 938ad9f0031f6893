"""All that is kept of a table: its session, who may sit where, and what each seat has sent."""

import hashlib
import hmac
import json
import secrets
import time
from dataclasses import dataclass, field

from tactrics._remote.protocol import encoded
from tactrics._time_control import TimeLeft, time_control
from tactrics.errors import DataError, IllegalActionError, TactricsError
from tactrics.game import Game
from tactrics.session._refereed import Offer, RefereedSession
from tactrics.web.setups import Setup, seats_of
from tactrics.web.store import Row

_EPOCH = time.time() - time.monotonic()


def _now() -> float:
    """The time of day, but setting the system's clock costs nobody a game."""
    return _EPOCH + time.monotonic()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


@dataclass
class Sitting:
    id: str
    session: RefereedSession
    digests: list[str | None]
    """Of each seat's token. The tokens themselves are kept nowhere."""
    commands: list[int]
    """How many of each seat's commands have been carried out."""
    clock: str | None = None
    is_record: bool = False
    """A record that was opened for review has no seats to take, and never goes on."""
    rematch: list[int] = field(default_factory=list)
    """The seats that want another game."""
    next: str | None = None
    """The table of that game."""

    @staticmethod
    def begun(setup: Setup, tokens: list[str | None]) -> "Sitting":
        game, seats, clock = setup
        left = time_control(clock, len(seats)) if clock else None
        if clock:
            game.tags["TimeControl"] = "".join(clock.split())
        digests = [token and _digest(token) for token in tokens]
        session = RefereedSession(game, seats, left, _now)
        return Sitting(secrets.token_hex(8), session, digests, [0] * len(seats), clock)

    def seat_of(self, token: str) -> int | None:
        given = _digest(token)
        fits = (s for s, kept in enumerate(self.digests) if hmac.compare_digest(kept or "", given))
        return next(fits, None)

    @property
    def has_bots(self) -> bool:
        """Whether bots may still have to think here."""
        session = self.session
        return not self.is_record and not session.is_over and any(s.bot for s in session.seats)

    def want_rematch(self, seat: int) -> "Sitting | None":
        """The next game, once every person wants it. The loser starts, and the tokens hold."""
        session = self.session
        if not session.is_over or self.next:
            raise IllegalActionError(
                "The rematch has begun." if self.next else "Finish this game first."
            )
        self.rematch = sorted({*self.rematch, seat})
        if self.rematch != session.people:
            return None
        old, count = session.game, len(session.seats)
        first = 1 if session.loser is None else session.loser - old.start.mover
        order = [(first + place) % count for place in range(count)]
        game = Game(old.start, standoff=old.standoff, max_turns=old.max_turns)
        following = Sitting.begun(Setup(game, [session.seats[s] for s in order], self.clock), [])
        following.digests, self.next = [self.digests[s] for s in order], following.id
        return following

    def row(self) -> Row:
        session = self.session
        state = {name: value for name, value in vars(self).items() if name not in ("id", "session")}
        state |= {
            "seats": [(seat.who, seat.name, seat.colour) for seat in session.seats],
            "time_left": session.time_left,
            "offer": session.offer,
            "undecided": session.undecided,
        }
        return Row(self.id, str(session.record()), encoded(state))

    @staticmethod
    def of(row: Row) -> "Sitting":
        try:
            state, game = json.loads(row.state), Game.parse(row.record)
            whos, names, colours = map(list, zip(*state.pop("seats"), strict=True))
            left, offer = state.pop("time_left"), state.pop("offer")
            session = RefereedSession(
                game,
                seats_of(game.start.players, whos, names, colours),
                left and TimeLeft(tuple(left[0]), left[1]),
                _now,
            )
            session.restore_offer(offer and Offer(*offer), state.pop("undecided"))
            return Sitting(row.id, session, **state)
        except (TactricsError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise DataError(f"this table is damaged in the database: {error}") from None
