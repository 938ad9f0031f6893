"""The rules of Crossing in plain Python, to read and to test the engine against.

It follows docs/rules.md from top to bottom, shares nothing with the engine, and is slow.
"""

import operator
import re
from dataclasses import dataclass, replace
from typing import NamedTuple, SupportsIndex

from tactrics.errors import IllegalActionError, NotationError, SettingError

__all__ = ["Action", "Game", "Outcome", "Position", "perft", "pips"]

# The board: six rows of triangular cells, numbered 0 to 53 in reading order.

ROW_LENGTHS = (7, 9, 11, 11, 9, 7)
ROWS = [range(sum(ROW_LENGTHS[:row]), sum(ROW_LENGTHS[: row + 1])) for row in range(6)]
TOWER_ROWS = ("abc", "defg", "hijkl", "mnop", "qrs")
TOWERS = "".join(TOWER_ROWS)


def _rings() -> dict[str, list[int]]:
    """Each tower's cells, clockwise: three of the row above it, then three of the row below."""
    rings = {}
    for above, below, towers in zip(ROWS, ROWS[1:], TOWER_ROWS, strict=False):
        # The longer row sticks out by a cell at each end, and no tower here touches those.
        upper = above[1:-1] if len(above) > len(below) else above
        lower = below[1:-1] if len(below) > len(above) else below
        for number, tower in enumerate(towers):
            three = slice(2 * number, 2 * number + 3)
            rings[tower] = [*upper[three], *reversed(lower[three])]
    return rings


RINGS = _rings()
SEATS = "ABCDEF"
STANDARD_STARTS = {1: "h", 2: "hl", 3: "hcs", 4: "hals", 5: "hacls", 6: "haclsq"}
LAST_TURN = 1_000_000_000


@dataclass(frozen=True)
class Action:
    """A rotation such as `j+` (clockwise) or `j-`, or `end`."""

    name: str

    def __index__(self) -> int:
        return ACTIONS.index(self)

    def __str__(self) -> str:
        return self.name


END = Action("end")
ACTIONS = [*(Action(tower + sign) for tower in TOWERS for sign in "+-"), END]


@dataclass(frozen=True)
class Position:
    cells: tuple[int | None, ...]
    """The seat whose router stands on each cell."""
    targets: str
    turn: int
    actions_used: int
    minority: str
    controllers: tuple[int, ...]
    paid: bool
    """In mode `turn`: a controller has been spent in this turn."""

    # Set-up

    @staticmethod
    def start(
        players: int | None = None,
        minority: str = "off",
        *,
        starts: str | None = None,
        targets: str | None = None,
    ) -> "Position":
        if players is None:
            players = len(starts or targets or "hl")
        players = _read_number(players, "players", 1, 6)
        if starts is None:
            starts = STANDARD_STARTS[players]
        if len(starts) != players or not set(starts) <= set(TOWERS):
            raise NotationError("starts: give a tower for each seat")
        if targets is None:
            targets = "".join(TOWERS[-1 - TOWERS.index(tower)] for tower in starts)  # opposite
        board = ["."] * 54
        for seat, tower in enumerate(starts):
            for cell in RINGS[tower]:
                if board[cell] != ".":
                    raise NotationError("starts: two rings overlap")
                board[cell] = SEATS[seat]
        rows = "/".join("".join(board[cell] for cell in row) for row in ROWS)
        rule = minority if minority == "off" else f"{minority}:{'2' * players}"
        position = Position.parse(f"{rows} {targets} 1 0 {rule}")
        if position.winner is not None:
            raise NotationError("targets: the set-up is already won")
        return position

    @property
    def players(self) -> int:
        return len(self.targets)

    # A turn

    @property
    def mover(self) -> int:
        return (self.turn - 1) % self.players

    @property
    def actions_left(self) -> int:
        """Turn 1 allows one action, turn 2 two, turn 3 three, and every later turn four."""
        return min(self.turn, 4) - self.actions_used

    def counts(self, tower: str) -> tuple[int, ...]:
        """How many routers each seat has on the tower's ring."""
        ring = [self.cells[cell] for cell in RINGS[tower]]
        return tuple(ring.count(seat) for seat in range(self.players))

    def is_free(self, tower: str) -> bool:
        """The mover has a router there, and no single opponent has more."""
        counts = self.counts(tower)
        return counts[self.mover] >= 1 and counts[self.mover] == max(counts)

    def can_buy(self, tower: str) -> bool:
        """Whether the minority rule lets the mover turn a tower that is not free."""
        has_controller = self.controllers[self.mover] > 0
        if self.minority == "turn":
            return (has_controller or self.paid) and sum(self.counts(tower)) >= 1
        if self.minority == "action":
            return has_controller and self.counts(tower)[self.mover] >= 1
        return False

    def is_legal(self, action: Action) -> bool:
        if self.winner is not None:
            return False
        if action == END:
            return self.actions_used >= 1 or not any(self.is_free(tower) for tower in TOWERS)
        return self.is_free(action.name[0]) or self.can_buy(action.name[0])

    def legal_actions(self) -> list[Action]:
        return [action for action in ACTIONS if self.is_legal(action)]

    def play(self, action: Action | SupportsIndex | str) -> "Position":
        action = _read_action(action)
        if not self.is_legal(action):
            raise IllegalActionError(f"{action} is illegal in {self}")
        if action == END:
            return self._next_turn()
        tower, sign = action.name[0], action.name[1]
        after = self if self.is_free(tower) or self.paid else self._spend_controller()
        ring, cells = RINGS[tower], list(self.cells)
        for place, cell in enumerate(ring):
            cells[ring[(place + (1 if sign == "+" else -1)) % 6]] = self.cells[cell]
        after = replace(after, cells=tuple(cells), actions_used=self.actions_used + 1)
        return after._next_turn() if after.actions_left == 0 and after.winner is None else after

    def _spend_controller(self) -> "Position":
        controllers = list(self.controllers)
        controllers[self.mover] -= 1
        return replace(self, controllers=tuple(controllers), paid=self.minority == "turn")

    def _next_turn(self) -> "Position":
        return replace(self, turn=self.turn + 1, actions_used=0, paid=False)

    # The end

    @property
    def winner(self) -> int | None:
        """The first seat, counting from the mover, whose routers fill its target's ring."""
        for later in range(self.players):
            seat = (self.mover + later) % self.players
            if all(self.cells[cell] == seat for cell in RINGS[self.targets[seat]]):
                return seat
        return None

    # Notation

    def __str__(self) -> str:
        letters = ["." if seat is None else SEATS[seat] for seat in self.cells]
        rows = "/".join("".join(letters[cell] for cell in row) for row in ROWS)
        rule = self.minority
        if rule != "off":
            rule += ":" + "".join(map(str, self.controllers)) + "!" * self.paid
        return f"{rows} {self.targets} {self.turn} {self.actions_used} {rule}"

    @staticmethod
    def parse(text: str) -> "Position":
        """Reads position text in its written form, in either case and with any spacing."""
        if not isinstance(text, str):
            raise TypeError(f"a position must be a string, not {type(text).__name__}")
        rows = "/".join(f"[.a-f]{{{length}}}" for length in ROW_LENGTHS)
        rule = r"(?:off|(turn|action):([012]+)(!?))"
        form = rf"({rows}) ([a-s]{{1,6}}) ([0-9]{{1,10}}) ([0-4]) {rule}"
        fields = re.fullmatch(form, " ".join(text.lower().split()))
        if fields is None:
            raise NotationError(f"{text!r} is not position text")
        board, targets, turn, used, mode, digits, mark = fields.groups()
        letters = board.replace("/", "").upper()
        position = Position(
            cells=tuple(None if letter == "." else SEATS.index(letter) for letter in letters),
            targets=targets,
            turn=int(turn),
            actions_used=int(used),
            minority=mode or "off",
            controllers=tuple(map(int, digits or "0" * len(targets))),
            paid=bool(mark),
        )
        position._check()
        return position

    def _check(self) -> None:
        routers = sorted(seat for seat in self.cells if seat is not None)
        if routers != sorted(6 * list(range(self.players))):
            raise NotationError("board: each seat has six routers")
        if not 1 <= self.turn <= LAST_TURN:
            raise NotationError("turn: out of range")
        if self.actions_left < (1 if self.winner is None else 0):
            raise NotationError("actions used: too many for this turn")
        if len(self.controllers) != self.players:
            raise NotationError("minority rule: give each seat's controllers")
        could_have_paid = self.actions_used > 0 and self.controllers[self.mover] < 2
        if self.paid and not (self.minority == "turn" and could_have_paid):
            raise NotationError("minority rule: no controller can have been spent in this turn")


# The standoff rule


def _steps(target: str) -> dict[int, int]:
    """For each cell, the fewest steps across sides of cells that lead on to the target's ring."""
    # Two cells share a side just if they are next to each other on some ring.
    sides = [(ring[place - 1], ring[place]) for ring in RINGS.values() for place in range(6)]
    steps = dict.fromkeys(RINGS[target], 0)
    while len(steps) < 54:
        count = max(steps.values()) + 1
        border = [cell for side in sides if set(side) & set(steps) for cell in side]
        steps = dict.fromkeys(border, count) | steps
    return steps


STEPS = {tower: _steps(tower) for tower in TOWERS}


def pips(position: Position, seat: int = 0) -> int:
    steps = STEPS[position.targets[_read_number(seat, "seat", 0, position.players - 1)]]
    return sum(steps[cell] for cell, owner in enumerate(position.cells) if owner == seat)


class Outcome(NamedTuple):
    winner: int | None
    reason: str


class Game:
    """A game under the standoff rule and a turn cap. It keeps its whole past, and asks that."""

    def __init__(
        self, start: Position | None = None, *, standoff: str = "off", max_turns: int | None = None
    ) -> None:
        rule = re.fullmatch(r"off|(draw|nearest):([1-9][0-9]{0,2}|1000)", standoff)
        if rule is None:
            raise NotationError(f"{standoff!r} is not off, draw:N or nearest:N")
        self._mode, self._rounds, self._max_turns = rule[1], int(rule[2] or 0), max_turns
        self.position = start or Position.start()
        self._past: list[list[int]] = [[] for _ in range(self.position.players)]
        """Each seat's pips at the start, and at the end of every turn."""
        self._note_pips()

    def _note_pips(self) -> None:
        for seat, past in enumerate(self._past):
            past.append(pips(self.position, seat))

    def play(self, action: Action | SupportsIndex | str) -> None:
        if self.outcome is not None:
            raise IllegalActionError("the game is over")
        before, self.position = self.position, self.position.play(action)
        if self.position.turn != before.turn:
            self._note_pips()

    @property
    def records(self) -> tuple[int, ...]:
        return tuple(min(past) for past in self._past)

    def _set_in(self, seat: int) -> int:
        """After how many turns the seat set its record."""
        return self._past[seat].index(self.records[seat])

    @property
    def _turns(self) -> int:
        return len(self._past[0]) - 1

    @property
    def stalled(self) -> int:
        return self._turns - max(map(self._set_in, range(self.position.players)))

    @property
    def leader(self) -> int | None:
        ranks = [(record, self._set_in(seat)) for seat, record in enumerate(self.records)]
        return ranks.index(min(ranks)) if ranks.count(min(ranks)) == 1 else None

    @property
    def outcome(self) -> Outcome | None:
        if self.position.winner is not None:
            return Outcome(self.position.winner, "home")
        if self._mode and self.stalled >= self._rounds * self.position.players:
            return Outcome(self.leader if self._mode == "nearest" else None, "standoff")
        return Outcome(None, "cap") if self._turns == self._max_turns else None


def _read_number(value: SupportsIndex, name: str, least: int, most: int) -> int:
    if type(value).__name__ in ("bool", "bool_"):  # Python's or NumPy's
        raise TypeError(f"{name} must be an integer, not bool")
    if not least <= operator.index(value) <= most:
        raise SettingError(f"{name} must be from {least} to {most}")
    return operator.index(value)


def _read_action(action: Action | SupportsIndex | str) -> Action:
    if not isinstance(action, str):
        return ACTIONS[_read_number(action, "an action's id", 0, len(ACTIONS) - 1)]
    if Action(action.strip().lower()) not in ACTIONS:
        raise NotationError(f"{action!r} is not an action")
    return Action(action.strip().lower())


def perft(position: Position, depth: int) -> int:
    """The number of legal sequences of exactly `depth` actions."""
    if _read_number(depth, "depth", 0, 64) == 0:
        return 1
    return sum(perft(position.play(action), depth - 1) for action in position.legal_actions())
