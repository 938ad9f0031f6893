"""A hint that stays for the turn, and follows what is played."""

from collections.abc import Callable

from rich.text import Text

from tactrics._util.language import tr
from tactrics._util.threads import Tick
from tactrics.coach.advice import Hint, hint
from tactrics.game import Game
from tactrics.play import wording
from tactrics.tui.panels import Caption
from tactrics.tui.play_area import PlayArea
from tactrics.tui.thinking import Thinker


class HintPanel(Caption):
    def __init__(self, area: PlayArea, find: Callable[[Game, Tick], Hint] = hint) -> None:
        super().__init__()
        self._area, self._find, self._thinker = area, find, Thinker(area)
        self._turn: int | None = None
        """The turn in which a hint was asked for."""
        self._hint: Hint | None = None
        self._tells_all = False
        """The first step of a hint only says where to look."""

    def on_unmount(self) -> None:
        self._thinker.cancel()

    def ask(self) -> None:
        session = self._area.session
        self._area.is_ready()
        if session.awaits_person and not session.unconfirmed:
            self._tells_all, self._turn = self._turn == session.position.turn, session.position.turn
            session.mark_helped()
            self.follow()

    def follow(self) -> None:
        """Call it after every change of the game."""
        self._thinker.cancel()
        session = self._area.session
        if not session.awaits_person or session.position.turn - session.unconfirmed != self._turn:
            self._turn = None
        if (self._turn is not None) != self.has_class("-asked"):
            self.toggle_class("-asked")
        if self._turn is None:
            return
        rest = self._hint and self._hint.rest(session.game)
        if session.unconfirmed:
            self.show(tr("Enter confirms the turn."))
        elif self._hint and rest and not self._tells_all:
            place = rest[0].tower or next(iter(rest[0].places), None)
            first = (
                tr("Hint: look at tower {tower}.", tower=place)
                if rest[0].tower
                else tr("Hint: look at a rider.")
            )
            said = first if place is not None else tr("Hint: do not do too much.")
            self.show(Text.assemble((said, "bold"), "\n", tr("t again shows the turn.")))
        elif self._hint and rest:
            how = (
                tr("Enter ends the turn.")
                if rest[0].kind == "end"
                else tr("Space plays {action}.", action=rest[0])
            )
            said = tr("Hint: {actions}", actions=wording.actions(rest))
            self.show(
                Text.assemble(
                    (said, "bold"), "\n", tr("It {reason}.", reason=self._hint.reason), "\n", how
                )
            )
            self._area.choose(rest[0])
        else:
            self.show(tr("Thinking of a hint…"))
            game = session.game.copy()
            self._thinker.start(lambda tick: self._find(game, tick), self._found)

    def _found(self, found: Hint) -> None:
        self._hint = found
        self.follow()
