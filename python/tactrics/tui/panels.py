"""The widgets beside the board. Users' text reaches them as `Text`, never as markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import wrap

from rich.text import Text
from textual import events
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button
from textual.widgets.button import ButtonVariant

from tactrics import _native
from tactrics._util.language import tr
from tactrics.game import Game, Turn
from tactrics.play import wording
from tactrics.play.even import has_even_start
from tactrics.play.seats import Seat
from tactrics.tui.looks import PAINTS, chip, harmless

_SIDE_WIDTH = 27


class Caption(Widget):
    """Text whose change needs no new layout, which keeps keys quick."""

    text = Text()

    def show(self, text: Text | str) -> None:
        shown = Text(harmless(text)) if isinstance(text, str) else text
        if shown != self.text:
            self.text = shown
            self.refresh()

    def render(self) -> Text:
        return self.text


def button(label: str, action: str, primary: bool = False) -> Button:
    """A button for an action, by default one of the screen's. It takes no focus, and so no keys."""
    owner, _, name = action.rpartition(".")
    look: ButtonVariant = "primary" if primary else "default"
    made = Button(Text(label), look, id=name, action=f"{owner or 'screen'}.{name}", compact=True)
    made.can_focus, made.active_effect_duration = False, 0
    return made


def seat_table(game: Game, seats: list[Seat], in_hand: int | None, tells: bool = True) -> Text:
    """Each seat with its distance from home, its pips, its record and its controllers.

    Unless it `tells`, it keeps the distances to itself.
    """
    position = game.position
    ready, buys = _native.tables_ready(position), position.minority != "off"
    has_rule = game.clock is not None
    most = max(game.start.controllers) if position.house else 2
    slots, heading = max(most, 1), tr("to go pips")
    if has_rule:
        heading += " " + tr("best")
    if buys:
        heading += " ◆".ljust(1 + slots)
    rows = [Text(heading.rjust(_SIDE_WIDTH), "dim")]
    for index, seat in enumerate(seats):
        to_go = "…" if tells else "?"
        if ready and tells:
            to_go = str(_native.distance(position, index))
        figures = f"{to_go:>3}{_native.pips(position, index):5}"
        if has_rule:
            figures += f"{game.records[index]:5}"
        if buys:
            figures += " " + ("◆" * position.controllers[index]).ljust(slots, "◇")
        row = Text.assemble("▶" if index == in_hand else " ", chip(seats, index))
        row.append(f" {seat.label}", "bold" if index == in_hand else "")
        row.truncate(_SIDE_WIDTH - len(figures), pad=True)
        rows.append(row.append(figures))
    return Text("\n", no_wrap=True).join(rows)


def house_lines(game: Game) -> list[str]:
    """What is ours in this game, as lines of the side panel."""
    lines = [tr("Even start (ours)")] if has_even_start(game) else []
    if house := game.start.house:
        lines += wrap(tr("House: {rules}", rules=house.replace(",", " ")), _SIDE_WIDTH - 1)
    return lines


def chance_bar(seats: list[Seat], seat: int, chance: float) -> Text:
    """With two seats the bar is always A's, so that it does not jump with every turn."""
    if len(seats) == 2 and seat == 1:
        seat, chance = 0, 1 - chance
    filled, other = round(16 * chance), PAINTS[seats[1].colour] if len(seats) == 2 else "#777777"
    bar = [("█" * filled, PAINTS[seats[seat].colour]), ("▒" * (16 - filled), f"{other} on #999999")]
    return Text.assemble(" ", chip(seats, seat), " ", *bar, f"{chance:5.0%}")


class Moves(Widget):
    """The turns around the current one."""

    @dataclass
    class Picked(Message):
        turn: Turn

    _turns: Sequence[Turn] = ()
    _played = 0

    @dataclass
    class Scrolled(Message):
        turns: int

    def show(
        self, turns: Sequence[Turn], seats: list[Seat], played: int, marks: dict[int, str]
    ) -> None:
        """`played` actions are on the board; `marks` follow the turns with those numbers."""
        self._turns, self._seats, self._played, self._marks = turns, seats, played, marks
        self.refresh()

    def _shown(self) -> Sequence[Turn]:
        current, height = sum(turn.first < self._played for turn in self._turns), self.size.height
        top = max(0, min(current - height // 2, len(self._turns) - height))
        return self._turns[top : top + height]

    def render(self) -> Text:
        rows = []
        for position, actions, first in self._shown():
            row = Text.assemble((f"{position.turn:3} ", "dim"), chip(self._seats, position.mover))
            for number, action in enumerate(actions, first + 1):
                look = (
                    "reverse" if number == self._played else "dim" if number > self._played else ""
                )
                row.append(" ").append(wording.actions([action]), look)
            rows.append(row.append(" " + self._marks.get(position.turn, ""), "bold"))
        return Text("\n", no_wrap=True).join(rows)

    def on_click(self, event: events.Click) -> None:
        for turn in self._shown()[max(event.y, 0) :][:1]:
            self.post_message(self.Picked(turn))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(self.Scrolled(-1))

    def on_mouse_scroll_down(self) -> None:
        self.post_message(self.Scrolled(1))


def turn_end(turns: Sequence[Turn], played: int, step: int) -> int:
    """The actions up to the end of the turn before or after the place `played`."""
    ends = [0, *(turn.first + len(turn.actions) for turn in turns)]
    if step < 0:
        return max((end for end in ends if end < played), default=0)
    return min((end for end in ends if end > played), default=played)


class Graph(Widget):
    """One seat's winning chance through a game, from 0 at the foot to 1 at the top."""

    _chances: Sequence[float | None] = ()
    _current = 0

    def show(self, chances: Sequence[float | None], current: int) -> None:
        self._chances, self._current = chances, current
        self.refresh()

    def render(self) -> Text:
        (width, height), count, text = self.size, len(self._chances), Text(no_wrap=True)
        turns = [column * count // width for column in range(width if count else 0)]
        cursor = min(turns, key=lambda turn: abs(turn - self._current), default=0)
        for floor in reversed(range(height)):
            for turn in turns:
                eighths = round(8 * ((self._chances[turn] or 0) * height - floor))
                text.append(
                    " ▁▂▃▄▅▆▇█"[max(0, min(eighths, 8))], "#f58a1f" if turn == cursor else ""
                )
            text.append("\n" if floor else "")
        return text
