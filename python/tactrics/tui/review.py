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
from tactrics.tui.board import Board
from tactrics.tui.demonstration import Demonstration, scene_of
from tactrics.tui.looks import harmless
from tactrics.tui.panels import Caption, Graph, Moves, button, chance_bar, seat_table, turn_end
from tactrics.tui.retry import Retry
from tactrics.tui.shell import Page
from tactrics.tui.thinking import Thinker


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
        ("w", "why"),
        ("b", "better"),
        ("t", "retry"),
        ("s", "seat"),
        ("i", "summary"),
        ("enter", "play_on"),
        ("a", "study"),
        ("c", "copy"),
        ("escape", "close"),
    ]

    def __init__(self, game: Game, bot: str, own_seat: int | None) -> None:
        """The mistakes of `own_seat` are kept, to come back as puzzles."""
        super().__init__()
        self.game, self.seats, self.played = game, seats_of(game), len(game.actions)
        self.review, self._turns, self._thinker = GameReview(game, bot), game.turns(), Thinker(self)
        people = (number for number, seat in enumerate(self.seats) if seat.who == HUMAN)
        self._own_seat = own_seat
        self._viewer = next(people, 0) if own_seat is None else own_seat
        self._fault: int | None = None
        """The place of the turn before which the board stands, to learn from it."""
        self._tells_better = False
        self.board, self.moves, self.graph = Board(scene_of(game, self.seats)), Moves(), Graph()
        self.demonstration = Demonstration(self, self.board, self.seats)
        self.status, self.message, self.table, self.clock, self.bar, self.note = (
            Caption(id=id) for id in ("status", "message", "seats", "clock", "bar", "summary")
        )
        self._shows_summary = True

    def content(self) -> ComposeResult:
        self.table.styles.height = len(self.seats) + 1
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
            yield button(tr("Why w"), "why")
            yield button(tr("Better b"), "better")
            yield button(tr("Try t"), "retry")
            yield button(tr("Play on ⏎"), "play_on")
            yield button(tr("Back Esc"), "close")

    def on_mount(self) -> None:
        self._advanced()

    def _advanced(self, _: object = None) -> None:
        if not self.review.is_complete:
            self._thinker.start(lambda _: self.review.advance(), self._advanced)
        elif (seat := self._own_seat) is not None and (places := self.review.to_practise(seat)):
            with self.app.remembering() as profile:
                profile.add_mistakes(map(self.review.as_mistake, places))
        self._draw()

    def on_unmount(self) -> None:
        self._thinker.cancel()

    @property
    def _place(self) -> int:
        """The index of the turn that holds the last action shown; -1 at the start."""
        return sum(turn.first < self.played for turn in self._turns) - 1

    def _go(self, played: int, arriving: Action | None = None, fault: int | None = None) -> None:
        self.played = max(0, min(played, len(self.game.actions)))
        self._fault, self._tells_better, self._shows_summary = fault, False, False
        self.demonstration.stop()
        self._draw(arriving)

    def _draw(self, arriving: Action | None = None) -> None:
        game, review = self.game.until(self.played), self.review
        if not self.demonstration.game:
            self.board.show(scene_of(game, self.seats), arriving)
        where = tr(
            "Review: action {action} of {count}", action=self.played, count=self.game.action_count
        )
        if not review.is_complete:
            done, count = len(review.turns), len(self._turns)
            where += ", " + tr("{done} of {count} turns analysed", done=done, count=count)
        self.status.show(f" {where}. {tr('Arrows step; a analyses.')}")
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
        self.graph.display = len(self.seats) > 1 and self._fault is None
        self.note.show(self._summary() if self._fault is None else self._lesson(self._fault))
        self.message.show(self._remark(place))

    def _summary(self) -> Text:
        review, accuracy = self.review, self.review.accuracy(self._viewer)
        lines = [f"{tr('Accuracy'):16}{'…' if accuracy is None else f'{accuracy:.0%}':>5}"]
        lines += review.tally(self._viewer)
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
            {"actions": wording.actions(line.turns[0]), "chance": f"{line.chance:.0%}"}
            for line in (found.played, found.best)
        )
        told = tr("What is better?")
        if why := self.review.explanations.get(place):
            reply = tr("The reply: {actions}.", actions=wording.actions(why.reply))
            told = f"{reply} {why.cause}" if why.reply else str(why.cause)
        if self._tells_better:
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
                tr("w: why.  t: try again.  b: the better turn.  m: next.  i: the summary.")
            )
        comment, turns = (
            harmless(Comment.parse(self.game.comments.get(self.played, "")).text),
            self.review.turns,
        )
        if not 0 <= place < len(turns) or not (found := turns[place]).verdict:
            return Text(comment, "italic")
        better = wording.actions(found.best.turns[0])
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
        self._fault, self._shows_summary = None, True
        self.demonstration.stop()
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
        if self._fault in self.review.explanations:
            self.action_why()

    def action_turning_point(self) -> None:
        self._study(self.review.turning_point(), tr("No single turn decided this game."))

    def _studied(self) -> int | None:
        """The turn in question, which is the last one shown unless the board stands before one."""
        place = max(self._place, 0) if self._fault is None else self._fault
        is_known = place < len(self.review.turns)
        self._study(place if is_known else None, tr("This turn has not been analysed."))
        return place if is_known else None

    def action_why(self) -> None:
        """Plays the turn, and the reply that punishes it."""
        if (place := self._studied()) is not None:
            why = self.review.explanations.get(place)
            actions = [*self._turns[place].actions, *(why.reply if why else ())]
            self.demonstration.play(self.game.until(self.played), actions)

    def action_better(self) -> None:
        if (place := self._studied()) is not None:
            self._tells_better = True
            self._draw()
            better = self.review.turns[place].best.turns[0]
            self.demonstration.play(self.game.until(self.played), better)

    def action_retry(self) -> None:
        if (place := self._studied()) is not None:
            self.app.ask(Retry(self.review.as_mistake(place), self.seats))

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
