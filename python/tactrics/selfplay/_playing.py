"""Playing a range of a run's games: in Rust, or in Python if a user's bot takes a seat."""

import math
import random
from array import array
from collections.abc import Callable, Sequence

from tactrics import _native
from tactrics._checks import SEATS
from tactrics._players import Entrant, ask, derived_seed, goes_on, is_built_in, seated
from tactrics.bots import LEVELS, Bot
from tactrics.errors import BotError
from tactrics.game import Game
from tactrics.selfplay._settings import Settings

Tick = Callable[[], object] | None


class PythonRunner:
    """Does what the native `Runner` does, on one thread."""

    def __init__(self, settings: Settings, bots: Sequence[Entrant]) -> None:
        self._settings, self._bots = settings, bots

    def count(self, first: int, end: int, tally: _native.Tally, tick: Tick) -> None:
        for number in range(first, end):
            tally.add(self.play(number, number + 1, tick))

    def play(self, first: int, end: int, tick: Tick) -> _native.Games:
        actions, ends, winners, turns = (array(code) for code in "BQbI")
        chances = array("f")
        for number in range(first, end):
            game, seen = self._game(number)
            actions.extend(map(int, game.actions))
            ends.append(len(actions))
            winners.append(-1 if game.winner is None else game.winner)
            turns.append(len(seen))
            chances.extend(seen if self._settings.values else [])
            if tick:
                tick()
        return _native.Games(
            bytes(actions), bytes(ends), bytes(winners), bytes(turns), bytes(chances)
        )

    def _game(self, number: int) -> tuple[Game, list[float]]:
        """One game, and the mover's winning chance at each turn."""
        settings, chances = self._settings, dict[int, float]()
        game, players = Game(settings.start), seated(self._bots, settings.seed, number)
        rng = random.Random(derived_seed(settings.seed, number))
        opener = Bot("random", rng.getrandbits(64))
        while goes_on(game, settings.max_turns):
            seat, played = game.position.mover, game.position.turn - settings.start.turn
            player = opener if played < settings.random_turns else players[seat]
            try:
                turn = ask(player, game)
            except BotError as error:
                where = f"game {number}, seat {SEATS[seat]} ({settings.bots[seat]})"
                raise BotError(f"{where}: {error}") from error
            chance = player.chance if isinstance(player, Bot) else None
            chances.setdefault(played, math.nan if chance is None else chance)
            for planned in turn:
                strays = rng.random() < settings.epsilon
                action = rng.choice(game.position.legal_actions()) if strays else planned
                game.play(action)
                if action != planned:
                    break
        return game, list(chances.values())


def runner(
    settings: Settings, bots: Sequence[Entrant], threads: int
) -> _native.Runner | PythonRunner:
    if all(map(is_built_in, bots)):
        return _native.Runner(settings, threads)
    return PythonRunner(settings, bots)


def games_a_shard(settings: Settings) -> int:
    """A power of two that makes a few megabytes at most, and seconds of work."""
    kinds = (LEVELS.get(bot, bot).partition(":")[0].strip().lower() for bot in settings.bots)
    size = min({"quick": 32768, "greedy": 16384, "random": 4096}.get(kind, 64) for kind in kinds)
    return min(size, 1 << (23 - settings.max_turns.bit_length()))
