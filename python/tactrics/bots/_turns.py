"""The one loop in which bots take turns in Python. Built-in bots alone have the core's."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from tactrics._native import distance
from tactrics._util.seeds import derived_seed
from tactrics._util.threads import Tick
from tactrics.bots._bot import Bot
from tactrics.bots._entrants import Entrant
from tactrics.bots._program import Program
from tactrics.errors import BotError, IllegalActionError, NotationError
from tactrics.game import SEATS, Action, Game, Position, Reason, TimeLeft, after_turn

YIELDED = "Yielded"
"""The tag of a record in which a bot gave up a hold."""
_LONGEST_CAUSE = 500


@contextmanager
def seated(bots: Sequence[Entrant], *key: object) -> Iterator[list[Bot]]:
    """The bots for one game, with seeds from `key` and the seat, or else a `BotError`."""
    try:
        made = [bot.bot(derived_seed(*key, seat)) for seat, bot in enumerate(bots)]
    except NotationError as error:
        raise BotError(str(error)) from error
    try:
        yield made
    finally:
        for bot in made:
            if isinstance(bot.player, Program):
                bot.player.close()


def mark_yielded(game: Game, seat: int) -> None:
    game.tags[YIELDED] = " ".join(sorted({*game.tags.get(YIELDED, "").split(), SEATS[seat]}))


def ask(bot: Bot, game: Game, tick: Tick = None, time_left: TimeLeft | None = None) -> list[Action]:
    """The rest of the mover's turn. Raises `BotError` unless that is what `bot` gives."""
    if bot.player is None:
        return bot.choose(game, tick, time_left=time_left)
    try:
        turn = bot.choose(game.copy(), tick, time_left=time_left)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if tick:
            tick()  # If the caller has cancelled the turn, that is no fault of the bot.
        if isinstance(error, BotError):
            raise
        raise BotError(f"it raised {type(error).__name__}: {error}") from error
    position = game.position
    for action in turn:
        if position.turn != game.position.turn:
            raise BotError(f"it played {action} after its turn was over")
        try:
            position = position.play(action)
        except IllegalActionError as error:
            raise BotError(str(error)) from None
    if position.turn == game.position.turn and position.winner is None:
        raise BotError("it did not finish its turn")
    return turn


@dataclass
class BotGame:
    """A game with a bot in every seat. `label` names it in an error."""

    game: Game
    bots: Sequence[Bot]
    label: str = "the game"
    time_left: TimeLeft | None = None
    has_forfeits: bool = False
    """Whether a program's fault loses it the game. Any other fault raises `BotError`."""

    @property
    def mover(self) -> Bot:
        return self.bots[self.game.position.mover]

    def play(self, bot: Bot, turn: list[Action]) -> None:
        if bot.yielded:
            mark_yielded(self.game, self.game.position.mover)
        for action in turn:
            self.game.play(action)

    def take_turn(self, tick: Tick) -> None:
        game, left, bot, seat = self.game, self.time_left, self.mover, self.game.position.mover
        turn, fault, began = [], None, None
        try:
            # Starting a program and loading tables are not on the clock.
            if left and isinstance(bot.player, Program):
                bot.player.prepare(game, tick)
            elif left:
                distance(game.start)
            began = time.perf_counter()
            turn = ask(bot, game, tick, left)
        except BotError as error:
            if not (self.has_forfeits and bot.is_program):
                where = f"{self.label}, seat {SEATS[seat]} ({game.names[seat]})"
                raise BotError(f"{where}: {error}") from error.__cause__
            fault = Reason.FORFEIT, f"forfeits: {str(error)[:_LONGEST_CAUSE]}"
        if left and began:
            self.time_left = after_turn(left, seat, time.perf_counter() - began)
            fault = fault if self.time_left else (Reason.TIME, "loses on time")
        if fault:
            game.concede(seat, fault[0], f"{SEATS[seat]} {fault[1]}")
        else:
            self.play(bot, turn)


C = TypeVar("C", bound=BotGame)


def play_turns(bot_games: Sequence[C], tick: Tick = None) -> Iterator[C]:
    """Plays the games side by side. It gives each before each of its turns, and once at its end.

    A policy is asked about all the games that wait for it at once.
    """
    while bot_games:
        yield from bot_games
        bot_games = [bot_game for bot_game in bot_games if not bot_game.game.outcome]
        if len(bot_games) > 1:
            from tactrics.bots.policies import think_ahead

            think_ahead([(bot_game.mover.player, bot_game.game) for bot_game in bot_games])
        for bot_game in bot_games:
            if tick:
                tick()
            bot_game.take_turn(tick)


def play_on(game: Game, bot: Bot, tick: Tick = None) -> Iterator[Position]:
    """Has one bot play every seat for as long as the caller asks for the next turn's position."""
    bot_games = play_turns([BotGame(game, [bot] * game.start.players)], tick)
    return (game.position for _ in bot_games if not game.outcome)
