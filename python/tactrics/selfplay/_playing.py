"""Playing a range of a run's games: in Rust, or in Python if a bot with `choose` takes a seat."""

import math
import random
from array import array
from collections.abc import Iterator
from typing import Any

from tactrics import _native
from tactrics._checks import SEATS
from tactrics._players import ask, derived_seed, has_yielded, seated
from tactrics.bots import Bot, Player, Tick
from tactrics.errors import BotError
from tactrics.game import Game, Reason
from tactrics.selfplay._plan import Plan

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


class PolicyRunner:
    """Does what the native `Runner` does, with many games waiting for each call of a policy."""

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
        from tactrics._policies import Checked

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


class PythonRunner:
    """Does what the native `Runner` does, one game at a time."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan

    def count(self, first: int, end: int, tally: _native.Tally, tick: Tick) -> None:
        for number in range(first, end):
            tally.add(self.play(number, number + 1, tick), self._plan.settings._is_random)

    def play(self, first: int, end: int, tick: Tick) -> _native.Games:
        plan, columns = self._plan, {name: array(code) for name, code in COLUMNS.items()}
        starts = [plan.options["starts"][number % len(plan.starts)] for number in range(first, end)]
        for number, start in enumerate(starts, first):
            try:
                with seated(plan.bots, plan.settings.seed, number) as players:
                    self._play(number, start.position, players, columns)
            except BotError as error:
                raise BotError(f"game {number}, {error}") from error.__cause__
            if tick:
                tick()
        columns["start_indices"].extend(range(len(starts)))
        columns["numbers"].extend(range(first, end))
        return _native.Games(starts, {name: bytes(column) for name, column in columns.items()})

    def _play(
        self,
        number: int,
        start: _native.Position,
        players: list[Player],
        columns: dict[str, "array[Any]"],
    ) -> None:
        """Plays one game, and adds it to the columns."""
        settings, chances, yielded = self._plan.settings, dict[int, float](), False
        game = Game(start, standoff=settings.standoff, max_turns=settings.max_turns)
        rng = random.Random(derived_seed(settings.seed, number))
        opener = Bot("random", rng.getrandbits(64))
        while not (outcome := game.outcome):
            seat, played = game.position.mover, game.turns_played
            player = opener if played < settings.random_turns else players[seat]
            try:
                turn = ask(player, game)
            except BotError as error:
                raise BotError(
                    f"seat {SEATS[seat]} ({settings.bots[seat]}): {error}"
                ) from error.__cause__
            chance, drawn = (
                (player.chance, player._random) if isinstance(player, Bot) else (None, 0)
            )
            chances.setdefault(played, math.nan if chance is None else chance)
            yielded |= has_yielded(player)
            for place, planned in enumerate(turn):
                strays = rng.random() < settings.epsilon
                action = rng.choice(game.position.legal_actions()) if strays else planned
                columns["random"].append(strays or drawn >> place & 1)
                game.play(action)
                if action != planned:
                    break
        columns["actions"].extend(map(_native.Position.slot, game.positions, game.actions))
        columns["ends"].append(len(columns["actions"]))
        columns["winners"].append(-1 if outcome.winner is None else outcome.winner)
        columns["reasons"].append(list(Reason).index(outcome.reason))
        columns["turns"].append(game.turns_played)
        columns["yielded"].append(yielded)
        columns["chances"].extend(chances.values() if settings.values else [])


def runner(plan: Plan, threads: int) -> _native.Runner | PolicyRunner | PythonRunner:
    if not plan.is_native:
        return PythonRunner(plan)
    return PolicyRunner(plan, threads) if plan.has_policy else _native.Runner(plan.options, threads)
