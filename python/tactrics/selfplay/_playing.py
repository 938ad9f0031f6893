"""Playing a range of a run's games: in Rust, or in Python if a user's bot takes a seat."""

import math
import random
from array import array
from collections.abc import Sequence
from typing import Any

from tactrics import _native
from tactrics._checks import SEATS
from tactrics._entrants import Entrant
from tactrics._players import ask, derived_seed, has_yielded, seated
from tactrics.bots import LEVELS, Bot, Player, Tick
from tactrics.errors import BotError
from tactrics.game import Game, Reason
from tactrics.selfplay._settings import Settings

COLUMNS = {
    "actions": "B",
    "ends": "q",
    "winners": "b",
    "reasons": "B",
    "turns": "i",
    "yielded": "b",
    "chances": "f",
}
"""The columns of the core's `Games`, with the type codes that `array` and NumPy share."""


class PythonRunner:
    """Does what the native `Runner` does, on one thread."""

    def __init__(self, settings: Settings, bots: Sequence[Entrant]) -> None:
        self._settings, self._bots = settings, bots

    def count(self, first: int, end: int, tally: _native.Tally, tick: Tick) -> None:
        for number in range(first, end):
            tally.add(self.play(number, number + 1, tick))

    def play(self, first: int, end: int, tick: Tick) -> _native.Games:
        columns = {name: array(code) for name, code in COLUMNS.items()}
        for number in range(first, end):
            try:
                with seated(self._bots, self._settings.seed, number) as players:
                    self._play(number, players, columns)
            except BotError as error:
                raise BotError(f"game {number}, {error}") from error
            if tick:
                tick()
        return _native.Games({name: bytes(column) for name, column in columns.items()})

    def _play(self, number: int, players: list[Player], columns: dict[str, "array[Any]"]) -> None:
        """Plays one game, and adds it to the columns."""
        settings, chances, yielded = self._settings, dict[int, float](), False
        game = Game(settings.start, standoff=settings.standoff, max_turns=settings.max_turns)
        rng = random.Random(derived_seed(settings.seed, number))
        opener = Bot("random", rng.getrandbits(64))
        while not (outcome := game.outcome):
            seat, played = game.position.mover, game.turns_played
            player = opener if played < settings.random_turns else players[seat]
            try:
                turn = ask(player, game)
            except BotError as error:
                raise BotError(f"seat {SEATS[seat]} ({settings.bots[seat]}): {error}") from error
            chance = player.chance if isinstance(player, Bot) else None
            chances.setdefault(played, math.nan if chance is None else chance)
            yielded |= has_yielded(player)
            for planned in turn:
                strays = rng.random() < settings.epsilon
                action = rng.choice(game.position.legal_actions()) if strays else planned
                game.play(action)
                if action != planned:
                    break
        columns["actions"].extend(map(int, game.actions))
        columns["ends"].append(len(columns["actions"]))
        columns["winners"].append(-1 if outcome.winner is None else outcome.winner)
        columns["reasons"].append(list(Reason).index(outcome.reason))
        columns["turns"].append(game.turns_played)
        columns["yielded"].append(yielded)
        columns["chances"].extend(chances.values() if settings.values else [])


def runner(
    settings: Settings, bots: Sequence[Entrant], threads: int
) -> _native.Runner | PythonRunner:
    if all(bot.is_built_in for bot in bots):
        return _native.Runner(settings, threads)
    return PythonRunner(settings, bots)


def games_a_shard(settings: Settings) -> int:
    """A power of two that makes a few megabytes at most, and seconds of work."""
    kinds = (LEVELS.get(bot, bot).partition(":")[0].strip().lower() for bot in settings.bots)
    size = min({"quick": 32768, "greedy": 16384, "random": 4096}.get(kind, 64) for kind in kinds)
    return min(size, 1 << (23 - settings.max_turns.bit_length()))
