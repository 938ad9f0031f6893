"""The screen on which people play: choosing towers, turning them, taking back and confirming."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical

from tactrics._checks import TOWERS
from tactrics._native import Action
from tactrics._text import counted
from tactrics.errors import IllegalActionError
from tactrics.session import (
    Command,
    Confirm,
    Event,
    Play,
    Redo,
    Session,
    Undo,
    _wording,
    recent_turns,
)
from tactrics.tui import wording
from tactrics.tui.board import Board
from tactrics.tui.dialogs import Choice
from tactrics.tui.looks import chip
from tactrics.tui.painting import Scene
from tactrics.tui.panels import Caption, button
from tactrics.tui.raster import POINTS
from tactrics.tui.shell import Page

_ARROWS = {"left": (-2, 0), "right": (2, 0), "up": (0, -1), "down": (0, 1)}


class Playing(Page):
    """Subclasses fill the side, and say what follows a change of the game."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *((f"{tower},{tower.upper()}", f"choose('{tower}')") for tower in TOWERS),
        *((key, f"step('{key}')") for key in _ARROWS),
        ("plus,equals_sign,full_stop", "clockwise"),
        ("minus,comma", "anticlockwise"),
        Binding("tab", "flip", priority=True),
        ("space", "turn"),
        ("enter", "confirm"),
        ("u,backspace,ctrl+z", "undo"),
        ("y,ctrl+y", "redo"),
        ("t", "hint"),
        ("escape", "menu"),
    ]

    replay_advice = ""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.chosen = session, Action("end")
        self.board, self.status, self.message = (
            Board(self._scene()),
            Caption(id="status"),
            Caption(id="message"),
        )

    def content(self) -> ComposeResult:
        yield self.status
        with Horizontal(id="table"):
            yield self.board
            with Vertical(id="side"):
                yield from self.side()
        yield self.message
        with Horizontal(classes="buttons"):
            yield button("↺ -", "anticlockwise")
            yield button("↻ +", "clockwise")
            yield button("Confirm ⏎", "confirm", primary=True)
            yield button("Undo u", "undo")
            yield button("Redo y", "redo")
            yield button("Hint t", "hint")
            yield button("Rules ?", "rules")
            yield button("Menu Esc", "menu")

    def side(self) -> ComposeResult:
        raise NotImplementedError

    def changed(self, arriving: Action | None = None) -> None:
        """Shows the game after a change, by the rotation `arriving` if there is one."""
        self.draw(arriving)

    def draw(self, arriving: Action | None = None) -> None:
        self.board.show(self._scene(), arriving)
        self.status.show(self._status())
        self.message.show(self._advice())

    def is_ready(self) -> bool:
        """Whether the board shows the game as it stands. If not, it is made to."""
        return True

    def _scene(self) -> Scene:
        session = self.session
        inviting = session.awaits_person and not session.unconfirmed
        turns = recent_turns(session.game, session.people, session.unconfirmed)
        turns = session.game.turns()[-1:] if session.is_over else turns
        if inviting and self.chosen.tower:  # a whole round's marks would crowd the arrows
            turns = turns[-1:]
        has_acted = session.awaits_person and (session.position.actions_used or session.unconfirmed)
        return Scene(
            session.position,
            tuple(seat.colour for seat in session.seats),
            inviting,
            self.chosen if inviting else None,
            tuple(turns),
            turns[0].position if turns and not has_acted else None,
        )

    def _status(self) -> Text:
        session, position = self.session, self.session.position
        if session.is_over:
            return Text(f" {_wording.ending(session)}", "bold")
        index, left = session.seat_in_hand, 0 if session.unconfirmed else position.actions_left
        used = (
            session.game.positions[-2].actions_used + 1
            if session.unconfirmed
            else position.actions_used
        )
        seat = session.seats[index]
        cap = session.game.max_turns
        last = "" if cap is None else f" of {session.game.start.turn + cap - 1}"
        return Text.assemble(
            f" Turn {position.turn - session.unconfirmed}{last}  ",
            chip(session.seats, index),
            (f" {seat.label} {'to move' if session.awaits_person else 'is playing'}  ", "bold"),
            f"{'● ' * left}{'○ ' * used} {counted(left, 'action')} left",
            ", minority paid for" * position.paid,
        )

    def _advice(self) -> str:
        session, tower = self.session, self.chosen.tower
        if not session.awaits_person:
            return ""
        if session.unconfirmed and session.game.outcome:
            return "This turn ends the game. Confirm it with Enter, or take an action back with u."
        if session.unconfirmed:
            return "Confirm the turn with Enter, or take an action back with u."
        if all(action.tower is None for action in session.position.legal_actions()):
            return "No tower is free: pass with Enter."
        if tower is None and (turns := self.board.scene.marked):
            return f"{wording.recent(list(turns))}. Choose a tower like (j){self.replay_advice}."
        if tower is None:
            return "Choose a free tower, shown as (j): type its letter, use the arrows, or click."
        try:
            price = "; it costs a controller" * session.cost(self.person, self.chosen)
        except IllegalActionError as error:
            return f"Tower {tower} is locked: {str(error).partition(': ')[2]}."
        return f"Tower {tower}: + turns it clockwise, - anticlockwise{price}."

    @property
    def person(self) -> int:
        """Whom the keys speak for: the person in hand, or else the first at the board."""
        session = self.session
        return (
            session.people[0]
            if session.people and not session.awaits_person
            else session.seat_in_hand
        )

    def _cost(self, action: Action) -> int:
        self._check_somebody_plays()
        return self.session.cost(self.person, action)

    def _check_somebody_plays(self) -> None:
        if not self.session.people:
            raise IllegalActionError("Only bots play in this game.")

    def attempt(self, command: Command, seat: int | None = None) -> None:
        """Applies a person's command, or shows why it cannot be."""
        try:
            self._check_somebody_plays()
            events = self.session.apply(self.person if seat is None else seat, command)
        except IllegalActionError as error:
            self.message.show(Text(str(error), "bold"))
        else:
            if isinstance(command, Confirm) or self.chosen.places:
                self.chosen = Action("end")
            self.changed(Action(command.action) if isinstance(command, Play) else None)
            self.report(events)

    def report(self, events: list[Event]) -> None:
        """Tells of the events that the board does not show."""

    def choose(self, action: Action) -> None:
        self.is_ready()
        if action != self.chosen and self.session.awaits_person:
            self.chosen = action
            self.board.show(self._scene())
            self.message.show(self._advice())

    def action_choose(self, tower: str) -> None:
        self.choose(Action(tower + "+-"[self.chosen.clockwise is False]))

    def action_step(self, key: str) -> None:
        (x, y), (dx, dy) = (
            POINTS[self.chosen.tower or "j"],
            _ARROWS[key] if self.chosen.tower else (0, 0),
        )
        # Rows are staggered, so a step up or down zigzags.
        near = [t for t in TOWERS if POINTS[t][1] == y + dy and abs(POINTS[t][0] - x - dx) <= 1]
        if near:
            self.action_choose(near[-(y % 2)])

    def action_flip(self) -> None:
        if self.chosen.tower:
            self.choose(Action(int(self.chosen) ^ 1))

    def action_clockwise(self) -> None:
        self._turn("+")

    def action_anticlockwise(self) -> None:
        self._turn("-")

    def action_turn(self) -> None:
        if not self.chosen.places:
            self._turn("+-"[self.chosen.clockwise is False])
        elif self.is_ready():
            self.attempt(Play(self.chosen))

    def _turn(self, sign: str) -> None:
        if not self.is_ready():
            return
        if self.chosen.tower is None:
            self.message.show(Text("Choose a tower first: type its letter, or click it.", "bold"))
            return
        self.chosen = action = Action(self.chosen.tower + sign)
        session, before = self.session, self.session.position

        def play() -> None:
            if session.position == before:
                self.attempt(Play(action))

        try:
            costs = self._cost(action)
        except IllegalActionError as error:
            self.message.show(Text(str(error), "bold"))
            return
        if not costs:
            play()
        elif self.is_active:
            buys = "the rest of this turn" if before.minority == "turn" else "this one action"
            question = f"{action} costs a controller, which buys {buys}."
            self.app.push_screen(Choice(question, [("Spend it", play), ("Keep it", lambda: None)]))

    def on_board_pointed(self, event: Board.Pointed) -> None:
        self.pointed(event)

    def pointed(self, event: Board.Pointed) -> None:
        again = event.action.tower == self.chosen.tower
        again &= self.board.scene.chosen is not None
        if again or event.button:
            self.choose(event.action)
        if again and event.button:
            self.action_turn()

    def action_confirm(self) -> None:
        if self.is_ready():
            self.attempt(Confirm())

    def action_undo(self) -> None:
        self.attempt(Undo())

    def action_redo(self) -> None:
        self.attempt(Redo())

    def action_rules(self) -> None:
        self.app.action_rules()
