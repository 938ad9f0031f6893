"""Setting a game up, with a preview."""

from collections.abc import Iterable
from contextlib import suppress
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widget import Widget
from textual.widgets import Input, Label, OptionList, Select
from textual.widgets.select import InvalidSelectValueError

from tactrics._util.language import marked, tr
from tactrics.errors import TactricsError
from tactrics.game import VARIANTS, Game, Position, Rules, preset, start_towers
from tactrics.play import cast, wording
from tactrics.play.even import EXPLANATION, from_an_even_start
from tactrics.play.seats import COLOURS, HUMAN, in_order_of_play, make_seats, usual_whos
from tactrics.play.session import Session
from tactrics.tui.board import Board
from tactrics.tui.painting import Scene
from tactrics.tui.panels import Caption, button
from tactrics.tui.shell import Page
from tactrics.tui.thinking import Thinker

_NUMBERS = "123456"
_STANDOFF_RULES = ["off", *(f"{mode}:{n}" for mode in ("nearest", "draw") for n in (10, 5, 20))]


_HOUSES = ["rulebook", "tournament"]
_EXPLANATIONS = {
    "players": marked("How many seats there are. Alone, you play against par."),
    "colour": marked("Each seat needs a colour of its own."),
    "name": marked("A name for this seat, if you like. Yours is remembered."),
    "first": marked("The seat that makes the first turn."),
    "direction": marked("The way in which the turn passes round the board."),
    "preset": marked("The rulebook's start: the seats begin in the corners."),
    "starts": marked("A tower's letter for each seat. These replace the preset's."),
    "targets": marked(
        "A tower's letter for each seat. By default each heads for the opposite tower."
    ),
}


_WORDS = (
    *(marked("human"), marked("clockwise"), marked("anticlockwise"), marked("off"), marked("turn")),
    *(
        marked("action"),
        marked("standard"),
        marked("fair"),
        marked("usual start"),
        marked("even start"),
        marked("rulebook"),
        marked("tournament"),
    ),
    *COLOURS,
)


def _label(option: str) -> str:
    if option.startswith("seat "):
        return tr("seat {number}", number=option[-1])
    return tr(option) if option in _WORDS else cast.name_of(option)


def _select(id: str, options: Iterable[str], value: str | None = None) -> Select[str]:
    pairs = [(_label(option), option) for option in options]
    return Select(pairs, value=value or pairs[0][1], allow_blank=False, compact=True, id=id)


def _row(label: str, *fields: Widget, id: str | None = None) -> Horizontal:
    return Horizontal(Label(label), *fields, classes="field seat" if id else "field", id=id)


class NewGame(Page):
    AUTO_FOCUS = "#players"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "start", priority=True),
        ("escape", "close"),
        ("down", "app.focus_next"),
        ("up", "app.focus_previous"),
    ]

    def content(self) -> ComposeResult:
        self._finder = Thinker(self)
        self.board, self.message = (
            Board(Scene(Position.start(), COLOURS[:2])),
            Caption(id="message"),
        )
        yield Label(
            " " + tr("New game: Enter starts it, Tab moves between the fields, Space opens a list"),
            id="status",
        )
        with Horizontal(id="table"):
            with Vertical(id="form"):
                yield _row(tr("Players"), _select("players", _NUMBERS, "2"))
                for number, who, colour in zip(_NUMBERS, usual_whos(6), COLOURS, strict=True):
                    name = Input(
                        placeholder=tr("name"), max_length=60, compact=True, id=f"name{number}"
                    )
                    fields = (
                        _select(f"who{number}", [HUMAN, *cast.CAST], who),
                        _select(f"colour{number}", COLOURS, colour),
                    )
                    yield _row(number, *fields, name, id=f"seat{number}")
                yield _row(tr("First"), _select("first", (f"seat {number}" for number in _NUMBERS)))
                yield _row(tr("Direction"), _select("direction", ["clockwise", "anticlockwise"]))
                yield _row(tr("Minority"), _select("minority", ["off", "turn", "action"]))
                yield _row(tr("Standoff"), _select("standoff", _STANDOFF_RULES))
                yield _row(
                    tr("Preset"),
                    _select("preset", ["standard", "fair"]),
                    _select("opening", ["usual start", "even start"]),
                )
                yield _row(
                    tr("Starts"),
                    Input(placeholder=tr("standard, or as in hc"), compact=True, id="starts"),
                )
                yield _row(
                    tr("Targets"),
                    Input(placeholder=tr("opposite, or as in lq"), compact=True, id="targets"),
                )
                yield _row(tr("Variant"), _select("variant", VARIANTS), _select("house", _HOUSES))
                start = button(tr("Start ⏎"), "start", primary=True)
                start.can_focus = True
                yield Horizontal(start, button(tr("Back Esc"), "close"), classes="buttons")
            yield self.board
        yield self.message

    def on_mount(self) -> None:
        remembered = {"name1": self.app.profile.name} | self.app.profile.setup
        for field in self._fields():
            with suppress(InvalidSelectValueError):
                field.value = remembered.get(field.id or "", field.value)
        for options in self.query(OptionList):
            self.watch(options, "highlighted", self.on_descendant_focus, init=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """In an open list, Enter picks."""
        return action != "start" or not isinstance(self.focused, OptionList)

    def _fields(self) -> list[Input | Select[str]]:
        return [field for field in self.query("Input, Select") if isinstance(field, Input | Select)]

    def _explanation(self, players: int) -> str:
        """One line on the choice that has the focus, or that an open list points at."""
        field, value = self.focused, None
        if isinstance(field, OptionList) and (option := field.highlighted_option):
            field, value = field.parent, str(option.prompt)  # type: ignore[assignment]
            value = next((word for word in (*_WORDS, *cast.CAST) if _label(word) == value), value)
        if not isinstance(field, Input | Select) or not field.id:
            return ""
        kind, value = field.id.rstrip(_NUMBERS), value or self._value(field.id)
        if kind == "preset" and value == "fair" and players > 1:
            towers = start_towers(preset(f"fair{players}"))
            return tr(
                "{preset}: the towers {towers}, from which bots win most evenly.",
                preset=f"fair{players}",
                towers=towers,
            )
        if kind == "opening":
            return tr(EXPLANATION if value == "even start" else _EXPLANATIONS["preset"])
        if kind == "who":
            return tr("A person at this keyboard.") if value == HUMAN else cast.described(value)
        if kind == "house":
            return wording.house_rules(Rules(house=value)) or tr(
                "The rulebook's game: no house rule."
            )
        if kind == "standoff":
            return wording.standoff_rule(Rules(standoff=value))
        return tr(_EXPLANATIONS.get(kind) or wording.RULES[value])

    def on_descendant_focus(self) -> None:
        around = self.focused.ancestors if self.focused else []
        for label in self.query(".field > Label"):
            label.set_class(label.parent in around, "-current")
        self._session()

    def _value(self, id: str) -> str:
        field = self.query_one(f"#{id}")
        assert isinstance(field, Input | Select)
        return str(field.value).strip()

    def _session(self) -> Session | None:
        """The game that the form describes, which the preview then shows; or else the fault."""
        players = int(self._value("players"))
        for number in _NUMBERS:
            self.query_one(f"#seat{number}").display = int(number) <= players
        first, clockwise = (
            int(self._value("first")[-1]) - 1,
            self._value("direction") == "clockwise",
        )
        columns = (
            [self._value(f"{what}{n}") for n in _NUMBERS[:players]]
            for what in ("who", "name", "colour")
        )
        if first >= players:
            self.message.show(
                tr("Seat {number} cannot start: there is no such seat.", number=first + 1)
            )
            return None
        try:
            seats = in_order_of_play(make_seats(players, *columns), first, clockwise)
            starts, targets = self._value("starts") or None, self._value("targets") or None
            if not starts and self._value("preset") == "fair" and players > 1:
                starts = start_towers(preset(f"fair{players}"))
            start = Position.start(
                players,
                self._value("minority"),
                starts=starts,
                targets=targets,
                first=first,
                clockwise=clockwise,
                variant=self._value("variant"),
                house=self._value("house"),
            )
        except TactricsError as error:
            self.message.show(str(error))
            return None
        rule = self._value("standoff")
        self.message.show(self._explanation(players))
        self.board.show(Scene(start, tuple(seat.colour for seat in seats)))
        return Session(Game(start, standoff=rule), seats)

    def on_select_changed(self, event: Select.Changed) -> None:
        # Tournament play is from an even start, unless the person then chooses otherwise.
        if event.value == "tournament" and event.select.has_focus_within:
            self.query_one("#opening", Select).value = "even start"
        self._session()

    def on_input_changed(self) -> None:
        self._session()

    def action_start(self) -> None:
        if self.is_active and (session := self._session()):
            with self.app.remembering() as profile:
                profile.setup = {str(field.id): str(field.value) for field in self._fields()}
                if people := [n for n in _NUMBERS if self._value(f"who{n}") == HUMAN]:
                    profile.name = self._value(f"name{people[0]}")
            if self._value("opening") == "even start":
                self._start_evenly(session)
            else:
                self.app.play(session)

    def _start_evenly(self, session: Session) -> None:
        self.message.show(tr("Finding an even start…"))
        self._finder.start(
            lambda tick: from_an_even_start(session.game, tick),
            lambda game: self.app.play(Session(game, session.seats)),
            lambda error: self.message.show(str(error)),
        )

    def on_unmount(self) -> None:
        self._finder.cancel()

    def action_close(self) -> None:
        self.app.back(self)
