"""A position as an editor holds it, which need not be a legal one yet."""

from dataclasses import dataclass, replace

from tactrics._util.language import tr, trn
from tactrics.errors import NotationError
from tactrics.game import SEATS, TOWERS, Position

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


@dataclass(frozen=True)
class Sketch:
    """It has what a painter reads of a `Position`."""

    cells: tuple[int | None, ...]
    targets: str
    riders: tuple[tuple[Place, ...], ...]
    turn: int
    minority: str
    house: str
    winner: None = None
    ring = staticmethod(Position.ring)

    @staticmethod
    def of(position: Position) -> "Sketch":
        given = position
        return Sketch(
            given.cells, given.targets, given.riders, given.turn, given.minority, given.house
        )

    def _without_rider(self, place: Place) -> "Sketch":
        return replace(
            self, riders=tuple(tuple(p for p in own if p != place) for own in self.riders)
        )

    def with_router(self, cell: int, seat: int | None) -> "Sketch":
        cells = (*self.cells[:cell], seat, *self.cells[cell + 1 :])
        return replace(self._without_rider(cell), cells=cells)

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
            self, riders=tuple(own + (place,) * (s == seat) for s, own in enumerate(riders))
        )

    def with_players(self, players: int) -> "Sketch":
        """A new seat has no routers yet."""
        cells = tuple(None if seat is None or seat >= players else seat for seat in self.cells)
        targets = (self.targets + Position.start(players).targets[len(self.targets) :])[:players]
        return replace(
            self, cells=cells, targets=targets, riders=(*self.riders, *[()] * players)[:players]
        )

    def __str__(self) -> str:
        letters = ["." if seat is None else SEATS[seat] for seat in self.cells]
        board = "/".join("".join(letters[row.start : row.stop]) for row in ROWS)
        rules = str(Position.start(len(self.targets), self.minority, house=self.house)).split()[4:]

        def order(place: Place) -> int:
            return place if isinstance(place, int) else len(letters) + TOWERS.index(place)

        riders = "/".join(",".join(map(str, sorted(own, key=order))) or "-" for own in self.riders)
        fields = [board, self.targets, str(self.turn), "0", rules[0]]
        return " ".join([*fields, *[riders] * any(self.riders), *rules[1:]])
