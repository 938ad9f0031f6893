"""The analysis board: any line of a game, with the engine's best turns and the explorer's."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widget import Widget

from tactrics._util.language import tr
from tactrics._util.threads import Tick
from tactrics.analysis import Analysis, analyse, as_judged
from tactrics.coach.wording import proved
from tactrics.errors import TactricsError
from tactrics.game import GLYPHS, Game, nags_text
from tactrics.play import wording
from tactrics.play.messages import Play, Redo, Undo
from tactrics.play.study import Study
from tactrics.tui.dialogs import Choice, Options
from tactrics.tui.looks import harmless
from tactrics.tui.panels import Caption, Moves, button
from tactrics.tui.play_area import SCREEN_KEYS, Hooks, PlayArea
from tactrics.tui.prompt import Prompt
from tactrics.tui.shell import Page
from tactrics.tui.thinking import Thinker

_TIMES = (100, 500, 2500)
"""The engine thinks so many milliseconds, and shows each result."""


class _Area(PlayArea):
    """Looking back and forth walks the tree."""

    session: Study

    def buttons(self) -> Iterator[Widget]:
        yield button("◀ [", "focused.undo")
        yield button("▶ ]", "focused.redo")
        yield button(tr("End turn ⏎"), "confirm", primary=True)
        yield button(tr("Other line PgDn"), "other")
        yield button(tr("Best t"), "hint")
        yield button(tr("Engine v"), "engine")
        yield button(tr("Menu Esc"), "menu")

    def show_moves(self, game: Game) -> None:
        node = self.session.node
        whole = [node, *node.line()][-1].game()
        self.moves.show(whole.turns(), self.session.seats, game.action_count, {})

    def change(self, change: Callable[[], object]) -> None:
        try:
            change()
        except TactricsError as error:
            self.say(str(error))
        else:
            self.changed()
            self.app.complain_if_unsaved(self.session.save())

    def action_look(self, step: int) -> None:
        self.attempt(Undo() if step < 0 else Redo())

    def action_look_turn(self, step: int) -> None:
        self.change(partial(self.session.switch, step))

    def on_moves_picked(self, event: Moves.Picked) -> None:
        event.prevent_default()
        root, node = self.session.tree.root, self.session.node
        actions = [node, *node.line()][-1].actions[: event.turn.first + len(event.turn.actions)]
        self.change(lambda: self.session.go(root.add_variation(actions)))

    def on_moves_scrolled(self, event: Moves.Scrolled) -> None:
        event.prevent_default()
        self.action_look(event.turns)


class StudyScreen(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        *SCREEN_KEYS,
        ("v", "engine"),
        ("circumflex_accent", "promote"),
        ("delete", "remove"),
        ("semicolon", "comment"),
        ("ctrl+s", "app.save_as"),
    ]

    def __init__(self, study: Study) -> None:
        super().__init__()
        hooks = Hooks(drawn=self._drawn, report=lambda events: self.app.complain_if_unsaved(events))
        self.session, self.area = study, _Area(study, hooks)
        self.lines, self.explored, self.branches = (
            Caption(id=id) for id in ("lines", "explored", "branches")
        )
        self.area.side = self.lines, self.explored, self.branches, self.area.moves
        self._engine, self._is_on = Thinker(self), True
        self._found: Analysis | None = None

    def content(self) -> ComposeResult:
        self.explored.display = self.app.explorer is not None
        yield self.area

    def on_mount(self) -> None:
        self.area.changed()

    def on_unmount(self) -> None:
        self._engine.cancel()

    def _drawn(self) -> None:
        node, board = self.session.node, self.area.board
        marks = (mark[1:] for mark in node.marks)
        board.show(replace(board.scene, lit=tuple(int(m) if m.isdecimal() else m for m in marks)))
        onward = " | ".join(f"{n.action}{nags_text(n.nags)}" for n in node.variations)
        where = tr("Main line") if node.is_main else tr("Variation")
        drawn = " ".join(arrow[1:] for arrow in node.arrows)
        said = f"{node.starting_comment} {node.comment} {drawn}".lstrip()
        heading = f"{where}  {node.action or ''}{nags_text(node.nags)}\n"
        told = (f"→ {onward}\n" if onward else "", (harmless(said), "italic"))
        self.branches.show(Text.assemble((heading, "bold"), *told))
        if explorer := self.app.explorer:
            turns = explorer.turns(node.position)[:3]
            rows = [
                f"{100 * turn.interval.low:2.0f}-{turn.interval.high:<4.0%} "
                f"{wording.actions(turn.turn):12}{turn.games:>7,}"
                for turn in turns
            ]
            self.explored.show(
                Text("\n".join(rows) or tr("No stored game came here."), no_wrap=True)
            )
        self._found = None
        self._engine.cancel()
        self.lines.show("" if self._is_on else tr("The engine is off."))
        if self._is_on and not self.session.game.outcome:
            self._think(self.session.game.copy(), 0)

    def _think(self, game: Game, step: int) -> None:
        def work(tick: Tick) -> tuple[Analysis, str]:
            found = analyse(as_judged(game), f"search:ms={_TIMES[step]}", prove=False, tick=tick)
            return found, proved(game, found.lines[0], tick) if step else ""

        def show(result: tuple[Analysis, str]) -> None:
            self._found, proof = result
            rows = [
                f"{line.lead:4.0%} {wording.actions(line.turns[0])}" for line in self._found.lines
            ]
            self.lines.show(Text("\n".join(rows), no_wrap=True))
            if proof:
                self.area.say(proof)
            if step + 1 < len(_TIMES):
                self._think(game, step + 1)

        self._engine.start(work, show)

    def action_confirm(self) -> None:
        self.area.confirm()

    def action_hint(self) -> None:
        for action in self._found.lines[0].turns[0] if self._found else ():
            self.area.attempt(Play(action))

    def action_engine(self) -> None:
        self._is_on = not self._is_on
        self.area.draw()

    def action_other(self) -> None:
        self.area.action_look_turn(1)

    def action_promote(self) -> None:
        self.area.change(self.session.node.promote)

    def action_remove(self) -> None:
        remove = partial(self.area.change, self.session.remove)
        options: Options = [(tr("Keep it"), lambda: None), (tr("Delete it"), remove)]
        self.app.ask(Choice(tr("Delete this action, and all that follows it?"), options))

    def _note(self, name: str, value: object) -> None:
        self.area.change(partial(setattr, self.session.node, name, value))

    def action_comment(self) -> None:
        self.app.ask(
            Prompt(tr("Comment"), self.session.node.comment, partial(self._note, "comment"))
        )

    def _ask_for_glyph(self) -> None:
        options: Options = [(glyph, partial(self._note, "nags", glyph)) for glyph in GLYPHS]
        self.app.ask(
            Choice(
                tr("Mark the action"), [*options, (tr("No mark"), partial(self._note, "nags", ()))]
            )
        )

    def action_menu(self) -> None:
        app, position = self.app, self.session.position
        play_on = tr("Play on from here"), partial(app.play_from, self.session.node.game())
        options: Options = [
            (tr("Back to the board"), lambda: None),
            (tr("Promote this line (^)"), self.action_promote),
            (tr("Delete from here (Del)"), self.action_remove),
            (tr("Comment (;)"), self.action_comment),
            (tr("Mark the action…"), self._ask_for_glyph),
            (tr("Edit the position…"), partial(app.edit, position, self.session.game.rules)),
            *([] if self.session.is_over else [play_on]),
            (tr("Save as… (Ctrl-S)"), app.action_save_as),
            (tr("Open a game…"), partial(app.action_open, True)),
            (tr("Copy the position text"), partial(app.copy_position, position)),
            (tr("Main menu"), app.action_home),
        ]
        app.ask(Choice(tr("Menu"), options))
