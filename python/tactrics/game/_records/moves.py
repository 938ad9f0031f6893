"""One line of a game as it is read: its actions, and the numbers and seats that check them."""

from tactrics._native import Action, GameState
from tactrics.errors import IllegalActionError, NotationError
from tactrics.game._annotations import nags_of
from tactrics.game._lines import MAX_NESTING, Line, Place
from tactrics.game._names import SEATS
from tactrics.game._records.tokens import Token

_END = Action("end")
TOO_DEEP = f"variations are nested deeper than the limit of {MAX_NESTING}"


class Moves:
    """A variation begins where a turn does, after `at` actions of its `parent`."""

    def __init__(
        self, first: GameState, line: Line, parent: "Moves | None" = None, at: int = 0
    ) -> None:
        self.states, self.line, self.parent, self.at = [first], line, parent, at
        self.variations: list[Moves] = []
        self._label: Token | None = None
        """The last seat named, as in `A:`."""
        self._labelled_turn = self._numbered_turn = 0

    def number(self, number: int) -> None:
        now = self.states[-1].position
        if number == now.turn + 1:
            self._play(_END)
        elif number != now.turn:
            raise NotationError(f"turn number {number}, but the game is in turn {now.turn}")
        elif self.variations and self._numbered_turn < 0:
            pass  # After a variation, the turn's number may be said again.
        elif number == self._numbered_turn:
            raise NotationError(f"turn number {number} is given twice")
        elif now.actions_used > 0 and self.line.actions:
            raise NotationError(
                f"turn {number} has already begun: the turn before has too many actions"
            )
        self._numbered_turn, self._label = number, None

    def seat(self, token: Token) -> None:
        now, seat = self.states[-1].position, SEATS.index(token.word)
        has_acted = now.actions_used > 0 and bool(self.line.actions)
        if seat >= now.players:
            raise NotationError(f"a game of {now.players} players has no seat {token.word}")
        if seat == (now.mover + 1) % now.players and (
            has_acted or (seat != now.mover and now.is_legal(_END))
        ):
            self._play(_END)
        elif seat != now.mover:
            raise NotationError(f"{token.word} is named, but it is {SEATS[now.mover]}'s turn")
        elif has_acted and self._label and self._labelled_turn != now.turn:
            raise NotationError(
                f"{token.word}'s turn has already begun: the turn before has too many actions"
            )
        self._label, self._labelled_turn = token, self.states[-1].position.turn

    def action(self, token: Token) -> None:
        action, label = Action(token.word), self._label
        if (
            label
            and label.line == token.line
            and self._labelled_turn != self.states[-1].position.turn
        ):
            raise NotationError(f"{action} is one action too many for {label.word}'s turn")
        if action.places and self.states[0].position.variant == "crossing":
            raise IllegalActionError(
                f'{action} is illegal: only Crossing Advanced has riders; add [Variant "advanced"]'
            )
        self._play(action)
        self._numbered_turn = max(self._numbered_turn, 0)

    def _play(self, action: Action) -> None:
        self.states.append(self.states[-1].play(action))
        self.line.actions.append(action)

    def nag(self, word: str) -> None:
        if not self.line.actions:
            raise NotationError(f"{word[:12]} must follow the action that it marks")
        Place(self.line, len(self.line.actions)).note(None, nags_of(word))

    def variation(self, first: Token) -> "Moves":
        """It replaces the turn that its `first` token numbers or names, or else the last action."""
        actions, states = self.line.actions, self.states
        if first.kind == "number":
            turn = int(first.word)
        elif not actions:
            raise NotationError("a variation must follow the action or the turn that it replaces")
        else:
            last = states[-2].position
            seat = SEATS.index(first.word) if first.kind == "seat" else last.mover
            turn = last.turn - (last.mover - seat) % last.players
        if not states[0].position.turn <= turn <= states[-1].position.turn:
            raise NotationError(f"a variation of turn {turn} must follow that turn")
        at = len(actions)
        while at and states[at - 1].position.turn >= turn:
            at -= 1
        self.variations.append(variation := Moves(states[at], Line(), self, at))
        for action in actions[at:-1] if first.kind == "action" else ():
            variation._play(action)
        self._numbered_turn, self._label = -1, None
        return variation

    def graft(self, places: list[Place]) -> None:
        """Hangs the variations into the tree, in which this line's nodes are at `places`.

        What lines have in common is there once, so that a turn may branch at any of its actions.
        """
        for variation in self.variations:
            line, own = variation.line, [places[variation.at]]
            opening = line.comments.pop(0, None)
            for at, action in enumerate(line.actions, 1):
                is_new = own[-1].after(action) is None
                own.append(place := own[-1].grown(action))
                if is_new or at == len(line.actions):
                    # The comment that opens the variation stays before its first action of its own.
                    Place(place.line, place.at - is_new).note(opening, None)
                    opening = None
                own[-1].note(line.comments.get(at), line.nags.get(at))
            if own[-1].nesting > MAX_NESTING:
                raise NotationError(TOO_DEEP)
            variation.graft(own)
