"""Games: a start, the actions since, and what people note about them."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, SupportsIndex

from tactrics._native import Action, GameState, Outcome, Position, Rules
from tactrics._util.checks import instance, whole
from tactrics._util.files import StrPath, replacing, utf8
from tactrics._util.tables import arrow_table
from tactrics.errors import IllegalActionError, NotationError, SettingError
from tactrics.game._lines import Line
from tactrics.game._names import SEATS
from tactrics.game._reason import Reason
from tactrics.game._records import writing
from tactrics.game._records.record import MAX_ACTIONS, Record
from tactrics.game._records.termination import DECLARED, TERMINATION
from tactrics.game._rules import rules_from, stated_rules
from tactrics.game._tree import Node


class Turn(NamedTuple):
    """One seat's turn. `first` is the number of actions in the game before it."""

    position: Position
    actions: tuple[Action, ...]
    first: int


class Game:
    """A game with its history.

    Give `rules` whole, or only `house`, `standoff` and `max_turns`, which `Rules` explains.
    `tags` holds the record's free tags, and the seats' names under "A" to "F". `comments` maps a
    number of actions played to the comment that follows them. `root` gives the tree of variations;
    all else is of the main line.
    """

    _revision = 0
    """It grows whenever lines are cut or joined, which tells a node to find its place anew."""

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
        self._rules = rules_from(start, stated)
        self._states = [self._rules.begin(start)]
        self._actions: list[Action] = []
        self._nags: dict[int, frozenset[int]] = {}
        self._branches: dict[int, list[Line]] = {}
        self._undone: list[Line] = []
        self._declared: Outcome | None = None
        self._loser: int | None = None
        if isinstance(names, str) or len(names) not in (0, self.start.players):
            raise SettingError(f"names must be a list of {self.start.players}, one for each seat")
        self.tags = {
            seat: instance(name, str, "a name") for seat, name in zip(SEATS, names, strict=False)
        }
        self.comments: dict[int, str] = {}

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def root(self) -> Node:
        """The start, as the first node of the game's tree."""
        return Node(self)

    @property
    def _line(self) -> Line:
        """A view of the main line, through which it can be changed."""
        return Line(self._actions, self.comments, self._nags, self._branches)

    def _follow_line(self) -> None:
        """Call it when the tree has been changed. It notices if the main line is another."""
        self._revision += 1
        states = Record(self.start, self._rules, self._actions).states()
        if states != self._states:
            self._states, self._undone = states, []
            self.resume()

    @property
    def state(self) -> GameState:
        """Where the game stands, as the core has it."""
        return self._states[-1]

    @property
    def first_state(self) -> GameState:
        return self._states[0]

    @property
    def start(self) -> Position:
        return self.first_state.position

    @property
    def position(self) -> Position:
        return self.state.position

    @property
    def positions(self) -> list[Position]:
        """The start, and the position after each action."""
        return [state.position for state in self._states]

    @property
    def actions(self) -> list[Action]:
        return self._actions.copy()

    @property
    def action_count(self) -> int:
        return len(self._actions)

    def step(self, number: int) -> tuple[Position, Action]:
        """The action with that number, from 0 or from the end, after the position before it."""
        return self._states[number - (number < 0)].position, self._actions[number]

    @property
    def names(self) -> list[str]:
        """Each seat's name, or its letter if it has none."""
        return [self.tags.get(seat, seat) for seat in SEATS[: self.start.players]]

    @property
    def standoff(self) -> str:
        return self._rules.standoff

    @property
    def max_turns(self) -> int | None:
        return self._rules.max_turns

    @property
    def turns_played(self) -> int:
        """The turns that have ended since the start. The turn cap counts these."""
        return self.state.turns_played

    @property
    def records(self) -> tuple[int, ...]:
        """Each seat's fewest pips so far, at the start or at the end of any turn."""
        return self.state.records

    @property
    def stalled(self) -> int:
        """The turns that have ended since one lowered a record."""
        return self.state.stalled

    @property
    def longest_stall(self) -> int:
        """The most that `stalled` has been."""
        return max(state.stalled for state in self._states)

    @property
    def leader(self) -> int | None:
        """The seat that first set the lowest record, unless another set it at the same time."""
        return self.state.leader

    @property
    def clock(self) -> int | None:
        """After so many more turns without progress the standoff rule, if any, ends the game."""
        return self.state.clock

    @property
    def verdict(self) -> Outcome | None:
        """How the standoff rule, if any, ends the game if the clock runs out."""
        return self.state.verdict

    @property
    def outcome(self) -> Outcome | None:
        """How the game ended, or None while it goes on."""
        if outcome := self.state.outcome or self._declared:
            return outcome
        return Outcome(None, Reason.ABANDONED) if TERMINATION in self.tags else None

    @property
    def loser(self) -> int | None:
        """The seat that resigned, forfeited or ran out of time, if the game ended so."""
        return self._loser

    @property
    def winner(self) -> int | None:
        """The outcome's winner. It is None in a draw too, so ask `outcome` if the game is over."""
        return outcome.winner if (outcome := self.outcome) else None

    def turns(self, last: int | None = None) -> list[Turn]:
        """The actions by turn, or only the `last` so many turns. The last one may be incomplete."""
        found, end = list[Turn](), len(self._actions)
        while end and len(found) != last:
            first = max(end - 1 - self._states[end - 1].position.actions_used, 0)
            found.append(Turn(self._states[first].position, tuple(self._actions[first:end]), first))
            end = first
        return found[::-1]

    def play(self, action: Action | SupportsIndex | str) -> None:
        """Plays an `Action`, its id, its slot or its name. A game that `stop` ended goes on."""
        after = self.state.play(action)
        if not isinstance(action, Action):
            action = self.position.action(action)
        if len(self._actions) == MAX_ACTIONS:
            raise IllegalActionError(f"a game holds at most {MAX_ACTIONS:,} actions")
        self.resume()
        self._states.append(after)
        if self._branches and (known := self._line.detach(len(self._actions), action)):
            self._revision += 1
            rest = known.cut(1)
            self._line.extend(known)
            self._line.attach(len(self._actions), rest)
        else:
            self._actions.append(action)
        self._undone.clear()

    def undo(self) -> Action:
        """Takes back the last action, with its notes and the variations that follow it."""
        if not self._actions:
            raise IllegalActionError("there is no action to undo")
        self.resume()
        self._undone.append(self._line.cut(len(self._actions) - 1))
        self._states.pop()
        self._revision += 1
        return self._undone[-1].actions[0]

    def redo(self) -> Action:
        """Plays again what `undo` took back."""
        if not self._undone:
            raise IllegalActionError("there is no action to redo")
        last = self._undone.pop()
        self.resume()
        self._states.append(self.state.play(last.actions[0]))
        self._line.extend(last.copy())
        return last.actions[0]

    def stop(self, reason: str, winner: int | None = None) -> None:
        """Ends the game away from the board. The record keeps the text of `reason`.

        It counts as a `Reason` only if it is just that reason's name: `stop("agreement")` is a
        draw. Any other text means "abandoned", and with no winner such a game is unfinished.
        """
        seat = None if winner is None else whole(winner, "winner", 0, self.start.players - 1)
        kind = DECLARED.get(instance(reason, str, "reason").strip().lower(), Reason.ABANDONED)
        if seat is not None and kind in (Reason.AGREEMENT, Reason.CAP):
            raise SettingError(f"a game that ends by {kind} has no winner")
        self.declare(Outcome(seat, kind), None, reason)

    def resign(self, seat: int, reason: str = "resignation") -> None:
        """`seat` resigns, whatever the text of `reason` says. See `concede`."""
        self.concede(seat, Reason.RESIGNATION, reason)

    def concede(self, seat: int, reason: Reason, text: str | None = None) -> None:
        """`seat` loses by resignation, forfeit or time. Only with two seats does another win."""
        if reason not in (Reason.RESIGNATION, Reason.FORFEIT, Reason.TIME):
            raise SettingError(f"a seat loses by resignation, forfeit or time, not by {reason}")
        outcome = self.state.conceded(seat, reason).outcome
        self.declare(outcome, int(seat), reason if text is None else text)

    def declare(self, outcome: Outcome | None, loser: int | None, text: str) -> None:
        """Ends the game with an outcome that was decided elsewhere, as by a server."""
        if self.outcome:
            raise IllegalActionError(f"the game is already over, {self.outcome}")
        self.tags[TERMINATION] = str(instance(text, str, "reason"))
        self._declared, self._loser = outcome, loser

    def resume(self) -> None:
        """Takes back `stop`, `resign` or `concede`."""
        self._declared = self._loser = None
        self.tags.pop(TERMINATION, None)

    def copy(self) -> "Game":
        twin = Game.__new__(Game)
        for name, value in vars(self).items():
            setattr(twin, name, value.copy() if isinstance(value, list | dict) else value)
        if self._branches:
            twin._branches = self._line.copy().branches
        return twin

    __copy__ = copy

    def anew(self) -> "Game":
        """A game with the same start and rules, and nothing else."""
        return Game(self.start, rules=self._rules)

    def bare(self) -> "Game":
        """A copy with no comments, glyphs or variations."""
        twin = self.copy()
        twin.comments, twin._nags, twin._branches, twin._undone = {}, {}, {}, []
        return twin

    def until(self, actions: int) -> "Game":
        """A copy as it stood after so many actions, before any `stop`."""
        twin = self.copy()
        del twin._states[actions + 1 :], twin._undone[:]
        twin._line.cut(actions)
        twin.resume()
        return twin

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
        with suppress(SettingError):  # The tag may be somebody's own.
            return self.position.svg(self.tags.get("Colours", "").lower().split())
        return self.position.svg()

    def to_arrow(self) -> Any:
        """A `pyarrow.Table` with a row for each action of the main line."""
        steps = [self.step(number) for number in range(len(self._actions))]
        return arrow_table(
            turn=("int64", [position.turn for position, _ in steps]),
            seat=("int64", [position.mover for position, _ in steps]),
            action=("string", [str(action) for _, action in steps]),
            position=("string", list(map(str, self.positions[1:]))),
            comment=("string", [self.comments.get(1 + number) for number in range(len(steps))]),
        )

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
            file.write(b"\n" * (count > 1) + str(instance(game, Game, "a game")).encode())
    return count
