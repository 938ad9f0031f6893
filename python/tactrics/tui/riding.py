"""Picking a rider up, and putting it down. Where it may go is read off the legal actions."""

from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType

from tactrics._native import Action
from tactrics.session import Play, Session
from tactrics.tui.board import Board
from tactrics.tui.painting import Place, Scene
from tactrics.tui.playing import Playing


class Riding(Playing):
    BINDINGS: ClassVar[list[BindingType]] = [
        ("asterisk,greater_than_sign,slash", "pick"),
        *((str(number), f"put({number})") for number in range(1, 7)),
        ("escape", "drop"),
    ]

    def __init__(self, session: Session) -> None:
        self._picked: tuple[Place, ...] = ()
        """The first places of a rider's action."""
        super().__init__(session)

    def _rides(self, picked: tuple[Place, ...]) -> dict[Place, Action]:
        """Each place that can follow `picked`, with an action that goes through it."""
        session, count = self.session, len(picked)
        may_act = session.awaits_person and not session.unconfirmed
        legal = session.position.legal_actions() if may_act and any(session.position.riders) else []
        return {a.places[count]: a for a in legal if a.places[:count] == picked != a.places}

    def _scene(self) -> Scene:
        scene = super()._scene()
        if not self._picked:
            return scene
        offered = tuple(self._rides(self._picked))
        return replace(scene, inviting=False, marked=(), picked=self._picked, offered=offered)

    def _advice(self) -> str:
        if not self._picked:
            offers = self.chosen.tower is None and self._rides(())
            return super()._advice() + " * picks a rider." * bool(offers)
        if len(self._picked) > 1:
            return "Where does the ousted rider go? Type a router's number, or click it."
        if isinstance(self._picked[0], str):
            return "Withdraw to a router: type its number, or click it. That ends your turn."
        return "Type a router's number or a tower's letter, or click. * picks another rider."

    def draw(self, arriving: Action | None = None) -> None:
        self._picked = ()
        super().draw(arriving)

    def choose(self, action: Action) -> None:
        self._pick(())
        super().choose(action)

    def _pick(self, places: tuple[Place, ...]) -> None:
        if places != self._picked:
            self._picked, self.chosen = places, Action("end")
            self.board.show(self._scene())
            self.message.show(self._advice())

    def _go_to(self, place: Place | None) -> bool:
        """Says whether the rider in hand, or with none a rider, can take that step."""
        if place is None or (action := self._rides(self._picked).get(place)) is None:
            return False
        if action.places == (*self._picked, place):
            self.attempt(Play(action))
        else:
            self._pick((*self._picked, place))
        return True

    def action_pick(self) -> None:
        self.is_ready()
        riders: list[tuple[Place, ...]] = [(place,) for place in self._rides(())]
        if riders:
            held = self._picked[:1]
            self._pick([*riders, ()][riders.index(held) + 1 if held else 0])
        elif any(self.session.position.riders):
            self.message.show(Text("No rider of yours can move now.", "bold"))

    def action_put(self, number: int) -> None:
        cells = [place for place in self.board.scene.offered if isinstance(place, int)]
        if number <= len(cells):
            self._go_to(cells[number - 1])

    def action_choose(self, tower: str) -> None:
        if not (self._picked and self._go_to(tower)):
            super().action_choose(tower)

    def action_step(self, key: str) -> None:
        self._pick(())
        super().action_step(key)

    async def action_drop(self) -> None:
        if self._picked:
            self._pick(())
        else:
            await self.run_action("menu")

    def pointed(self, event: Board.Pointed) -> None:
        if not event.button or not self._picked:
            is_picked = (
                event.button
                and event.rider is not None
                and self.is_ready()
                and self._go_to(event.rider)
            )
            if not is_picked and not self._picked:
                super().pointed(event)
        elif not self._go_to(event.place):
            other = event.rider if (event.rider,) != self._picked else None
            self._pick(())
            self._go_to(other)
