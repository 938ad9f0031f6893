"""Games: a start, the actions since, and what people note about them."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, SupportsIndex

from tactrics._checks import SEATS, instance, whole
from tactrics._files import StrPath, replacing
from tactrics._native import Action, GameState, Outcome, Position
from tactrics._reason import Reason
from tactrics._records import decoding, reading, termination, writing
from tactrics._records.record import MAX_ACTIONS, Record
from tactrics._records.termination import TERMINATION
from tactrics.errors import IllegalActionError, NotationError, SettingError

__all__ = ["Game", "Outcome", "Reason", "Turn", "read_games", "write_games"]


class Turn(NamedTuple):
    """One seat's turn. `first` is the number of actions in the game before it."""

    position: Position
    actions: tuple[Action, ...]
    first: int


class Game:
    """A game with its history.

    `standoff` is "off", "draw:N" or "nearest:N". After `max_turns` turns the game is unfinished.
    `tags` holds the record's free tags, and the seats' names under "A" to "F". `comments` maps a
    number of actions played to the comment that follows them.
    """

    def __init__(
        self,
        start: Position | None = None,
        names: Sequence[str] = (),
        *,
        standoff: str = "off",
        max_turns: int | None = None,
    ) -> None:
        start = Position.start() if start is None else instance(start, Position, "start")
        self._states = [GameState(start, standoff, max_turns)]
        self._max_turns = None if max_turns is None else int(max_turns)
        self._actions: list[Action] = []
        self._undone: list[tuple[Action, str | None]] = []
        self._awarded: int | None = None
        self._agreed = False
        if isinstance(names, str) or len(names) not in (0, self.start.players):
            raise SettingError(f"names must be a list of {self.start.players}, one for each seat")
        self.tags = {
            seat: instance(name, str, "a name") for seat, name in zip(SEATS, names, strict=False)
        }
        self.comments: dict[int, str] = {}

    @property
    def start(self) -> Position:
        return self._states[0].position

    @property
    def position(self) -> Position:
        return self._states[-1].position

    @property
    def positions(self) -> list[Position]:
        """The start, and the position after each action."""
        return [state.position for state in self._states]

    @property
    def actions(self) -> list[Action]:
        return self._actions.copy()

    @property
    def names(self) -> list[str]:
        """Each seat's name, or its letter if it has none."""
        return [self.tags.get(seat, seat) for seat in SEATS[: self.start.players]]

    @property
    def standoff(self) -> str:
        return self._states[0].standoff

    @property
    def max_turns(self) -> int | None:
        return self._max_turns

    @property
    def turns_played(self) -> int:
        """The turns that have ended since the start. The turn cap counts these."""
        return self._states[-1].turns_played

    @property
    def records(self) -> tuple[int, ...]:
        """Each seat's fewest pips so far, at the start or at the end of any turn."""
        return self._states[-1].records

    @property
    def stalled(self) -> int:
        """The turns that have ended since one lowered a record."""
        return self._states[-1].stalled

    @property
    def leader(self) -> int | None:
        """The seat that first set the lowest record, unless another set it at the same time."""
        return self._states[-1].leader

    @property
    def clock(self) -> int | None:
        """After so many more turns without progress the standoff rule, if any, ends the game."""
        return self._states[-1].clock

    @property
    def verdict(self) -> Outcome | None:
        """How the standoff rule, if any, ends the game if the clock runs out."""
        return self._states[-1].verdict

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on."""
        state = self._states[-1]
        if TERMINATION in self.tags or self._awarded is not None or self._agreed:
            text = str(self.tags.get(TERMINATION, ""))
            state = state.declared(termination.outcome_of(text, self._awarded, self._agreed))
        return state.outcome

    @property
    def winner(self) -> int | None:
        """The outcome's winner. It is None in a draw too, so ask `outcome` if the game is over."""
        return outcome.winner if (outcome := self.outcome) else None

    def turns(self) -> list[Turn]:
        """The actions by turn. The last turn may be incomplete."""
        at = self.positions
        firsts = [i for i in range(len(self._actions)) if i == 0 or at[i].turn != at[i - 1].turn]
        spans = zip(firsts, [*firsts[1:], None], strict=False)
        return [Turn(at[first], tuple(self._actions[first:end]), first) for first, end in spans]

    def play(self, action: Action | SupportsIndex | str) -> None:
        """Plays an `Action`, its id, its slot or its name. A game that `stop` ended goes on."""
        after = self._states[-1].play(action)
        if not isinstance(action, Action):
            action = self.position.action(action)
        if len(self._actions) == MAX_ACTIONS:
            raise IllegalActionError(f"a game holds at most {MAX_ACTIONS:,} actions")
        self.resume()
        self._states.append(after)
        self._actions.append(action)
        self._undone.clear()

    def undo(self) -> Action:
        """Takes back the last action, with its comment."""
        if not self._actions:
            raise IllegalActionError("there is no action to undo")
        self.resume()
        self._undone.append((self._actions[-1], self.comments.pop(len(self._actions), None)))
        self._states.pop()
        return self._actions.pop()

    def redo(self) -> Action:
        """Plays again what `undo` took back."""
        if not self._undone:
            raise IllegalActionError("there is no action to redo")
        action, comment = self._undone.pop()
        undone, self._undone = self._undone, []
        self.play(action)
        self._undone = undone
        if comment is not None:
            self.comments[len(self._actions)] = comment
        return action

    def stop(self, reason: str, winner: int | None = None) -> None:
        """Ends the game away from the board. The record keeps the text of `reason`.

        `stop("agreement")` is a draw. With any other reason and no winner, the game is unfinished.
        """
        if outcome := self.outcome:
            raise IllegalActionError(f"the game is already over, {outcome}")
        seat = None if winner is None else whole(winner, "winner", 0, self.start.players - 1)
        self.tags[TERMINATION], self._awarded = str(instance(reason, str, "reason")), seat
        self._agreed = seat is None and termination.reason_in(reason) == Reason.AGREEMENT

    def resign(self, seat: int, reason: str = "resignation") -> None:
        """`seat` gives the game up. Of two seats the other wins; with more, nobody does."""
        conceded = self._states[-1].conceded(seat, Reason.RESIGNATION).outcome
        self.stop(reason, conceded.winner if conceded else None)

    def resume(self) -> None:
        """Takes back `stop` or `resign`."""
        self._awarded, self._agreed = None, False
        self.tags.pop(TERMINATION, None)

    def copy(self) -> "Game":
        twin = Game.__new__(Game)
        for name, value in vars(self).items():
            setattr(twin, name, value.copy() if isinstance(value, list | dict) else value)
        return twin

    __copy__ = copy

    def _until(self, actions: int) -> "Game":
        """A copy as it stood after so many actions, before any `stop`."""
        twin = self.copy()
        del twin._states[actions + 1 :], twin._actions[actions:], twin._undone[:]
        twin.comments = {place: text for place, text in self.comments.items() if place <= actions}
        twin.resume()
        return twin

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_positions" in state:  # pickled by release 0.1
            record = Record(state.pop("_positions")[0], actions=state["_actions"])
            state |= {"_states": record.states(), "_max_turns": None, "_agreed": False}
        vars(self).update(state)

    def _record(self) -> Record:
        tags, outcome = self.tags.copy(), self.outcome
        if self._agreed or self._awarded is not None:
            tags.setdefault(TERMINATION, "agreement" if self._agreed else "awarded")
        return Record(
            start=self.start,
            standoff=self.standoff,
            max_turns=self._max_turns,
            actions=self._actions,
            tags=tags,
            comments=self.comments,
            winner=self.winner,
            drawn=outcome is not None and outcome.is_draw,
        )

    @classmethod
    def _of(cls, record: Record) -> "Game":
        game = cls(record.start, standoff=record.standoff, max_turns=record.max_turns)
        game._states, game._actions = record.states(), record.actions
        game.tags, game.comments = record.tags, record.comments
        if game._states[-1].outcome is None:
            game._awarded, game._agreed = record.winner, record.drawn
        return game

    def __eq__(self, other: object) -> bool:
        return self._record() == other._record() if isinstance(other, Game) else NotImplemented

    def __str__(self) -> str:
        """The game's record."""
        return writing.text(self._record())

    def __repr__(self) -> str:
        return f"<Game of {len(self._actions)} actions at {self.position}>"

    def _repr_svg_(self) -> str:
        return self.position.svg()

    def save(self, path: StrPath) -> None:
        """Writes the record. If that fails, a file that was there stays as it was."""
        write_games(path, [self])

    @classmethod
    def parse(cls, text: str) -> "Game":
        """The one game in a record's text."""
        records = reading.records(io.StringIO(instance(text, str, "text"), newline=None))
        return _only(map(cls._of, records), "the text")

    @staticmethod
    def load(path: StrPath, index: int | None = None) -> "Game":
        """The one game in a file, or of several the one at `index`, from 0."""
        if index is None:
            return _only(read_games(path), str(path))
        for game in islice(read_games(path), whole(index, "index", 0, 2**31), None):
            return game
        raise SettingError(f"{path} holds no more than {index} games")


def _only(games: Iterator[Game], source: str) -> Game:
    found = list(islice(games, 2))
    if not found:
        raise NotationError(f"{source} holds no game")
    if len(found) > 1:
        raise NotationError(f"{source} holds several games: give an index, or use read_games")
    return found[0]


def read_games(path: StrPath) -> Iterator[Game]:
    """Each game of a `.tgn` file, read as it is asked for."""

    def games(path: Path) -> Iterator[Game]:
        with decoding.opened(path) as text:
            yield from map(Game._of, reading.records(text))

    return games(Path(path))


def write_games(path: StrPath, games: Iterable[Game]) -> int:
    """Writes games to one `.tgn` file, all or none, and says how many there were."""
    count = 0
    with replacing(path) as file:
        for count, game in enumerate(games, 1):
            file.write(b"\n" * (count > 1) + str(instance(game, Game, "a game")).encode())
    return count
