"""Thinking on a person's time: a bot prepares its answers to the turns that it expects."""

from dataclasses import dataclass

from tactrics._util.threads import Tick
from tactrics.analysis import analyse
from tactrics.bots import Bot, BotSpec
from tactrics.game import Action, Game, Position
from tactrics.play.seated import SeatedGame

Answers = dict[Position, list[Action]]
_GUESSER, _GUESSES = "search:ms=100", 3
_LONGER = 3
"""A prepared answer gets so many times the bot's own time."""
_MOST_MS = 10_000


def _gains_by_pondering(who: str) -> bool:
    """Only a search that time alone limits does. The others must play as their seed says."""
    spec = BotSpec(who)
    others = ("nodes", "depth", "patience")
    return spec.family == "search" and not any(map(spec.option, others))


def ponderer(seated: SeatedGame) -> str | None:
    """The bot that moves after the person in hand, if it can use the person's time."""
    following = seated.seats[(seated.seat_in_hand + 1) % len(seated.seats)]
    if not seated.awaits_person or not following.is_bot or following.hosted_name:
        return None
    return following.who if _gains_by_pondering(following.who) else None


@dataclass(frozen=True)
class Pondering:
    """`game` stands at the start of the person's turn. The work fills `answers` as it goes."""

    who: str
    game: Game
    answers: Answers

    def __call__(self, tick: Tick) -> None:
        spec = BotSpec(self.who)
        own = int(spec.option("ms") or 100)
        bot = Bot(spec.with_option("ms", max(min(_LONGER * own, _MOST_MS), own)))
        for line in analyse(self.game, _GUESSER, lines=_GUESSES, prove=False, tick=tick).lines:
            game = self.game.copy()
            for action in line.turns[0]:
                game.play(action)
            if not game.outcome:
                self.answers[game.position] = bot.choose(game, tick)
