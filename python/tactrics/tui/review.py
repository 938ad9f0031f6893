"""Stepping through a game, with the search's verdict on each turn."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from tactrics._util.language import tr
from tactrics.analysis import MARKS
from tactrics.coach.reviewing import GameReview
from tactrics.errors import SettingError
from tactrics.game import Action, Comment, Game
from tactrics.play import wording
from tactrics.play.seats import HUMAN, called, make_seats, seats_of
from tactrics.play.session import Session
from tactrics.tui import phrases
from tactrics.tui.board import Board
from tactrics.tui.looks import harmless
from tactrics.tui.painting import Scene
from tactrics.tui.panels import Caption, Graph, Moves, button, chance_bar, seat_table, turn_end
from tactrics.tui.retry import Retry
from tactrics.tui.shell import Page
from tactrics.tui.thinking import Thinker
from tactrics.tui.timing import later

_BETTER_PACE = 0.5


class Review(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("left", "back"),
        ("right,space", "forward"),
        ("up,pageup", "turn(-1)"),
        ("down,pagedown", "turn(1)"),
        ("home", "first"),
        ("end", "last"),
        ("m", "mistake"),
        ("M", "mistake(-1)"),
        ("p", "turning_point"),
        ("b", "better"),
        ("t", "retry"),
        ("s", "seat"),
        ("i", "summary"),
        ("enter", "play_on"),
        ("a", "study"),
        ("c", "copy"),
        ("escape", "close"),
    ]

    def __init__(self, game: Game, bot: str) -> None:
        super().__init__()
        self.game, self.seats, self.played = game, seats_of(game), len(game.actions)
        self.review, self._turns, self._thinker = GameReview(game, bot), game.turns(), Thinker(self)
        self._viewer = next((i for i, seat in enumerate(self.seats) if seat.who == HUMAN), 0)
        self._fault: int | None = None
        """The place of the turn before which the board stands, to learn from it."""
        self._better: Game | None = None
        """The game with the better turn instead, as far as that has been shown."""
        self.board, self.moves, self.graph = Board(self._scene(game)), Moves(), Graph()
        self.status, self.message, self.table, self.clock, self.bar, self.note = (
            Caption(id=id) for id in ("status", "message", "seats", "clock", "bar", "summary")
        )
        self._shows_summary = True

    def content(self) -> ComposeResult:
        self.table.styles.height = len(self.seats) + 1
        self.graph.display = len(self.seats) > 1
        yield self.status
        with Horizontal(id="table"):
            yield self.board
            panels = self.table, self.clock, self.bar, self.graph, self.note, self.moves
            yield Vertical(*panels, id="side")
        yield self.message
        with Horizontal(classes="buttons"):
            yield button("◀", "back")
            yield button("▶", "forward")
            yield button(tr("Mistake m"), "mistake", primary=True)
            yield button(tr("Better b"), "better")
            yield button(tr("Try t"), "retry")
            yield button(tr("Summary i"), "summary")
            yield button(tr("Play on ⏎"), "play_on")
            yield button(tr("Back Esc"), "close")

    def on_mount(self) -> None:
        self._advanced()

    def _advanced(self, _: object = None) -> None:
        if not self.review.is_complete:
            self._thinker.start(lambda _: self.review.advance(), self._advanced)
        self._draw()

    def on_unmount(self) -> None:
        self._thinker.cancel()

    @property
    def _place(self) -> int:
        """The index of the turn that holds the last action shown; -1 at the start."""
        return sum(turn.first < self.played for turn in self._turns) - 1

    def _scene(self, game: Game) -> Scene:
        colours, turns = tuple(seat.colour for seat in self.seats), game.turns()[-1:]
        before = turns[0].position if turns else None
        return Scene(game.position, colours, marked=tuple(turns), before=before)

    def _go(self, played: int, arriving: Action | None = None, fault: int | None = None) -> None:
        self.played = max(0, min(played, len(self.game.actions)))
        self._fault, self._better, self._shows_summary = fault, None, False
        self._draw(arriving)

    def _draw(self, arriving: Action | None = None) -> None:
        game, review = self._better or self.game.until(self.played), self.review
        self.board.show(self._scene(game), arriving)
        where = tr(
            "Review: action {action} of {count}", action=self.played, count=self.game.action_count
        )
        busy = ", " + tr(
            "{done} of {count} turns analysed", done=len(review.turns), count=len(self._turns)
        )
        self.status.show(
            f" {where}{busy * (not review.is_complete)}. {tr('Arrows step; a analyses.')}"
        )
        self.table.show(seat_table(game, self.seats, game.position.mover))
        self.clock.show(wording.clock(game))
        marks = {found.turn: MARKS[found.verdict] for found in review.turns if found.verdict}
        self.moves.show(self._turns, self.seats, self.played, marks)
        chances, place = review.chances(self._viewer), self._place
        self.graph.show(chances, place)
        chance = chances[place] if place >= 0 and len(self.seats) > 1 else None
        self.bar.show("" if chance is None else chance_bar(self.seats, self._viewer, chance))
        has_note = self._shows_summary or self._fault is not None
        self.note.display, self.moves.display = has_note, not has_note
        self.note.show(self._summary() if self._fault is None else self._lesson(self._fault))
        self.message.show(self._remark(place))

    def _summary(self) -> Text:
        review, accuracy = self.review, self.review.accuracy(self._viewer)
        marks = [MARKS[review.turns[i].verdict or ""] for i in review.mistakes(self._viewer)]
        sizes = {"?!": tr("Inaccuracies"), "?": tr("Mistakes"), "??": tr("Blunders")}
        lines = [f"{tr('Accuracy'):16}{'…' if accuracy is None else f'{accuracy:.0%}':>5}"]
        lines += [f"{f'{size} {mark}':16}{marks.count(mark):5}" for mark, size in sizes.items()]
        if (place := review.turning_point()) is not None:
            lines.append(tr("Turning point: turn {turn}", turn=review.turns[place].turn))
        return Text.assemble((called(self.seats, self._viewer), "bold"), "\n", "\n".join(lines))

    def _lesson(self, place: int) -> Text:
        found = self.review.turns[place]
        title = tr(
            "Turn {turn}: {verdict}",
            turn=found.turn,
            verdict=tr(found.verdict or "") or tr("a small loss"),
        )
        played, best = (
            {"actions": phrases.actions(line.turns[0]), "chance": f"{line.chance:.0%}"}
            for line in (found.played, found.best)
        )
        told = tr("What is better?")
        if self._better:
            told = (
                tr("{actions} keeps {chance}.", **best)
                + " "
                + tr("It {reason}.", reason=self.review.reason(place))
            )
        return Text.assemble(
            (title, "bold"), "\n", tr("{actions} left {chance}.", **played), "\n", told
        )

    def _remark(self, place: int) -> Text:
        if self._shows_summary:
            return Text(
                tr("m: your next mistake.  p: the turning point.  s: another seat's summary.")
            )
        if self._fault is not None:
            return Text(
                tr("t: try again.  b: see the better turn.  →: the turn as played.  m: next.")
            )
        comment, turns = (
            harmless(Comment.parse(self.game.comments.get(self.played, "")).text),
            self.review.turns,
        )
        if not 0 <= place < len(turns) or not (found := turns[place]).verdict:
            return Text(comment, "italic")
        better = phrases.actions(found.best.turns[0])
        verdict = (
            tr(
                "Turn {turn}: {verdict}, loses {loss}. Better: {better}.",
                turn=found.turn,
                verdict=tr(found.verdict),
                loss=f"{found.loss:.0%}",
                better=better,
            )
            + " "
        )
        return Text.assemble((verdict, "bold"), (comment, "italic"))

    def action_back(self) -> None:
        self._go(self.played - 1)

    def action_forward(self) -> None:
        self._go(self.played + 1, next(iter(self.game.actions[self.played :]), None))

    def action_turn(self, step: int) -> None:
        self._go(turn_end(self._turns, self.played, step))

    def action_first(self) -> None:
        self._go(0)

    def action_last(self) -> None:
        self._go(len(self.game.actions))

    def action_summary(self) -> None:
        self._fault, self._better, self._shows_summary = None, None, True
        self._draw()

    def action_seat(self) -> None:
        self._viewer = (self._viewer + 1) % len(self.seats)
        self.action_summary()

    def _study(self, place: int | None, otherwise: str) -> None:
        if place is None:
            self.message.show(otherwise)
        else:
            self._go(self._turns[place].first, fault=place)

    def action_mistake(self, step: int = 1) -> None:
        faults = self.review.mistakes(self._viewer)[::step]
        now = self._place + 0.5 if self._fault is None else self._fault
        later = [place for place in faults if step * place > step * now]
        none = tr("No mistake of {name} has been found.", name=called(self.seats, self._viewer))
        self._study(next(iter(later + faults), None), none)

    def action_turning_point(self) -> None:
        self._study(self.review.turning_point(), tr("No single turn decided this game."))

    def _studied(self) -> int | None:
        """The turn in question, which is the last one shown unless the board stands before one."""
        place = max(self._place, 0) if self._fault is None else self._fault
        is_known = place < len(self.review.turns)
        self._study(place if is_known else None, tr("This turn has not been analysed."))
        return place if is_known else None

    def action_better(self) -> None:
        def step() -> None:
            if self._better is game and rest:
                game.play(action := rest.pop(0))
                self._draw(action)
                later(self, _BETTER_PACE, step)

        if (place := self._studied()) is not None:
            self._better = game = self.game.until(self.played)
            rest = list(self.review.turns[place].best.turns[0])
            step()

    def action_retry(self) -> None:
        if (place := self._studied()) is not None:
            self.app.ask(Retry(self.review, place, self.seats))

    def on_moves_picked(self, event: Moves.Picked) -> None:
        self._go(event.turn.first + len(event.turn.actions))

    def on_moves_scrolled(self, event: Moves.Scrolled) -> None:
        self.action_turn(event.turns)

    def action_play_on(self) -> None:
        """Starts a new game from here. Among bots alone, the person takes the mover's seat."""
        game, seats = self.game.until(self.played), self.seats.copy()
        position = game.position
        if game.outcome:
            self.message.show(tr("The game is over here: step back first."))
            return
        if all(seat.who != HUMAN for seat in seats):
            seats[position.mover] = make_seats(1, colours=[seats[position.mover].colour])[0]
        try:
            self.app.play(session := Session(game, seats))
        except SettingError as error:
            self.message.show(str(error))
        else:
            session.mark_helped()

    def action_study(self) -> None:
        if self.app.session and not self.app.session.is_over:
            self.app.session.mark_helped()
        self.app.study(self.game, self.played)

    def action_copy(self) -> None:
        self.app.copy_position(self.board.scene.position)

    def action_close(self) -> None:
        self.app.back(self)
