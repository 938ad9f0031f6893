"""Playing a range of a run's games: in Rust, or in Python if a bot with `choose` takes a seat."""

import math
import random
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tactrics import _native
from tactrics._util.seeds import derived_seed
from tactrics._util.threads import Tick
from tactrics.bots import Bot, BotGame, play_turns, seated
from tactrics.errors import BotError
from tactrics.game import Action, Game, Position, Reason
from tactrics.selfplay._plan import Plan
from tactrics.selfplay._settings import Settings

COLUMNS = {
    "start_indices": "I",
    "numbers": "q",
    "actions": "B",
    "ends": "q",
    "winners": "b",
    "reasons": "B",
    "turns": "i",
    "yielded": "b",
    "chances": "f",
    "random": "B",
    "targets": "B",
}
"""The columns of the core's `Games`, with the type codes that `array` and NumPy share."""

_LANDED = 256
"""A flight that is only counted hands its games over when it has this many."""


class _WithPolicies:
    """Does what the core's `SelfPlay` does, with many games waiting for each call of a policy."""

    def __init__(self, plan: Plan, threads: int) -> None:
        self._plan, self._flight = plan, _native.Flight(plan.options, threads)

    def count(self, first: int, end: int, tally: _native.Tally, tick: Tick) -> None:
        for _ in self._steps(first, end, tick):
            if self._flight.landed() >= _LANDED or self._flight.is_done():
                tally.add(self._flight.take(), False)

    def play(self, first: int, end: int, tick: Tick) -> _native.Games:
        for _ in self._steps(first, end, tick):
            pass
        return self._flight.take()

    def _steps(self, first: int, end: int, tick: Tick) -> Iterator[None]:
        from tactrics.bots.policies import Checked

        plan, flight, sitting = self._plan, self._flight, dict[object, list[int]]()
        for seat, bot in enumerate(plan.bots):
            if bot.is_policy:
                key = bot.given if isinstance(bot.given, _native.BotSpec) else id(bot.given)
                sitting.setdefault(key, []).append(seat)
        policies = []
        for seats in sitting.values():
            bot, seed = plan.bots[seats[0]], derived_seed(plan.settings.seed, first, seats[0])
            policies.append((bot.name, Checked(bot.policy(seed)), sum(1 << s for s in seats)))
        flight.launch(first, end, plan.in_flight)
        yield
        while not flight.is_done():
            for name, policy, bits in policies:
                try:
                    if len(waiting := flight.waiting(bits)):
                        flight.answer(bits, policy(waiting))
                except BotError as error:
                    raise BotError(f"{name}: {error}") from error.__cause__
            if tick:
                tick()
            yield


@dataclass(kw_only=True)
class _Noted(BotGame):
    """A game of a run, whose random turns and slips are played and written down here."""

    settings: Settings
    rng: random.Random
    opener: Bot
    drawn: "array[int]"
    """For each action, whether it was drawn at random."""
    chances: dict[int, float] = field(default_factory=dict)
    yielded: bool = False

    @property
    def mover(self) -> Bot:
        is_opening = self.game.turns_played < self.settings.random_turns
        return self.opener if is_opening else super().mover

    def play(self, bot: Bot, turn: list[Action]) -> None:
        game, rng = self.game, self.rng
        self.chances.setdefault(game.turns_played, math.nan if bot.chance is None else bot.chance)
        self.yielded |= bot.yielded
        for place, planned in enumerate(turn):
            strays = rng.random() < self.settings.epsilon
            action = rng.choice(game.position.legal_actions()) if strays else planned
            self.drawn.append(strays or bot.slips >> place & 1)
            game.play(action)
            if action != planned:
                break


class _InPython:
    """Does what the core's `SelfPlay` does, one game at a time."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    def count(self, first: int, end: int, tally: _native.Tally, tick: Tick) -> None:
        for number in range(first, end):
            tally.add(self.play(number, number + 1, tick), self._plan.settings.is_random)

    def play(self, first: int, end: int, tick: Tick) -> _native.Games:
        plan, columns = self._plan, {name: array(code) for name, code in COLUMNS.items()}
        starts = [plan.options["starts"][number % len(plan.starts)] for number in range(first, end)]
        for number, start in enumerate(starts, first):
            with seated(plan.bots, plan.settings.seed, number) as bots:
                self._play(number, start.position, bots, columns, tick)
        columns["start_indices"].extend(range(len(starts)))
        columns["numbers"].extend(range(first, end))
        return _native.Games(starts, {name: bytes(column) for name, column in columns.items()})

    def _play(
        self,
        number: int,
        start: Position,
        bots: list[Bot],
        columns: dict[str, "array[Any]"],
        tick: Tick,
    ) -> None:
        """Plays one game, and adds it to the columns."""
        settings = self._plan.settings
        game = Game(start, settings.bots, rules=settings.rules.on(start))
        rng = random.Random(derived_seed(settings.seed, number))
        opener, label = Bot("random", rng.getrandbits(64)), f"game {number}"
        noted = _Noted(
            game, bots, label, settings=settings, rng=rng, opener=opener, drawn=columns["random"]
        )
        (outcome,) = (game.outcome for _ in play_turns([noted], tick) if game.outcome)
        columns["actions"].extend(map(_native.Position.slot, game.positions, game.actions))
        columns["ends"].append(len(columns["actions"]))
        columns["winners"].append(-1 if outcome.winner is None else outcome.winner)
        columns["reasons"].append(list(Reason).index(outcome.reason))
        columns["turns"].append(game.turns_played)
        columns["yielded"].append(noted.yielded)
        columns["chances"].extend(noted.chances.values() if settings.values else [])


def player_of(plan: Plan, threads: int) -> _native.SelfPlay | _WithPolicies | _InPython:
    """What plays any range of the plan's games."""
    if not plan.is_native:
        return _InPython(plan)
    with_policies = _WithPolicies(plan, threads) if plan.has_policy else None
    return with_policies or _native.SelfPlay(plan.options, threads)
