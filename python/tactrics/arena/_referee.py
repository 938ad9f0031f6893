"""One game of a match: playing it, and what it is worth to each bot."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import NamedTuple

from tactrics import _native
from tactrics._checks import SEATS
from tactrics._entrants import Entrant, fingerprints
from tactrics._players import YIELDED, ask, has_yielded, is_program, mark_yielded, prepare, seated
from tactrics._records.termination import TERMINATION
from tactrics._time_control import TimeLeft, after_turn
from tactrics.arena._schedule import Fixture
from tactrics.bots import Player, history
from tactrics.errors import BotError
from tactrics.game import Game, Outcome, Reason

OPENING_ENDS = "end of the random opening"
FINGERPRINTS = "Fingerprints"
_LONGEST_CAUSE = 500


class Played(NamedTuple):
    """What the standings need of a finished game."""

    fixture: Fixture
    course: int
    """The same for two games that are the same up to their last progress, in any symmetry."""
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
        return Played(fixture, _native.course(history(game)), outcome, forfeit, yielded)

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


@dataclass
class _Table:
    """A game while it is played."""

    fixture: Fixture
    game: Game
    players: list[Player]
    left: TimeLeft | None


class Referee:
    def __init__(
        self, bots: list[Entrant], seed: int, opening_turns: int, clock: TimeLeft | None
    ) -> None:
        self.bots = [replace(bot, given=bot.policy(seed)) if bot.is_policy else bot for bot in bots]
        self._seed, self._time, self.fingerprints = seed, clock, fingerprints(bots)
        self.description = f"seed {seed}, {opening_turns} opening turns"
        """What a record says of the match, besides its names and its rules."""
        if clock:
            self.description += f", clock {clock.seconds[0]:g}+{clock.increment:g}"

    def games_at_once(self) -> int:
        """Many for a policy. Fewer against a search, so that an interruption loses little."""
        can_wait = all(bot.is_policy or bot.is_built_in for bot in self.bots)
        if self._time or not can_wait or not any(bot.is_policy for bot in self.bots):
            return 1
        return 32 if any(bot.family == "search" for bot in self.bots) else 2048

    def play(
        self, fixtures: Sequence[Fixture], tick: Callable[[], object]
    ) -> Generator[tuple[Fixture, Game], None, None]:
        """Plays the games side by side, and gives each as it ends.

        Raises `BotError` if a bot cannot be made, or if one in this process is at fault.
        """
        with ExitStack() as stack:
            tables = [self._laid(fixture, stack) for fixture in fixtures]
            while tables:
                if len(tables) > 1:
                    _ask_policies(tables)
                for table in tables:
                    tick()
                    if table.game.outcome or _play_turn(table, tick):
                        yield table.fixture, table.game
                tables = [table for table in tables if not table.game.outcome]

    def _laid(self, fixture: Fixture, stack: ExitStack) -> _Table:
        bots, game = [self.bots[bot] for bot in fixture.seats], fixture.opening.copy()
        game.tags = {
            **{seat: bot.name for seat, bot in zip(SEATS, bots, strict=False)},
            "Round": str(fixture.round + 1),
            "Game": str(fixture.number + 1),
            "Match": self.description,
            "Release": _native.VERSION,
        }
        if any(self.fingerprints.values()):
            game.tags[FINGERPRINTS] = json.dumps(self.fingerprints)
        if game.actions:
            game.comments[len(game.actions)] = OPENING_ENDS
        try:
            players = stack.enter_context(seated(bots, self._seed, fixture.round, fixture.seats))
        except BotError as error:
            raise BotError(f"game {fixture.number + 1}: {error}") from error.__cause__
        return _Table(fixture, game, players, self._time)


def _ask_policies(tables: list[_Table]) -> None:
    from tactrics._policies import Seated, think_together

    waiting = defaultdict[int, list[tuple[Seated, Game]]](list)
    for table in tables:
        player = table.players[table.game.position.mover]
        if isinstance(player, Seated) and not table.game.outcome:
            waiting[id(player.policy)].append((player, table.game))
    for seats in waiting.values():
        think_together(seats)


def _play_turn(table: _Table, tick: Callable[[], object]) -> bool:
    """Says whether it ended the game."""
    game, left, seat = table.game, table.left, table.game.position.mover
    player, turn, fault, began = table.players[seat], [], None, None
    try:
        if left:
            prepare(player, game, tick)
        began = time.perf_counter()
        turn = ask(player, game, tick, left)
    except BotError as error:
        if not is_program(player):
            where = f"game {table.fixture.number + 1}, {game.names[seat]}"
            raise BotError(f"{where}: {error}") from error.__cause__
        fault = Reason.FORFEIT, f"forfeits: {str(error)[:_LONGEST_CAUSE]}"
    if left and began:
        table.left = after_turn(left, seat, time.perf_counter() - began)
        fault = fault if table.left else (Reason.TIME, "loses on time")
    if fault:
        # The moves do not show where such a game ends, so the record counts them.
        game.tags["Actions"] = str(len(game.actions))
        game.concede(seat, fault[0], f"{SEATS[seat]} {fault[1]}")
        return True
    if has_yielded(player):
        mark_yielded(game, seat)
    for action in turn:
        game.play(action)
    return game.outcome is not None
