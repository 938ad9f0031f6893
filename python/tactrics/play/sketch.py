"""A position as an editor holds it, which need not be a legal one yet."""

from dataclasses import dataclass, replace

from tactrics._util.language import tr, trn
from tactrics.errors import NotationError
from tactrics.game import SEATS, TOWERS, Game, Position, Rules

Place = int | str
"""A cell, or a tower's letter."""
ROWS = (range(7), range(7, 16), range(16, 27), range(27, 38), range(38, 47), range(47, 54))
_ROUTERS = 6


def checked(text: str) -> Position:
    """The position, or else an error. The faults that editing brings are told in any language."""
    board, targets, *_ = [*text.split(), "", ""]
    for seat in SEATS[: len(targets)] if board.count("/") == len(ROWS) - 1 else ():
        if (count := board.upper().count(seat)) != _ROUTERS:
            raise NotationError(
                trn(
                    "{seat} has {count} router, and needs 6.",
                    "{seat} has {count} routers, and needs 6.",
                    count,
                    seat=seat,
                )
            )
    return Position.parse(text)


def checked_start(text: str) -> Position:
    if (winner := (position := checked(text)).winner) is not None:
        raise NotationError(
            tr("{seat} is already home, so there is nothing to play.", seat=SEATS[winner])
        )
    return position


def game_from(position: Position, rules: Rules) -> Game:
    """A game from an edited position. Komi needs the rule `nearest`, so it brings that along."""
    if "komi" in position.house and not rules.nearest_wins:
        rules = rules.replace(standoff="nearest:10")
    return Game(position, rules=rules.on(position))


@dataclass(frozen=True)
class Sketch:
    """It has what a painter reads of a `Position`."""

    cells: tuple[int | None, ...]
    targets: str
    riders: tuple[tuple[Place, ...], ...]
    turn: int
    minority: str
    house: str
    used: int = 0
    controllers: str = ""
    """As in position text. They and `used` hold until the seats, the turn or the rule change."""
    winner: None = None
    ring = staticmethod(Position.ring)

    @staticmethod
    def of(position: Position) -> "Sketch":
        given, controllers = position, str(position).split()[4].partition(":")[2]
        board = given.cells, given.targets, given.riders
        return Sketch(
            *board, given.turn, given.minority, given.house, given.actions_used, controllers
        )

    def with_counters(self, turn: int, minority: str) -> "Sketch":
        kept = self.controllers.rstrip("!") if minority == self.minority else ""
        return replace(self, turn=max(turn, 1), minority=minority, used=0, controllers=kept)

    def _without_rider(self, place: Place) -> "Sketch":
        return replace(
            self, riders=tuple(tuple(p for p in own if p != place) for own in self.riders)
        )

    def with_router(self, cell: int, seat: int | None) -> "Sketch":
        cells = (*self.cells[:cell], seat, *self.cells[cell + 1 :])
        return replace(self._without_rider(cell), cells=cells)

    def emptied(self) -> "Sketch":
        return replace(self, cells=(None,) * len(self.cells), riders=((),) * len(self.targets))

    def with_target(self, tower: str, seat: int) -> "Sketch":
        return replace(self, targets=self.targets[:seat] + tower + self.targets[seat + 1 :])

    def with_next_rider(self, place: Place) -> "Sketch":
        """A router gets its seat's rider or loses it. A tower gets each seat's in turn."""
        now = next((seat for seat, own in enumerate(self.riders) if place in own), None)
        if isinstance(place, int):
            seat = self.cells[place] if now is None else None
        else:
            seat = 0 if now is None else now + 1
        riders = self._without_rider(place).riders
        return replace(
            self, riders=tuple((*own, place) if s == seat else own for s, own in enumerate(riders))
        )

    def with_players(self, players: int) -> "Sketch":
        """A new seat has no routers yet."""
        if players == len(self.targets):
            return self
        cells = tuple(None if seat is None or seat >= players else seat for seat in self.cells)
        targets = (self.targets + Position.start(players).targets[len(self.targets) :])[:players]
        return replace(
            self,
            cells=cells,
            targets=targets,
            riders=(*self.riders, *[()] * players)[:players],
            controllers="",
        )

    def __str__(self) -> str:
        letters = ["." if seat is None else SEATS[seat] for seat in self.cells]
        board = "/".join("".join(letters[row.start : row.stop]) for row in ROWS)
        usual = Rules(minority="action", house=self.house).start().controllers[0]
        controllers = self.controllers or str(usual) * len(self.targets)
        rule = "off" if self.minority == "off" else f"{self.minority}:{controllers}"

        def order(place: Place) -> int:
            return place if isinstance(place, int) else len(letters) + TOWERS.index(place)

        riders = "/".join(",".join(map(str, sorted(own, key=order))) or "-" for own in self.riders)
        fields = [board, self.targets, str(self.turn), str(self.used), rule]
        if any(self.riders):
            fields.append(riders)
        return " ".join([*fields, self.house]).strip()
