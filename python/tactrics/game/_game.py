"""`Game` and `Node` as users have them, and reading and writing their files."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

from tactrics._native import Action, Position, Rules
from tactrics._util.checks import instance, whole
from tactrics._util.files import StrPath, replacing, utf8
from tactrics.errors import NotationError, SettingError
from tactrics.game import _display
from tactrics.game._game_tree import GameTree
from tactrics.game._names import SEATS
from tactrics.game._records import writing
from tactrics.game._records.record import Record
from tactrics.game._rules import rules_from, stated_rules
from tactrics.game._tree import TreeNode


class Game(GameTree):
    """A game with its history.

    Give `rules` whole, or only `house`, `standoff` and `max_turns`, which `Rules` explains.
    `tags` holds the record's free tags, and the seats' names under "A" to "F". `comments` maps a
    number of actions played to the comment that follows them. `root` gives the tree of variations;
    all else is of the main line.
    """

    def __init__(
        self,
        start: Position | None = None,
        names: Sequence[str] = (),
        *,
        rules: Rules | None = None,
        house: str | None = None,
        standoff: str | None = None,
        max_turns: int | None = None,
    ) -> None:
        stated = stated_rules(rules, house=house, standoff=standoff, max_turns=max_turns)
        start = Rules(**stated).start() if start is None else instance(start, Position, "start")
        super().__init__(start, rules_from(start, stated))
        if isinstance(names, str) or len(names) not in (0, self.start.players):
            raise SettingError(f"names must be a list of {self.start.players}, one for each seat")
        self.tags = {
            seat: instance(name, str, "a name") for seat, name in zip(SEATS, names, strict=False)
        }

    @property
    def names(self) -> list[str]:
        """Each seat's name, or its letter if it has none."""
        return [self.tags.get(seat, seat) for seat in SEATS[: self.start.players]]

    def anew(self) -> "Game":
        """A game with the same start and rules, and nothing else."""
        return Game(self.start, rules=self._rules)

    @property
    def root(self) -> "Node":
        """The start, as the first node of the game's tree."""
        return Node(self)

    def _record(self) -> Record:
        return Record(
            start=self.start,
            limits=self._rules,
            actions=self._actions,
            tags=self.tags,
            comments=self.comments,
            nags=self._nags,
            branches=self._branches,
            outcome=self.outcome,
            loser=self._loser,
            ends_at_the_board=self.outcome == self.state.outcome,
        )

    @classmethod
    def _of(cls, record: Record) -> "Game":
        game = cls(record.start, rules=record.limits.on(record.start))
        game._states, game._actions = record.states(), record.actions
        game.tags, game.comments = record.tags, record.comments
        game._nags, game._branches = record.nags, record.branches
        if not record.ends_at_the_board:
            game._declared, game._loser = record.outcome, record.loser
        return game

    def __eq__(self, other: object) -> bool:
        return self._record() == other._record() if isinstance(other, Game) else NotImplemented

    def __str__(self) -> str:
        """The game's record."""
        return writing.text(self._record())

    def __repr__(self) -> str:
        return f"<Game of {len(self._actions)} actions at {self.position}>"

    def _repr_svg_(self) -> str:
        return _display.svg(self)

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with a row for each action of the main line."""
        return _display.table(self)

    def save(self, path: StrPath) -> None:
        """Writes the record. If that fails, a file that was there stays as it was."""
        write_games(path, [self])

    @classmethod
    def parse(cls, text: str) -> "Game":
        """The one game in a record's text."""
        from tactrics.game._records import reading  # Its patterns take long to compile.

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


class Node(TreeNode):
    """The place in a game's tree that some actions lead to. `Game.root` is the first.

    It is a view: it follows its game's changes, and stays valid until it is removed.
    """

    def game(self) -> Game:
        """A new game that has come here, for a bot or an analysis."""
        game = Game(self._game.start, rules=self._game.rules)
        for action in self.actions:
            game.play(action)
        return game

    def __reduce__(self) -> tuple[Any, ...]:
        return _node_after, (self._game, self.actions)


def _node_after(game: Game, actions: list[Action]) -> Node:
    return game.root.add_variation(actions)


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
        with _opened(path) as file:
            yield from games_in(file)

    return games(Path(path))


def games_in(file: BinaryIO) -> Iterator[Game]:
    from tactrics.game._records import reading

    with utf8(file) as text:
        yield from map(Game._of, reading.records(text))


def position_in(path: StrPath) -> Position | None:
    """The position, if the file holds position text and no record."""
    if not Path(path).is_file():  # A pipe can be read only once.
        return None
    from tactrics.game._records import reading

    with _opened(path) as file, utf8(file) as text:
        return reading.lone_position(text)


@contextmanager
def _opened(path: StrPath) -> Iterator[BinaryIO]:
    """A fault in what the file says names the file."""
    try:
        with open(path, "rb") as file:
            yield file
    except NotationError as error:
        raise type(error)(f"{path}: {error}") from None


def write_games(path: StrPath, games: Iterable[Game]) -> int:
    """Writes games to one `.tgn` file, all or none, and says how many there were."""
    count = 0
    with replacing(path) as file:
        for count, game in enumerate(games, 1):
            if count > 1:
                file.write(b"\n")
            file.write(str(instance(game, Game, "a game")).encode())
    return count
