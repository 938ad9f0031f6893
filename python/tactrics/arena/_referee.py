"""One game of a match: playing it, and what it is worth to each bot."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from tactrics import _native
from tactrics._util.threads import Tick
from tactrics.arena._schedule import Fixture
from tactrics.bots import YIELDED, BotGame, Entrant, fingerprints, play_turns, seated
from tactrics.errors import BotError, SettingError
from tactrics.game import SEATS, TERMINATION, Game, Outcome, Reason, TimeLeft

OPENING_ENDS = "end of the random opening"
EVEN_STARTS = "even starts"
FINGERPRINTS = "Fingerprints"
BOTS = "Bots"
"""The tag that says which bots are behind the seats' names, if those are not the bots' own."""


class Played(NamedTuple):
    """What the standings need of a finished game."""

    fixture: Fixture
    outcome: Outcome
    forfeit: tuple[int, str] | None
    """The bot that forfeited or ran out of time, and what the record says of that."""
    yielded: frozenset[int]
    """The bots that gave up a hold."""

    @staticmethod
    def of(fixture: Fixture, game: Game, outcome: Outcome) -> "Played":
        """From the record alone, so that a game counts the same when it is read back."""
        bots = dict(zip(SEATS, fixture.seats, strict=False))
        forfeit = None
        if game.loser is not None:
            said = game.tags.get(TERMINATION, "").removeprefix(f"{SEATS[game.loser]} forfeits: ")
            cause = "it ran out of time" if outcome.reason == Reason.TIME else said
            forfeit = fixture.seats[game.loser], cause
        yielded = frozenset(bots[seat] for seat in game.tags.get(YIELDED, "") if seat in bots)
        return Played(fixture, outcome, forfeit, yielded)

    def points(self, bot: int) -> float:
        """A win is 1. Seats share the point of any other game, but for a forfeiting bot's."""
        seats, winner = self.fixture.seats, self.outcome.winner
        if winner is not None:
            return float(seats[winner] == bot)
        sharing = [other for other in seats if not self.forfeit or other != self.forfeit[0]]
        return sharing.count(bot) / len(sharing)

    @property
    def is_unfinished(self) -> bool:
        return self.outcome.is_unfinished and self.forfeit is None


def _labels(bots: list[Entrant]) -> list[str]:
    """What the results call each bot. Those that would be called alike are numbered."""
    counts, labels = Counter(bot.label for bot in bots), []
    for number, bot in enumerate(bots, 1):
        if counts[bot.label] > 1 and bot.label != bot.name:
            raise SettingError(f"two bots are called {bot.label}: give each a name of its own")
        labels.append(f"{bot.label} #{number}" if counts[bot.label] > 1 else bot.label)
    return labels


class Referee:
    def __init__(
        self, bots: list[Entrant], seed: int, opening_turns: int | None, clock: TimeLeft | None
    ) -> None:
        """`opening_turns` is None for a match from even starts."""
        self.bots, self.labels = bots, _labels(bots)
        self._seed, self._time, self.fingerprints = seed, clock, fingerprints(bots)
        opened = EVEN_STARTS if opening_turns is None else f"{opening_turns} opening turns"
        self.description = f"seed {seed}, {opened}"
        """What a record says of the match, besides its names and its rules."""
        if clock:
            self.description += f", clock {clock.seconds[0]:g}+{clock.increment:g}"

    def games_at_once(self) -> int:
        """Many for a policy. Fewer against a search, so that an interruption loses little."""
        can_wait = all(bot.is_policy or bot.is_built_in for bot in self.bots)
        if self._time or not can_wait or not any(bot.is_policy for bot in self.bots):
            return 1
        return 32 if any(bot.family == "search" for bot in self.bots) else 2048

    @cached_property
    def _loaded(self) -> list[Entrant]:
        """A policy is loaded once, so that it can be asked about many games at a time."""
        seed = self._seed
        return [replace(bot, given=bot.policy(seed)) if bot.is_policy else bot for bot in self.bots]

    def play(self, fixtures: Sequence[Fixture], tick: Tick) -> Iterator[tuple[Fixture, Game]]:
        """Plays the games side by side, and gives each as it ends.

        Raises `BotError` if a bot cannot be made, or if one in this process is at fault.
        """
        with ExitStack() as stack:
            bot_games = [self._contest(fixture, stack) for fixture in fixtures]
            places = dict(zip(map(id, bot_games), fixtures, strict=True))
            for bot_game in play_turns(bot_games, tick):
                if (game := bot_game.game).loser is not None:
                    # The moves do not show where such a game ends, so the record counts them.
                    game.tags["Actions"] = str(game.action_count)
                if game.outcome:
                    yield places[id(bot_game)], game

    def _contest(self, fixture: Fixture, stack: ExitStack) -> BotGame:
        bots, game = [self._loaded[bot] for bot in fixture.seats], fixture.opening.copy()
        label = f"game {fixture.number + 1}"
        names = [self.labels[bot] for bot in fixture.seats]
        game.tags = {
            **dict(zip(SEATS, names, strict=False)),
            "Round": str(fixture.round + 1),
            "Game": str(fixture.number + 1),
            "Match": self.description,
            "Release": _native.VERSION,
        }
        if names != [bot.name for bot in bots]:
            game.tags[BOTS] = json.dumps([bot.name for bot in bots])
        if any(self.fingerprints.values()):
            game.tags[FINGERPRINTS] = json.dumps(self.fingerprints)
        if game.actions:
            game.comments[len(game.actions)] = OPENING_ENDS
        try:
            players = stack.enter_context(seated(bots, self._seed, fixture.round, fixture.seats))
        except BotError as error:
            raise BotError(f"{label}: {error}") from error.__cause__
        return BotGame(game, players, label, self._time, has_forfeits=True)
