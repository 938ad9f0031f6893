"""What a bot does when a session waits for it. This runs on a copy of the game, on any thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tactrics._util.threads import Tick
from tactrics.analysis import analyse
from tactrics.bots import Bot, ask, play_on
from tactrics.errors import BotError
from tactrics.game import Action, Game
from tactrics.play.messages import AnswerDraw, Command, Forfeit, Play
from tactrics.play.seated import STALLED_ROUNDS

_ADVISER = "search:nodes=60000"
_LEVEL_MARGIN = 0.1
"""A chance within this fraction of a draw's worth counts as level."""
_PATIENT_ROUNDS = 5
"""A bot plays a level game on until so many rounds have passed without progress."""


class Thought(NamedTuple):
    """The commands that a bot has decided on, to be applied for `seat` in order."""

    seat: int
    commands: list[Command]


@dataclass(frozen=True)
class Thinking:
    """The work that gives a thought: `bot`'s turn, or without one an answer to a draw."""

    seat: int
    bot: Bot | None
    game: Game
    prepared: Sequence[Action] = ()
    """The turn, if the bot has found it while it pondered."""

    def __call__(self, tick: Tick) -> Thought:
        if self.bot and self.prepared:
            return Thought(self.seat, list(map(Play, self.prepared)))
        if self.bot is None:
            return Thought(self.seat, _answer_of(self.seat, self.game, tick))
        return Thought(self.seat, _turn_of(self.bot, self.game, tick))


def _turn_of(bot: Bot, game: Game, tick: Tick) -> list[Command]:
    try:
        return [Play(action, bot.yielded) for action in ask(bot, game, tick)]
    except BotError as error:
        if not bot.is_program:
            raise
        return [Forfeit(str(error))]


def _answer_of(seat: int, game: Game, tick: Tick) -> list[Command]:
    """Every bot judges a draw alike: by the search's opinion of its chances, against a draw's."""
    players = game.start.players
    if game.clock is None and game.stalled >= STALLED_ROUNDS * players:
        return [AnswerDraw(True)]  # However well it stands, it has found no way to win.
    is_stuck = game.stalled >= _PATIENT_ROUNDS * players
    advantage = _chance(seat, game.copy(), tick) * players - 1
    return [AnswerDraw(advantage < (_LEVEL_MARGIN if is_stuck else -_LEVEL_MARGIN))]


def _chance(seat: int, game: Game, tick: Tick) -> float:
    """The search knows only the mover's chance, so it first plays on to the seat's turn."""
    for position in play_on(game, Bot(_ADVISER, seed=0), tick):
        if position.mover == seat:
            break
    if game.outcome:
        return 1 / game.start.players if game.winner is None else float(game.winner == seat)
    return analyse(game, _ADVISER, lines=1, prove=False, tick=tick).lines[0].chance
