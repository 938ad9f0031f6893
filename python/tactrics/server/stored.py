"""A table as the database holds it. docs/code/formats.md defines the fields."""

from dataclasses import dataclass, field
from typing import Literal

import msgspec

from tactrics.game import TERMINATION, Game, Outcome, Position, Reason
from tactrics.play.clocks import Clocks, Seconds

Stage = Literal["unplayed", "playing", "finished"]


class Ending(msgspec.Struct):
    winner: int | None
    reason: Reason
    loser: int | None


class Head(msgspec.Struct):
    """A game without its actions."""

    start: str
    standoff: str
    max_turns: int | None
    tags: dict[str, str]
    comments: dict[int, str]
    ending: Ending | None

    @staticmethod
    def of(game: Game, tags: dict[str, str]) -> "Head":
        ending = (end := game.outcome) and Ending(end.winner, end.reason, game.loser)
        return Head(str(game.start), game.standoff, game.max_turns, tags, game.comments, ending)

    def encodable(self) -> "Head":
        """Without halves of characters, which a record can spell but JSON cannot hold."""
        tags = {name: text.encode(errors="replace").decode() for name, text in self.tags.items()}
        notes = {at: text.encode(errors="replace").decode() for at, text in self.comments.items()}
        return msgspec.structs.replace(self, tags=tags, comments=notes)

    def blank(self) -> Game:
        return Game(Position(self.start), standoff=self.standoff, max_turns=self.max_turns)

    def complete(self, game: Game) -> Game:
        """For the blank game, once its actions have been played."""
        if (ending := self.ending) and not game.outcome:
            outcome = Outcome(ending.winner, ending.reason)
            game.declare(outcome, ending.loser, self.tags.get(TERMINATION, ""))
        game.tags, game.comments = self.tags.copy(), self.comments.copy()
        return game


class Time(msgspec.Struct):
    seconds: Seconds
    since: float
    """The server's uptime at which the seats had those seconds."""
    ticking: int | None
    have_started: bool

    @staticmethod
    def of(clocks: Clocks) -> "Time":
        return Time(clocks.left.seconds, clocks.since, clocks.ticking, clocks.have_started)


class TableState(msgspec.Struct):
    """All that does not grow with the game."""

    head: Head
    seats: list[tuple[str, str, str]]
    digests: list[str | None]
    commands: list[int]
    clock: str | None
    time: Time | None
    offer: tuple[str, int] | None
    undecided: list[int]
    is_record: bool
    next: str | None
    invitation: str | None = None
    open: list[int] = msgspec.field(default_factory=list)
    is_shared: bool = False


@dataclass
class Stored:
    id: str
    state: TableState
    stage: Stage
    due: float | None = None
    """The uptime at which the table must be looked at, even if nobody is there."""
    actions: list[str] = field(default_factory=list)
    history: list[Seconds] = field(default_factory=list)
    """How the clocks stood when each turn began."""

    def game(self) -> Game:
        game = self.state.head.blank()
        for action in self.actions:
            game.play(action)
        return self.state.head.complete(game)


@dataclass
class Change(Stored):
    """A table whose `actions` and `history` are only those after the first so many, which stay."""

    kept_actions: int = 0
    kept_history: int = 0
    is_new: bool = False

    def apply_to(self, stored: Stored) -> None:
        stored.state, stored.stage, stored.due = self.state, self.stage, self.due
        stored.actions[self.kept_actions :] = self.actions
        stored.history[self.kept_history :] = self.history
