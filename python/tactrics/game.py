"""Games: a start, the actions since, and what people note about them."""

import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, SupportsIndex

from tactrics._checks import SEATS, instance, whole
from tactrics._files import StrPath, replacing
from tactrics._native import Action, Position
from tactrics._records import decoding, reading, writing
from tactrics._records.record import MAX_ACTIONS, TERMINATION, Record
from tactrics.errors import IllegalActionError, NotationError, SettingError

__all__ = ["Game", "Turn", "read_games", "write_games"]


class Turn(NamedTuple):
    """One seat's turn. `first` is the number of actions in the game before it."""

    position: Position
    actions: tuple[Action, ...]
    first: int


class Game:
    """A game with its history.

    `tags` holds the record's free tags, and the seats' names under "A" to "F". `comments` maps a
    number of actions played to the comment that follows them.
    """

    def __init__(self, start: Position | None = None, names: Sequence[str] = ()) -> None:
        self._positions = [
            Position.start() if start is None else instance(start, Position, "start")
        ]
        self._actions: list[Action] = []
        self._undone: list[tuple[Action, str | None]] = []
        self._awarded: int | None = None
        if isinstance(names, str) or len(names) not in (0, self.start.players):
            raise SettingError(f"names must be a list of {self.start.players}, one for each seat")
        self.tags = {
            seat: instance(name, str, "a name") for seat, name in zip(SEATS, names, strict=False)
        }
        self.comments: dict[int, str] = {}

    @property
    def start(self) -> Position:
        return self._positions[0]

    @property
    def position(self) -> Position:
        return self._positions[-1]

    @property
    def positions(self) -> list[Position]:
        """The start, and the position after each action."""
        return self._positions.copy()

    @property
    def actions(self) -> list[Action]:
        return self._actions.copy()

    @property
    def names(self) -> list[str]:
        """Each seat's name, or its letter if it has none."""
        return [self.tags.get(seat, seat) for seat in SEATS[: self.start.players]]

    @property
    def winner(self) -> int | None:
        """The seat that won, on the board or by `stop`."""
        return self._awarded if self.position.winner is None else self.position.winner

    def turns(self) -> list[Turn]:
        """The actions by turn. The last turn may be incomplete."""
        at = self._positions
        firsts = [i for i in range(len(self._actions)) if i == 0 or at[i].turn != at[i - 1].turn]
        spans = zip(firsts, [*firsts[1:], None], strict=False)
        return [Turn(at[first], tuple(self._actions[first:end]), first) for first, end in spans]

    def play(self, action: Action | SupportsIndex | str) -> None:
        """Plays an `Action`, its id or its name. A game that was stopped goes on."""
        action = Action(action)
        after = self.position.play(action)
        if len(self._actions) == MAX_ACTIONS:
            raise IllegalActionError(f"a game holds at most {MAX_ACTIONS:,} actions")
        self.resume()
        self._positions.append(after)
        self._actions.append(action)
        self._undone.clear()

    def undo(self) -> Action:
        """Takes back the last action, with its comment."""
        if not self._actions:
            raise IllegalActionError("there is no action to undo")
        self.resume()
        self._undone.append((self._actions[-1], self.comments.pop(len(self._actions), None)))
        self._positions.pop()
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
        """Ends the game away from the board, as by a resignation. The record keeps the reason."""
        if self.position.winner is not None:
            raise IllegalActionError("the game is already won")
        seat = None if winner is None else whole(winner, "winner", 0, self.start.players - 1)
        self.tags[TERMINATION], self._awarded = instance(reason, str, "reason"), seat

    def resume(self) -> None:
        """Takes back `stop`."""
        self._awarded = None
        self.tags.pop(TERMINATION, None)

    def copy(self) -> "Game":
        twin = Game.__new__(Game)
        for name, value in vars(self).items():
            setattr(twin, name, value.copy() if isinstance(value, list | dict) else value)
        return twin

    __copy__ = copy

    def _record(self) -> Record:
        awarded = {} if self._awarded is None else {TERMINATION: "awarded"}
        tags = {**self.tags, **{k: v for k, v in awarded.items() if k not in self.tags}}
        return Record(self.start, self._actions, tags, self.comments, self.winner)

    @classmethod
    def _of(cls, record: Record) -> "Game":
        game = cls(record.start)
        for action in record.actions:
            game._positions.append(game._positions[-1].play(action))
        game._actions, game.tags, game.comments = record.actions, record.tags, record.comments
        game._awarded = record.winner if game.position.winner is None else None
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
        with open(path, "rb") as file:
            try:
                with decoding.decoded(file) as text:
                    yield from map(Game._of, reading.records(text))
            except NotationError as error:
                raise type(error)(f"{path}: {error}") from None

    return games(Path(path))


def write_games(path: StrPath, games: Iterable[Game]) -> int:
    """Writes games to one `.tgn` file, all or none, and says how many there were."""
    count = 0
    with replacing(path) as file:
        for count, game in enumerate(games, 1):
            file.write(b"\n" * (count > 1) + str(instance(game, Game, "a game")).encode())
    return count
