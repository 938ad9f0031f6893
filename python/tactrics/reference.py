"""The rules of Crossing and Crossing Advanced in plain Python, to read and to test against.

It follows docs/play/rules.md from top to bottom, shares nothing with the engine, and is slow.
"""

import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import chain, pairwise, product, starmap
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
SIDES = [{ring[place - 1], ring[place]} for ring in RINGS.values() for place in range(6)]
"""Two cells share a side just if they are next to each other on some ring."""
Place = int | str
"""Where a rider can be: on the router in a cell, or on a tower."""
SEATS = "ABCDEF"
STANDARD_STARTS = {1: "h", 2: "hl", 3: "hcs", 4: "hals", 5: "hacls", 6: "haclsq"}
LAST_TURN = 1_000_000_000


@dataclass(frozen=True)
class Action:
    """A rotation such as `j+` (clockwise) or `j-`; `end`; or a rider's, such as `18>i`."""

    name: str

    @property
    def places(self) -> list[Place]:
        return _places(self.name.split(">")) if ">" in self.name else []

    def __index__(self) -> int:
        return _ids()[self]

    def __str__(self) -> str:
        return self.name


END = Action("end")
ACTIONS = [*(Action(tower + sign) for tower in TOWERS for sign in "+-"), END]


def _places(names: list[str]) -> list[Place]:
    return [int(name) if name.isdigit() else name for name in names]


def _ride(*places: Place) -> Action:
    return Action(">".join(map(str, places)))


@cache
def _actions() -> dict[int, Action]:
    """By id. From 231 on come every move, claim, withdrawal and capture that can be written."""
    cells = range(54)
    forms = [product(cells, cells), product(cells, TOWERS), product(TOWERS, cells)]
    rides = starmap(_ride, chain(*forms, product(cells, TOWERS, cells)))
    return dict(enumerate(ACTIONS)) | dict(enumerate(rides, 231))


@cache
def _ids() -> dict[Action, int]:
    return {action: number for number, action in _actions().items()}


HOUSE_RULES = {
    "goal": ["6", "3", "4", "5"],
    "majority": ["shared", "strict", "none"],
    "safe": ["off", "on"],
    "actions": ["4", "1", "2", "3"],
    "opening": ["1", "2", "3", "4"],
    "controllers": ["2", "1", "3", "each"],
    "komi": ["0", *(str(komi) for komi in range(-9, 10) if komi)],
}
"""Our optional rules with their values. The first of each is the rulebook's."""
TOURNAMENT = "goal=3,majority=strict,safe=on,actions=3"


@cache
def _house_rules(text: str) -> dict[str, str]:
    """The value of every house rule."""
    stated: dict[str, str] = {}
    for setting in filter(None, text.replace("tournament", TOURNAMENT).split(",")):
        rule, _, value = setting.partition("=")
        if value not in HOUSE_RULES.get(rule, ()) or stated.setdefault(rule, value) != value:
            raise NotationError(f"house rules: {setting!r} is not one, or contradicts another")
    rules = {rule: stated.get(rule, values[0]) for rule, values in HOUSE_RULES.items()}
    if int(rules["opening"]) > int(rules["actions"]):
        raise NotationError("house rules: opening is more than actions")
    return rules


def _house_text(text: str) -> str:
    rules = _house_rules(text).items()
    return ",".join(f"{rule}={value}" for rule, value in rules if value != HOUSE_RULES[rule][0])


def _all_controllers(house: str) -> int:
    count = _house_rules(house)["controllers"]
    return 1 if count == "each" else int(count)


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
    riders: tuple[tuple[Place, ...], ...] = ()
    """By seat, cells and then towers. Plain Crossing has none."""
    variant: str = "crossing"
    house: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "riders", self.riders or ((),) * self.players)

    def rule(self, name: str) -> str:
        """The value of a house rule."""
        return _house_rules(self.house)[name]

    # Set-up

    @staticmethod
    def start(
        players: int | None = None,
        minority: str = "off",
        *,
        starts: str | None = None,
        targets: str | None = None,
        variant: str = "crossing",
        house: str = "",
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
        rule = (
            minority
            if minority == "off"
            else f"{minority}:{str(_all_controllers(house)) * players}"
        )
        fields = f"{rows} {targets} 1 0 {rule}"
        position = Position.parse(f"{fields} {_house_text(house)}")
        if position.winner is not None:
            raise NotationError("targets: the set-up is already won")
        if variant not in ("crossing", "advanced"):
            raise NotationError("variant: it is crossing or advanced")
        if variant == "crossing":
            return position
        foremost = [
            sorted(sorted(RINGS[start]), key=STEPS[target].__getitem__)[:2]
            for start, target in zip(starts, targets, strict=True)
        ]
        return Position.parse(f"{fields} {_riders_text(foremost)} {position.house}")

    @property
    def players(self) -> int:
        return len(self.targets)

    # A turn

    @property
    def mover(self) -> int:
        return (self.turn - 1) % self.players

    @property
    def actions_left(self) -> int:
        """By the rulebook, turn 1 allows one action, and each later turn one more, up to four."""
        allowance = min(int(self.rule("opening")) + self.turn - 1, int(self.rule("actions")))
        return allowance - self.actions_used

    def counts(self, tower: str) -> tuple[int, ...]:
        """How many routers each seat has on the tower's ring."""
        ring = [self.cells[cell] for cell in RINGS[tower]]
        return tuple(ring.count(seat) for seat in range(self.players))

    def is_free(self, tower: str) -> bool:
        """The mover has a router there, no single opponent has more, and none has claimed it."""
        theirs = list(self.counts(tower))
        own = theirs.pop(self.mover)
        if own == 0 or self.claimant(tower) not in (None, self.mover):
            return False
        if self.rule("safe") == "on" and self._seats_at_home(tower) - {self.mover}:
            return False
        if self.rule("majority") == "strict":
            return all(count < own for count in theirs)
        return self.rule("majority") == "none" or all(count <= own for count in theirs)

    def _seats_at_home(self, tower: str) -> set[int]:
        """Those that have a router on this ring which is also on their target's."""
        here = ((cell, self.cells[cell]) for cell in RINGS[tower])
        return {
            seat for cell, seat in here if seat is not None and cell in RINGS[self.targets[seat]]
        }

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
        if action.places:
            return self._may_ride(action.places)
        if action == END:
            return self.actions_used >= 1 or not any(self.is_free(tower) for tower in TOWERS)
        return self.is_free(action.name[0]) or self.can_buy(action.name[0])

    def legal_actions(self) -> list[Action]:
        mine, routers = self.riders[self.mover], [c for c in range(54) if self.cells[c] is not None]
        claimed = [tower for tower in TOWERS if self.claimant(tower) is not None]
        tried = chain(product(mine, [*routers, *TOWERS]), product(mine, claimed, routers))
        return sorted(filter(self.is_legal, [*ACTIONS, *starmap(_ride, tried)]), key=int)

    def play(self, action: Action | SupportsIndex | str) -> "Position":
        action = _read_action(action)
        if not self.is_legal(action):
            raise IllegalActionError(f"{action} is illegal in {self}")
        if action == END:
            return self._next_turn()
        after = self._ridden(action.places) if action.places else self._turned(*action.name)
        return after._next_turn() if after.actions_left == 0 and after.winner is None else after

    def _turned(self, tower: str, sign: str) -> "Position":
        after = self if self.is_free(tower) or self.paid else self._spend_controller()
        ring, cells = RINGS[tower], list(self.cells)
        goes: dict[Place, Place] = {}
        for place, cell in enumerate(ring):
            goes[cell] = to = ring[(place + (1 if sign == "+" else -1)) % 6]
            cells[to] = self.cells[cell]
        return replace(after._carried(goes), cells=tuple(cells), actions_used=self.actions_used + 1)

    def _spend_controller(self) -> "Position":
        controllers = list(self.controllers)
        controllers[self.mover] -= 1
        return replace(self, controllers=tuple(controllers), paid=self.minority == "turn")

    def _next_turn(self) -> "Position":
        held = (1,) * self.players if self.rule("controllers") == "each" else self.controllers
        return replace(self, turn=self.turn + 1, actions_used=0, paid=False, controllers=held)

    # Riders

    def claimant(self, tower: str) -> int | None:
        return next((seat for seat, places in enumerate(self.riders) if tower in places), None)

    def _is_bare(self, cell: int, seat: int | None) -> bool:
        """Whether the seat has a router there that carries no rider."""
        return seat is not None and self.cells[cell] == seat and cell not in self.riders[seat]

    def _is_joined(self, cell: int, other: int) -> bool:
        reached = {cell}
        own = [side for side in SIDES if all(self.cells[end] == self.mover for end in side)]
        for _ in range(5):
            reached = reached.union(*(side for side in own if side & reached))
        return other in reached

    def _may_claim(self, cell: int, tower: str) -> bool:
        counts = list(self.counts(tower))
        own = counts.pop(self.mover)
        return cell in RINGS[tower] and all(own > theirs for theirs in counts)

    def _may_ride(self, places: list[Place]) -> bool:
        match places if places[0] in self.riders[self.mover] else None:
            case [int(cell), int(to)]:
                return self._is_bare(to, self.mover) and self._is_joined(cell, to)
            case [int(cell), str(tower)]:
                return self.claimant(tower) is None and self._may_claim(cell, tower)
            case [int(cell), str(tower), int(to)] if self.claimant(tower) != self.mover:
                return self._is_bare(to, self.claimant(tower)) and self._may_claim(cell, tower)
            case [str(), int(to)]:
                return self.actions_used == 0 and self._is_bare(to, self.mover)
        return False

    def _ridden(self, places: list[Place]) -> "Position":
        """The rider at each place goes to the next. A withdrawal takes the whole turn."""
        cost = self.actions_left if isinstance(places[0], str) else 1
        return replace(self._carried(dict(pairwise(places))), actions_used=self.actions_used + cost)

    def _carried(self, goes: dict[Place, Place]) -> "Position":
        riders = (_in_order([goes.get(at, at) for at in places]) for places in self.riders)
        return replace(self, riders=tuple(riders))

    # The end

    @cached_property
    def winner(self) -> int | None:
        """The first seat, counting from the mover, with enough routers on its target's ring."""
        goal = int(self.rule("goal"))
        for later in range(self.players):
            seat = (self.mover + later) % self.players
            if sum(self.cells[cell] == seat for cell in RINGS[self.targets[seat]]) >= goal:
                return seat
        return None

    # Notation

    def __str__(self) -> str:
        letters = ["." if seat is None else SEATS[seat] for seat in self.cells]
        rows = "/".join("".join(letters[cell] for cell in row) for row in ROWS)
        rule = self.minority
        if rule != "off":
            rule += ":" + "".join(map(str, self.controllers)) + ("!" if self.paid else "")
        riders = f" {_riders_text(self.riders)}" if self.variant == "advanced" else ""
        counters = f"{self.turn} {self.actions_used}"
        return f"{rows} {self.targets} {counters} {rule}{riders} {self.house}".strip()

    @staticmethod
    def parse(text: str) -> "Position":
        """Reads position text in its written form, in either case and with any spacing."""
        if not isinstance(text, str):
            raise TypeError(f"a position must be a string, not {type(text).__name__}")
        rows = "/".join(f"[.a-f]{{{length}}}" for length in ROW_LENGTHS)
        rule = r"(?:off|(turn|action):([0-3]+)(!?))"
        place = "(?:[1-4]?[0-9]|5[0-3]|[a-s])"
        listed = rf"(?:-|{place}(?:,{place})*)"
        form = (
            rf"({rows}) ([a-s]{{1,6}}) ([0-9]{{1,10}}) ([0-4]) {rule}(?: ({listed}(?:/{listed})*))?"
        )
        words = text.lower().split()
        house = _house_text(words.pop()) if words and "=" in words[-1] else ""
        fields = re.fullmatch(form, " ".join(words))
        if fields is None:
            raise NotationError(f"{text!r} is not position text")
        board, targets, turn, used, mode, digits, mark, riders = fields.groups()
        lists = riders.split("/") if riders else "-" * len(targets)
        letters = board.replace("/", "").upper()
        position = Position(
            cells=tuple(None if letter == "." else SEATS.index(letter) for letter in letters),
            targets=targets,
            turn=int(turn),
            actions_used=int(used),
            minority=mode or "off",
            controllers=tuple(map(int, digits or "0" * len(targets))),
            paid=bool(mark),
            riders=tuple(_in_order(_places(re.findall(r"\w+", names))) for names in lists),
            variant="advanced" if riders else "crossing",
            house=house,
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
        most = _all_controllers(self.house)
        if max(self.controllers) > most or (self.minority == "off" and most != 2):
            raise NotationError("minority rule: it does not go with the house rule controllers")
        if self.rule("controllers") == "each":
            may_lack = self.paid if self.minority == "turn" else self.actions_used > 0
            lacking = [seat for seat, count in enumerate(self.controllers) if count == 0]
            if lacking and not (may_lack and lacking == [self.mover]):
                raise NotationError("minority rule: a seat gets its controller back")
        could_have_paid = self.actions_used > 0 and self.controllers[self.mover] < most
        if self.paid and not (self.minority == "turn" and could_have_paid):
            raise NotationError("minority rule: no controller can have been spent in this turn")
        everywhere = list(chain(*self.riders))
        if len(self.riders) != self.players or len(set(everywhere)) < len(everywhere):
            raise NotationError("riders: give each seat's, and no place twice")
        for seat, places in enumerate(self.riders):
            if len(places) > 6 or any(self.cells[c] != seat for c in places if isinstance(c, int)):
                raise NotationError("riders: a seat has six at most, on its routers and on towers")
        if self.variant == "advanced" and self.minority == "turn":
            raise NotationError("minority rule: Crossing Advanced has no mode turn")


def _in_order(places: Iterable[Place]) -> tuple[Place, ...]:
    return tuple(sorted(places, key=lambda place: (isinstance(place, str), place)))


def _riders_text(riders: Iterable[Iterable[Place]]) -> str:
    return "/".join(",".join(map(str, places)) or "-" for places in riders)


# The standoff rule


def _steps(target: str) -> dict[int, int]:
    """For each cell, the fewest steps across sides of cells that lead on to the target's ring."""
    steps = dict.fromkeys(RINGS[target], 0)
    while len(steps) < 54:
        count = max(steps.values()) + 1
        border = [cell for side in SIDES if side & set(steps) for cell in side]
        steps = dict.fromkeys(border, count) | steps
    return steps


STEPS = {tower: _steps(tower) for tower in TOWERS}


def pips(position: Position, seat: int = 0) -> int:
    steps = STEPS[position.targets[_read_number(seat, "seat", 0, position.players - 1)]]
    each = sorted(steps[cell] for cell, owner in enumerate(position.cells) if owner == seat)
    return sum(each[: int(position.rule("goal"))])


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
        if self.position.rule("komi") != "0" and self._mode != "nearest":
            raise SettingError("house rules: komi needs the standoff rule nearest")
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
        records = [self.records[0] + int(self.position.rule("komi")), *self.records[1:]]
        ranks = [(record, self._set_in(seat)) for seat, record in enumerate(records)]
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
    if isinstance(action, str):
        found = Action("".join(action.lower().replace("→", ">").split()))
    else:
        found = _actions().get(_read_number(action, "an action's id", 0, 2**32), Action(""))
    if found not in _ids():
        raise NotationError(f"{action!r} is not an action")
    return found


def perft(position: Position, depth: int) -> int:
    """The number of legal sequences of exactly `depth` actions."""
    if _read_number(depth, "depth", 0, 64) == 0:
        return 1
    return sum(perft(position.play(action), depth - 1) for action in position.legal_actions())
