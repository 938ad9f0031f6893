"""The commands that a session takes, and the events that it gives."""

from dataclasses import dataclass

from tactrics.game import Action, Outcome


@dataclass(frozen=True)
class Play:
    """Plays one action. A bot sets `yielded` if its turn gives up a hold."""

    action: Action | int | str
    yielded: bool = False


@dataclass(frozen=True)
class Confirm:
    """Hands a person's turn on, used up or not."""


@dataclass(frozen=True)
class Undo:
    """Takes back a person's last action other than `end`, and all that followed it."""


@dataclass(frozen=True)
class Redo:
    """Plays again what `Undo` took back."""


@dataclass(frozen=True)
class Resign:
    """Gives the game up. Among three or more seats, the other people may play on."""


@dataclass(frozen=True)
class Forfeit:
    """Gives the game up for a bot that cannot play."""

    cause: str


@dataclass(frozen=True)
class OfferDraw:
    """Offers a draw, in the seat's own turn. Any further action withdraws the offer."""


@dataclass(frozen=True)
class AnswerDraw:
    """The game is drawn once every other seat has accepted."""

    accept: bool


@dataclass(frozen=True)
class AnswerStandIn:
    """A bot takes the seat that was given up once every other person has accepted. If one
    declines, the game ends."""

    accept: bool


@dataclass(frozen=True)
class EndStall:
    """Ends a stalled game against bots: as a draw, or for the seat that came nearest to home."""

    by_nearest: bool = False


Move = Play | Confirm | Undo | Redo
Ending = Resign | Forfeit | AnswerStandIn | EndStall
Command = Move | Ending | OfferDraw | AnswerDraw


@dataclass(frozen=True)
class Played:
    """An action was played, or played again."""

    seat: int
    action: Action


@dataclass(frozen=True)
class Confirmed:
    """A person's turn was handed on."""

    seat: int


@dataclass(frozen=True)
class TakenBack:
    """The last actions were undone."""

    actions: int


@dataclass(frozen=True)
class DrawOffered:
    """The other seats are to answer."""

    seat: int


@dataclass(frozen=True)
class DrawDeclined:
    """The game goes on."""

    seat: int


@dataclass(frozen=True)
class Left:
    """A person has given a seat up. The other people are to say whether a bot stands in."""

    seat: int


@dataclass(frozen=True)
class Replaced:
    """A bot has taken the seat, and the game goes on."""

    seat: int


@dataclass(frozen=True)
class Stalled:
    """A game without a standoff rule has long made no progress, and may never end."""

    rounds: int


@dataclass(frozen=True)
class Ended:
    """The game is over."""

    outcome: Outcome


@dataclass(frozen=True)
class SaveFailed:
    """The storage has begun to fail. The game goes on."""

    cause: str


Event = (
    Played
    | Confirmed
    | TakenBack
    | DrawOffered
    | DrawDeclined
    | Left
    | Replaced
    | Stalled
    | Ended
    | SaveFailed
)
