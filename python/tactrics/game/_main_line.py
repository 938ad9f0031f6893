"""A game's main line, and all that follows from its actions alone."""

from typing import NamedTuple

from tactrics._native import Action, GameState, Outcome, Position, Rules


class Turn(NamedTuple):
    """One seat's turn. `first` is the number of actions in the game before it."""

    position: Position
    actions: tuple[Action, ...]
    first: int


class MainLine:
    """The actions from a start, and the state after each. It only answers questions."""

    def __init__(self, start: Position, rules: Rules) -> None:
        self._rules = rules
        self._states = [rules.begin(start)]
        self._actions: list[Action] = []

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def state(self) -> GameState:
        """Where the game stands, as the core has it."""
        return self._states[-1]

    @property
    def first_state(self) -> GameState:
        return self._states[0]

    @property
    def start(self) -> Position:
        return self.first_state.position

    @property
    def position(self) -> Position:
        return self.state.position

    @property
    def positions(self) -> list[Position]:
        """The start, and the position after each action."""
        return [state.position for state in self._states]

    @property
    def actions(self) -> list[Action]:
        return self._actions.copy()

    @property
    def action_count(self) -> int:
        return len(self._actions)

    def step(self, number: int) -> tuple[Position, Action]:
        """The action with that number, from 0 or from the end, after the position before it."""
        return self._states[number - (number < 0)].position, self._actions[number]

    @property
    def standoff(self) -> str:
        return self._rules.standoff

    @property
    def max_turns(self) -> int | None:
        return self._rules.max_turns

    @property
    def turns_played(self) -> int:
        """The turns that have ended since the start. The turn cap counts these."""
        return self.state.turns_played

    @property
    def records(self) -> tuple[int, ...]:
        """Each seat's fewest pips so far, at the start or at the end of any turn."""
        return self.state.records

    @property
    def stalled(self) -> int:
        """The turns that have ended since one lowered a record."""
        return self.state.stalled

    @property
    def longest_stall(self) -> int:
        """The most that `stalled` has been."""
        return max(state.stalled for state in self._states)

    @property
    def leader(self) -> int | None:
        """The seat that first set the lowest record, unless another set it at the same time."""
        return self.state.leader

    @property
    def clock(self) -> int | None:
        """After so many more turns without progress the standoff rule, if any, ends the game."""
        return self.state.clock

    @property
    def verdict(self) -> Outcome | None:
        """How the standoff rule, if any, ends the game if the clock runs out."""
        return self.state.verdict

    def turns(self, last: int | None = None) -> list[Turn]:
        """The actions by turn, or only the `last` so many turns. The last one may be incomplete."""
        found, end = list[Turn](), len(self._actions)
        while end and len(found) != last:
            first = max(end - 1 - self._states[end - 1].position.actions_used, 0)
            found.append(Turn(self._states[first].position, tuple(self._actions[first:end]), first))
            end = first
        return found[::-1]
