"""All that is kept of a table: its session, who may sit where, and what each seat has sent."""

import hashlib
import hmac
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from tactrics._util.language import tr
from tactrics.errors import IllegalActionError
from tactrics.game import Game
from tactrics.play.clocks import Clocks
from tactrics.play.even import again, has_even_start
from tactrics.play.protocol import TableCommand
from tactrics.play.refereed import Offer, OfferTakeBack, RefereedSession, Rename
from tactrics.server.limits import Refusal
from tactrics.server.seating import Seating, seats_of
from tactrics.server.stored import Change, Head, Stage, Stored, TableState, Time


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def seat_of(token: str, digests: list[str | None]) -> int | None:
    given = digest(token)
    return next(
        (s for s, kept in enumerate(digests) if hmac.compare_digest(kept or "", given)), None
    )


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
    """The seats that want another game, and have not left since. It is not stored."""
    next: str | None = None
    """The table of that game."""
    invitation: str | None = None
    """The digest of the secret with which anybody can take one of the `open` seats."""
    open: list[int] = field(default_factory=list)
    is_shared: bool = False
    """Whether the people play at one device. Its one token then acts for whoever is awaited."""

    @staticmethod
    def begun(seating: Seating, tokens: list[str | None], now: Callable[[], float]) -> "Sitting":
        game, seats, clock = seating.game, seating.seats, seating.clock
        clocks = Clocks.begun(clock, len(seats), now) if clock else None
        if clock:
            game.tags["TimeControl"] = "".join(clock.split())
        digests = [token and digest(token) for token in tokens]
        session = RefereedSession(game, seats, clocks)
        sitting = Sitting(secrets.token_hex(8), session, digests, [0] * len(seats), clock)
        sitting.is_shared = seating.is_shared
        return sitting

    def actor(self, seat: int, command: TableCommand) -> int:
        """The seat for which a command is carried out that came with the token of `seat`."""
        session = self.session
        if not self.is_shared:
            return seat
        if isinstance(command, OfferTakeBack):
            players = len(session.seats)
            past = [(session.seat_in_hand - back) % players for back in range(1, players + 1)]
            return next(one for one in past if one in session.people)
        return session.awaited_person

    def seat_guest(self, invitation: str, token: str, name: str) -> int:
        """Gives the first open seat to whoever has `token`. Asking again gives the same seat."""
        if seat_of(invitation, [self.invitation]) is None:
            raise Refusal(403, tr("this is no invitation to this table"))
        if (seat := seat_of(token, self.digests)) is not None:
            return seat
        if not self.open or self.session.is_over:
            raise Refusal(409, tr("all seats are taken"))
        self.session.apply(seat := self.open[0], Rename(name))
        self.open, self.digests = self.open[1:], self.digests.copy()
        self.digests[seat] = digest(token)
        return seat

    def want_rematch(self, seat: int, now: Callable[[], float]) -> "Sitting | None":
        """The next game, once every person wants it. The tokens hold.

        The loser starts, but an even start is always played again from the other side.
        """
        session = self.session
        if not session.is_over or self.next:
            raise IllegalActionError(
                tr("The rematch has begun.") if self.next else tr("Finish this game first.")
            )
        self.rematch = sorted({*self.rematch, seat})
        if not (self.is_shared or {*session.people} <= {*self.rematch}):
            return None
        old, count = session.game, len(session.seats)
        first = (
            1 if session.loser is None or has_even_start(old) else session.loser - old.start.mover
        )
        order = [(first + place) % count for place in range(count)]
        following = Sitting.begun(
            Seating(again(old), [session.seats[s] for s in order], self.clock), [], now
        )
        following.is_shared = self.is_shared
        following.digests, self.next = [self.digests[s] for s in order], following.id
        return following

    def _stage(self, before: Stored | None) -> Stage:
        session = self.session
        if self.is_record or session.is_over:
            return "finished"
        seats = session.people or range(len(session.seats))
        is_played = any(
            turn.position.mover in seats for turn in session.game.turns(len(session.seats))
        )
        return "playing" if is_played or (before and before.stage == "playing") else "unplayed"

    @property
    def awaits_timed_bot(self) -> bool:
        """Then the bot must move even if nobody is there, or no clock would ever run again."""
        clocks = self.session.clocks
        return bool(clocks and clocks.have_started and self.session.awaits_bot)

    def change(self, before: Stored | None) -> Change:
        """What has happened since `before`. That either added to the game or took from it."""
        session, clocks = self.session, self.session.clocks
        game, history = session.game, clocks.history if clocks else []
        kept = min(len(before.actions), game.action_count) if before else 0
        turns = min(len(before.history), len(history)) if before else 0
        state = TableState(
            head=Head.of(session.game, session.tags()),
            seats=[(seat.who, seat.name, seat.colour) for seat in session.seats],
            digests=self.digests,
            commands=self.commands.copy(),
            clock=self.clock,
            time=Time.of(clocks) if clocks else None,
            offer=session.offer,
            undecided=session.undecided.copy(),
            is_record=self.is_record,
            next=self.next,
            invitation=self.invitation,
            open=self.open,
            is_shared=self.is_shared,
        )
        due = 0.0 if self.awaits_timed_bot else clocks.deadline if clocks else None
        added = [str(game.step(number)[1]) for number in range(kept, game.action_count)]
        return Change(
            self.id,
            state,
            self._stage(before),
            due,
            added,
            history[turns:],
            kept,
            turns,
            not before,
        )

    @staticmethod
    def of(stored: Stored, game: Game, now: Callable[[], float]) -> "Sitting":
        """`game` is the stored one."""
        state, clocks = stored.state, None
        if state.clock and (time := state.time):
            clocks = Clocks.begun(state.clock, len(state.seats), now)
            clocks.left, clocks.history = (
                clocks.left._replace(seconds=time.seconds),
                [*stored.history],
            )
            clocks.since, clocks.ticking = time.since, time.ticking
            clocks.have_started = time.have_started
        whos, names, colours = map(list, zip(*state.seats, strict=True))
        session = RefereedSession(game, seats_of(game.start.players, whos, names, colours), clocks)
        session.restore_offer(state.offer and Offer(*state.offer), state.undecided.copy())
        commands = state.commands.copy()
        return Sitting(
            stored.id,
            session,
            state.digests,
            commands,
            state.clock,
            state.is_record,
            [],
            state.next,
            state.invitation,
            state.open,
            state.is_shared,
        )
