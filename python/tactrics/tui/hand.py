"""What a person has in hand: a chosen tower, or a rider whose moves the legal actions give."""

from dataclasses import dataclass, replace

from rich.text import Text

from tactrics._util.language import tr, translator, trn
from tactrics.game import TOWERS, Action
from tactrics.play import wording
from tactrics.play.draft import END
from tactrics.play.recent import recent_turns
from tactrics.play.seated import SeatedGame
from tactrics.tui import phrases
from tactrics.tui.looks import chip
from tactrics.tui.painting import Place, Scene
from tactrics.tui.raster import POINTS

_ARROWS = {"left": (-2, 0), "right": (2, 0), "up": (0, -1), "down": (0, 1)}


@dataclass
class Hand:
    session: SeatedGame
    chosen: Action = END
    picked: tuple[Place, ...] = ()
    """The first places of a rider's action."""

    @property
    def person(self) -> int:
        """Whom the keys speak for: the person in hand, or else the first at the board."""
        session = self.session
        return (
            session.people[0]
            if session.people and not session.awaits_person
            else session.seat_in_hand
        )

    def rides(self, picked: tuple[Place, ...]) -> dict[Place, Action]:
        """Each place that can follow `picked`, with an action that goes through it."""
        session, count = self.session, len(picked)
        may_act = session.awaits_person and not session.unconfirmed
        legal = session.position.legal_actions() if may_act and any(session.position.riders) else []
        return {a.places[count]: a for a in legal if a.places[:count] == picked != a.places}

    def tower_towards(self, arrow: str) -> str | None:
        x, y = POINTS[self.chosen.tower or "j"]
        dx, dy = _ARROWS[arrow] if self.chosen.tower else (0, 0)
        # Rows are staggered, so a step up or down zigzags.
        near = [t for t in TOWERS if POINTS[t][1] == y + dy and abs(POINTS[t][0] - x - dx) <= 1]
        return near[-(y % 2)] if near else None

    def scene(self) -> Scene:
        session = self.session
        inviting = session.awaits_person and not session.unconfirmed
        turns = recent_turns(session.game, session.people, session.unconfirmed)
        turns = session.game.turns()[-1:] if session.is_over else turns
        if inviting and self.chosen.tower:  # a whole round's marks would crowd the arrows
            turns = turns[-1:]
        has_acted = session.awaits_person and (session.position.actions_used or session.unconfirmed)
        scene = Scene(
            session.position,
            tuple(seat.colour for seat in session.seats),
            inviting,
            self.chosen if inviting else None,
            tuple(turns),
            turns[0].position if turns and not has_acted else None,
        )
        if not self.picked:
            return scene
        offered = tuple(self.rides(self.picked))
        return replace(scene, inviting=False, marked=(), picked=self.picked, offered=offered)

    def status(self) -> Text:
        session, position = self.session, self.session.position
        if session.is_over:
            return Text(f" {wording.ending(session)}", "bold")
        index, left = session.seat_in_hand, 0 if session.unconfirmed else position.actions_left
        used = (
            len(session.game.turns(1)[0].actions) if session.unconfirmed else position.actions_used
        )
        seat = session.seats[index]
        cap = session.game.max_turns
        turn = tr("Turn {turn}", turn=position.turn - session.unconfirmed)
        turn += (
            "" if cap is None else " " + tr("of {count}", count=session.game.start.turn + cap - 1)
        )
        doing = (
            tr("{name} to move", name=seat.label)
            if session.awaits_person
            else tr("{name} is playing", name=seat.label)
        )
        return Text.assemble(
            f" {turn}  ",
            chip(session.seats, index),
            (f" {doing}  ", "bold"),
            f"{'● ' * left}{'○ ' * used} ",
            trn("{count} action left", "{count} actions left", left),
            ", " + tr("minority paid for") if position.paid else "",
        )

    def advice(self) -> str:
        if not self.picked:
            if self.chosen.tower is None and self.rides(()):
                return self._tower_advice() + " " + tr("* picks a rider.")
            return self._tower_advice()
        if len(self.picked) > 1:
            return tr("Where does the ousted rider go? Type a router's number, or click it.")
        if isinstance(self.picked[0], str):
            return tr("Withdraw to a router: type its number, or click it. That ends your turn.")
        return tr("Type a router's number or a tower's letter, or click. * picks another rider.")

    def _tower_advice(self) -> str:
        session, tower = self.session, self.chosen.tower
        if not session.awaits_person:
            return ""
        if session.unconfirmed and session.game.outcome:
            return tr(
                "This turn ends the game. Confirm it with Enter, or take an action back with u."
            )
        if session.unconfirmed:
            return tr("Confirm the turn with Enter, or take an action back with u.")
        if all(action.tower is None for action in session.position.legal_actions()):
            return tr("No tower is free: pass with Enter.")
        if tower is None and (turns := self.scene().marked):
            return tr(
                "{recent}. Choose a tower like (j), or w to see it again.",
                recent=phrases.recent(list(turns)),
            )
        if tower is None:
            if session.position.house:
                return tr("This game has house rules, which ? explains. Choose a tower like (j).")
            return tr(
                "Choose a free tower, shown as (j): type its letter, use the arrows, or click."
            )
        position = session.position
        why = tr("Tower {why}", why=position.why(tower, translator()))
        if not position.is_legal(self.chosen):
            return why
        if position.house:
            return f"{why} {tr('+ or - turns it.')}"
        if position.cost(self.chosen):
            return tr(
                "Tower {tower}: + turns it clockwise, - anticlockwise; it costs a controller.",
                tower=tower,
            )
        return tr("Tower {tower}: + turns it clockwise, - anticlockwise.", tower=tower)
