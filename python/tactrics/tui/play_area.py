"""The widget in which people play: the board with its lines of text, its buttons and its keys.

A screen holds one, fills its side, and hooks into it. The screen has the keys of `SCREEN_KEYS`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget

from tactrics._util.language import tr
from tactrics.coach.advice import danger
from tactrics.coach.profile import SPEEDS
from tactrics.errors import IllegalActionError
from tactrics.game import TOWERS, Action, Game
from tactrics.play.draft import END
from tactrics.play.messages import Command, Confirm, Event, Play, Redo, Undo
from tactrics.play.seated import SeatedGame
from tactrics.tui.board import Board
from tactrics.tui.dialogs import Choice
from tactrics.tui.hand import Hand
from tactrics.tui.looks import harmless
from tactrics.tui.painting import Place
from tactrics.tui.panels import Caption, Moves, button
from tactrics.tui.playback import Playback
from tactrics.tui.shell import Shell

SCREEN_KEYS: list[BindingType] = [("enter", "confirm"), ("t", "hint"), ("escape", "menu")]


def _nothing(*_: object) -> None:
    pass


@dataclass
class Hooks:
    changing: Callable[[], object] = _nothing
    """The game has changed, and is about to be drawn."""
    changed: Callable[[], object] = _nothing
    drawn: Callable[[], object] = _nothing
    """Also after each step of the playback."""
    report: Callable[[list[Event]], object] = _nothing
    """It tells of the events that the board does not show."""
    status: Callable[[], Text | None] = _nothing
    advice: Callable[[], str | None] = _nothing
    refusal: Callable[[Command | None], str | None] = _nothing
    """Why nobody may give this command here. An empty text refuses in silence."""
    is_contest: bool = False
    """Whether somebody can lose here, and so deserves a warning."""


class PlayArea(Vertical, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        *((f"{tower},{tower.upper()}", f"choose('{tower}')") for tower in TOWERS),
        *((arrow, f"step('{arrow}')") for arrow in ("left", "right", "up", "down")),
        *((str(number), f"put({number})") for number in range(1, 7)),
        ("plus,equals_sign,full_stop", "clockwise"),
        ("minus,comma", "anticlockwise"),
        ("tab", "flip"),
        ("space", "turn"),
        ("asterisk,greater_than_sign,slash", "pick"),
        ("escape", "drop"),
        ("u,backspace,ctrl+z", "undo"),
        ("y,ctrl+y", "redo"),
        ("w", "replay"),
        ("x,end", "skip"),
        ("z", "speed"),
        ("left_square_bracket", "look(-1)"),
        ("right_square_bracket", "look(1)"),
        ("pageup", "look_turn(-1)"),
        ("pagedown", "look_turn(1)"),
    ]
    if TYPE_CHECKING:
        app: Shell

    def __init__(self, session: SeatedGame, hooks: Hooks) -> None:
        super().__init__()
        self.session, self._hooks = session, hooks
        self.hand, self.playback = Hand(session), Playback(session, self, self.draw)
        self.board, self.moves = Board(self.hand.scene()), Moves()
        self.status, self.message = Caption(id="status"), Caption(id="message")
        self.side: Sequence[Widget] = ()

    def compose(self) -> ComposeResult:
        yield self.status
        yield Horizontal(self.board, Vertical(*self.side, id="side"), id="table")
        yield self.message
        yield Horizontal(*self.buttons(), classes="buttons")

    def buttons(self) -> Iterator[Widget]:
        yield button("↺ -", "focused.anticlockwise")
        yield button("↻ +", "focused.clockwise")
        yield button(tr("Confirm ⏎"), "confirm", primary=True)
        yield button(tr("Undo u"), "focused.undo")
        yield button(tr("Redo y"), "focused.redo")
        yield button(tr("Hint t"), "hint")
        yield button(tr("Rules ?"), "app.rules")
        yield button(tr("Menu Esc"), "menu")

    # Showing

    def changed(self, arriving: Action | None = None) -> None:
        """Shows the game after a change, by the rotation `arriving` if there is one."""
        self._hooks.changing()
        self.playback.skip(arriving)
        self._hooks.changed()

    def draw(self, arriving: Action | None = None) -> None:
        playback, self.hand.picked = self.playback, ()
        source = playback if playback.lag else self.hand
        self.board.show(source.scene(), arriving)
        self.status.show(self._hooks.status() or source.status())
        self._advise()
        # The list must not tell what the board has yet to show.
        game = self.session.game if playback.is_looking_back else playback.game
        self.show_moves(game)
        self._hooks.drawn()

    def show_moves(self, game: Game) -> None:
        self.moves.show(game.turns(), self.session.seats, self.playback.shown, {})

    def _advise(self) -> None:
        self.message.show(self._hooks.advice() or self.playback.advice() or self.hand.advice())

    def say(self, text: str) -> None:
        self.message.show(Text(harmless(text), "bold"))

    def is_ready(self) -> bool:
        """Whether the board shows the game as it stands. If not, it is made to."""
        if was_behind := self.playback.lag > 0:
            self.playback.skip()
        return not was_behind

    # Commands

    def _is_refused(self, command: Command | None) -> bool:
        cause = self._hooks.refusal(command)
        if cause is None and not self.session.people:
            cause = tr("Only bots play in this game.")
        if cause:
            self.say(cause)
        return cause is not None

    def attempt(self, command: Command, seat: int | None = None) -> None:
        """Applies a person's command, or shows why it cannot be."""
        if self._is_refused(command):
            return
        try:
            events = self.session.apply(self.hand.person if seat is None else seat, command)
        except IllegalActionError as error:
            self.say(str(error))
            return
        if isinstance(command, Confirm) or self.hand.chosen.places:
            self.hand.chosen = END
        self.changed(Action(command.action) if isinstance(command, Play) else None)
        self._hooks.report(events)

    def confirm(self) -> None:
        if self.is_ready():
            self.attempt(Confirm())

    def action_undo(self) -> None:
        self.attempt(Undo())

    def action_redo(self) -> None:
        self.attempt(Redo())

    # Towers

    def choose(self, action: Action) -> None:
        self.pick(())
        self.is_ready()
        if action != self.hand.chosen and self.session.awaits_person:
            self.hand.chosen = action
            self.board.show(self.hand.scene())
            self._advise()

    def action_choose(self, tower: str) -> None:
        if not (self.hand.picked and self._go_to(tower)):
            self.choose(Action(tower + ("-" if self.hand.chosen.clockwise is False else "+")))

    def action_step(self, arrow: str) -> None:
        self.pick(())
        if tower := self.hand.tower_towards(arrow):
            self.action_choose(tower)

    def action_flip(self) -> None:
        if self.hand.chosen.tower:
            self.choose(Action(int(self.hand.chosen) ^ 1))

    def action_clockwise(self) -> None:
        self._turn("+")

    def action_anticlockwise(self) -> None:
        self._turn("-")

    def action_turn(self) -> None:
        if not self.hand.chosen.places:
            self._turn("-" if self.hand.chosen.clockwise is False else "+")
        elif self.is_ready():
            self.attempt(Play(self.hand.chosen))

    def _turn(self, sign: str) -> None:
        hand, session, before = self.hand, self.session, self.session.position
        if not self.is_ready() or self._is_refused(None):
            return
        if hand.chosen.tower is None:
            self.say(tr("Choose a tower first: type its letter, or click it."))
            return
        hand.chosen = action = Action(hand.chosen.tower + sign)

        def play() -> None:
            if session.position == before:
                self.attempt(Play(action))

        try:
            costs = session.cost(hand.person, action)
        except IllegalActionError as error:
            self.say(str(error))
            return
        is_careful, end = (
            self._hooks.is_contest and self.app.profile.is_careful,
            before.play(action),
        )
        if is_careful and end.winner is not None and (warning := danger(end, before.mover)):
            options = [(tr("Think again"), _nothing), (tr("Do it anyway"), play)]
            if self.screen.is_active:
                self.app.push_screen(Choice(warning, options))
        elif not costs:
            play()
        elif self.screen.is_active:
            question = tr("{action} costs a controller, which buys this one action.", action=action)
            if before.minority == "turn":
                question = tr(
                    "{action} costs a controller, which buys the rest of this turn.", action=action
                )
            self.app.push_screen(
                Choice(question, [(tr("Spend it"), play), (tr("Keep it"), _nothing)])
            )

    # Riders

    def pick(self, places: tuple[Place, ...]) -> None:
        if places != self.hand.picked:
            self.hand.picked, self.hand.chosen = places, END
            self.board.show(self.hand.scene())
            self._advise()

    def _go_to(self, place: Place | None) -> bool:
        """Says whether the rider in hand, or with none a rider, can take that step."""
        picked = self.hand.picked
        if place is None or (action := self.hand.rides(picked).get(place)) is None:
            return False
        if action.places == (*picked, place):
            self.attempt(Play(action))
        else:
            self.pick((*picked, place))
        return True

    def action_pick(self) -> None:
        self.is_ready()
        riders: list[tuple[Place, ...]] = [(place,) for place in self.hand.rides(())]
        if riders:
            held = self.hand.picked[:1]
            self.pick([*riders, ()][riders.index(held) + 1 if held else 0])
        elif any(self.session.position.riders):
            self.say(tr("No rider of yours can move now."))

    def action_put(self, number: int) -> None:
        cells = [place for place in self.board.scene.offered if isinstance(place, int)]
        if number <= len(cells):
            self._go_to(cells[number - 1])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """With no rider in hand, Esc is the screen's."""
        return action != "drop" or bool(self.hand.picked)

    def action_drop(self) -> None:
        self.pick(())

    def on_board_pointed(self, event: Board.Pointed) -> None:
        hand = self.hand
        if hand.picked:
            if event.button and not self._go_to(event.place):
                other = event.rider if (event.rider,) != hand.picked else None
                self.pick(())
                self._go_to(other)
            return
        if (
            event.button
            and event.rider is not None
            and self.is_ready()
            and self._go_to(event.rider)
        ):
            return
        again = event.action.tower == hand.chosen.tower and self.board.scene.chosen is not None
        if again or event.button:
            self.choose(event.action)
        if again and event.button:
            self.action_turn()

    # Playback

    def action_speed(self) -> None:
        speeds = list(SPEEDS)
        with self.app.remembering() as profile:
            profile.speed = speeds[(speeds.index(profile.speed) + 1) % len(speeds)]
        self.say(tr("Speed: {speed}", speed=tr(profile.speed)))

    def action_skip(self) -> None:
        self.playback.skip()

    def action_replay(self) -> None:
        self.playback.replay()

    def action_look(self, step: int) -> None:
        self.playback.look(step)

    def action_look_turn(self, step: int) -> None:
        self.playback.look_turn(step)

    def on_moves_picked(self, event: Moves.Picked) -> None:
        self.playback.show(event.turn.first + len(event.turn.actions), stay=True)

    def on_moves_scrolled(self, event: Moves.Scrolled) -> None:
        self.playback.look_turn(event.turns)
