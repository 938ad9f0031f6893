"""Stepping through a game, with the search's verdict on each turn."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from tactrics._native import Action
from tactrics.analysis import TurnReview, review
from tactrics.game import Game
from tactrics.session import HUMAN, Session, make_seats
from tactrics.session._seats import seats_of
from tactrics.tui import wording
from tactrics.tui.board import Board
from tactrics.tui.looks import harmless
from tactrics.tui.painting import Scene
from tactrics.tui.panels import Caption, Graph, Moves, button, chance_bar, seat_table
from tactrics.tui.shell import Page
from tactrics.tui.thinking import Thinker

_MARKS = {"slow": "?!", "inaccuracy": "?!", "mistake": "?", "blunder": "??"}


class Review(Page):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("left", "back"),
        ("right,space", "forward"),
        ("up", "turn_back"),
        ("down", "turn_forward"),
        ("home", "first"),
        ("end", "last"),
        ("m", "mistake"),
        ("enter", "play_on"),
        ("c", "copy"),
        ("escape", "close"),
    ]

    def __init__(self, game: Game) -> None:
        super().__init__()
        self.game, self.seats, self.played = game, seats_of(game), len(game.actions)
        self._positions, self._turns = game.positions, game.turns()
        self.reviews: list[TurnReview] = []
        self._thinker = Thinker(self)
        self._viewer = next((i for i, seat in enumerate(self.seats) if seat.who == HUMAN), 0)
        self.board, self.moves, self.graph = Board(self._scene()), Moves(), Graph()
        self.status, self.message, self.table, self.clock, self.bar = (
            Caption(id=id) for id in ("status", "message", "seats", "clock", "bar")
        )

    def content(self) -> ComposeResult:
        self.table.styles.height = len(self.seats) + 1
        self.graph.display = len(self.seats) > 1
        yield self.status
        with Horizontal(id="table"):
            yield self.board
            yield Vertical(self.table, self.clock, self.bar, self.graph, self.moves, id="side")
        yield self.message
        with Horizontal(classes="buttons"):
            yield button("|◀", "first")
            yield button("◀", "back")
            yield button("▶", "forward")
            yield button("▶|", "last")
            yield button("Next mistake m", "mistake")
            yield button("Play on ⏎", "play_on", primary=True)
            yield button("Copy c", "copy")
            yield button("Back Esc", "close")

    def on_mount(self) -> None:
        turns = review(self.game, self.app.reviewer)

        def arrived(found: TurnReview | None) -> None:
            if found:
                self.reviews.append(found)
                self._thinker.start(lambda _: next(turns, None), arrived)
            self._go(self.played)

        self._thinker.start(lambda _: next(turns, None), arrived)
        self._go(self.played)

    def on_unmount(self) -> None:
        self._thinker.cancel()

    @property
    def _turn(self) -> int:
        """The index of the turn that holds the last action shown; -1 at the start."""
        return sum(turn.first < self.played for turn in self._turns) - 1

    def _shown_game(self) -> Game:
        """The game as it stood after the actions shown."""
        game = self.game.copy()
        for _ in game.actions[self.played :]:
            game.undo()
        game.resume()
        return game

    def _scene(self) -> Scene:
        turn = self._turns[self._turn] if self._turn >= 0 else None
        marked = turn.actions[: self.played - turn.first] if turn else ()
        return Scene(
            self._positions[self.played], tuple(s.colour for s in self.seats), marked=marked
        )

    def _go(self, played: int, arriving: Action | None = None) -> None:
        self.played = max(0, min(played, len(self._positions) - 1))
        position, index = self._positions[self.played], self._turn
        self.board.show(self._scene(), arriving)
        busy = f", {len(self.reviews)} of {len(self._turns)} turns analysed" * (
            len(self.reviews) < len(self._turns) - 1
        )
        self.status.show(
            f" Review: action {self.played} of {len(self._positions) - 1}{busy}. Arrows step."
        )
        game = self._shown_game()
        self.table.show(seat_table(game, self.seats, position.mover))
        self.clock.show(wording.clock(game))
        marks = {found.turn: _MARKS[found.verdict] for found in self.reviews if found.verdict}
        self.moves.show(self._turns, self.seats, self.played, marks)
        chances = self._chances()
        self.graph.show(chances, index)
        chance = chances[index] if index >= 0 and len(self.seats) > 1 else None
        self.bar.show("" if chance is None else chance_bar(self.seats, self._viewer, chance))
        self.message.show(self._remark(index))

    def _chances(self) -> list[float | None]:
        """The viewer's chance after each turn. In a crowd it is known after its own turns only."""
        chances: list[float | None] = []
        for found in self.reviews:
            if found.seat == self._viewer:
                chances.append(found.played.chance)
            else:
                chances.append(
                    1 - found.played.chance if len(self.seats) == 2 else (chances or [None])[-1]
                )
        return chances + [None] * (len(self._turns) - len(chances))

    def _remark(self, index: int) -> Text:
        comment = harmless(self.game.comments.get(self.played, ""))
        if not 0 <= index < len(self.reviews) or not (found := self.reviews[index]).verdict:
            return Text(comment, "italic")
        better = " ".join(map(str, found.best.turns[0]))
        verdict = f"Turn {found.turn}: {found.verdict}, loses {found.loss:.0%}. Better: {better}. "
        return Text.assemble((verdict, "bold"), (comment, "italic"))

    def _show_turn(self, index: int) -> None:
        turn = self._turns[min(index, len(self._turns) - 1)] if self._turns and index >= 0 else None
        self._go(turn.first + len(turn.actions) if turn else 0)

    def action_back(self) -> None:
        self._go(self.played - 1)

    def action_forward(self) -> None:
        self._go(self.played + 1, next(iter(self.game.actions[self.played :]), None))

    def action_turn_back(self) -> None:
        self._show_turn(self._turn - 1)

    def action_turn_forward(self) -> None:
        self._show_turn(self._turn + 1)

    def action_first(self) -> None:
        self._go(0)

    def action_last(self) -> None:
        self._go(len(self._positions))

    def action_mistake(self) -> None:
        faults = [index for index, found in enumerate(self.reviews) if found.verdict]
        if faults:
            self._show_turn(next((index for index in faults if index > self._turn), faults[0]))
        else:
            self.message.show("No mistake has been found.")

    def on_moves_picked(self, event: Moves.Picked) -> None:
        self._go(event.turn.first + len(event.turn.actions))

    def action_play_on(self) -> None:
        """Starts a new game from here. Among bots alone, the person takes the mover's seat."""
        game, seats, position = self._shown_game(), self.seats.copy(), self._positions[self.played]
        if game.outcome:
            self.message.show("The game is over here: step back first.")
            return
        if all(seat.who != HUMAN for seat in seats):
            seats[position.mover] = make_seats(1, colours=[seats[position.mover].colour])[0]
        self.app.play(Session(game, seats))

    def action_copy(self) -> None:
        self.app.copy_position(self._positions[self.played])

    def action_close(self) -> None:
        self.app.back(self)
