"""The search's advice to a person: a hint with its reason, and the chances."""

from collections.abc import Sequence
from dataclasses import dataclass

from tactrics._native import distance, pips, winning_turn
from tactrics._util.language import tr, trn
from tactrics._util.threads import Tick
from tactrics.analysis import REVIEW_BOT, analyse, as_judged
from tactrics.bots import Bot
from tactrics.game import SEATS, Action, Game, Position


def can_win(position: Position) -> bool:
    """Whether the mover has a turn that brings its routers home."""
    return winning_turn(position) is not None


def may_be_near(position: Position) -> bool:
    """False if the mover cannot win at once. An action moves each of six routers by one cell."""
    return pips(position, position.mover) <= 6 * position.actions_left


def danger(end: Position, seat: int) -> str | None:
    """The warning that `seat` deserves for a turn that ends in `end`, if it loses at once."""
    if end.winner not in (None, seat):
        return tr("This action brings the routers of {seat} home.", seat=SEATS[end.winner or 0])
    if end.mover != seat and can_win(end):
        return tr("After this turn, {seat} can win at once.", seat=SEATS[end.mover])
    return None


def reason_for(position: Position, turn: Sequence[Action]) -> str:
    """What a whole turn achieves, in a few words."""
    seat, end = position.mover, position.play(list(turn))
    if end.winner == seat:
        return tr("wins")
    rivals, gain = set(range(end.players)) - {seat}, distance(position, seat) - distance(end, seat)
    if rivals and can_win(position.play(Bot("quick", 0).choose(position))) and not can_win(end):
        return tr("stops {seat} from winning", seat=SEATS[end.mover])
    facts = []
    if gain > 0:
        facts.append(trn("gains {count} step", "gains {count} steps", gain))
    if len(end.held(seat)) < len(position.held(seat)):
        facts.append(tr("frees a router"))
    facts += [tr("claims tower {tower}", tower=a.places[1]) for a in turn if a.kind == "claim"]
    facts += [tr("captures tower {tower}", tower=a.places[1]) for a in turn if a.kind == "capture"]
    for rival in sorted(rivals):
        if len(end.held(rival)) > len(position.held(rival)):
            facts.append(tr("holds a router of {seat}", seat=SEATS[rival]))
        elif (loss := distance(end, rival) - distance(position, rival)) > 0:
            facts.append(
                trn(
                    "costs {seat} {count} step",
                    "costs {seat} {count} steps",
                    loss,
                    seat=SEATS[rival],
                )
            )
    return f" {tr('and')} ".join(facts[:2]) or tr("keeps your position")


@dataclass(frozen=True)
class Hint:
    """A good rest of the turn, and what it achieves."""

    past: list[Action]
    """The game's actions before the hint."""
    turn: list[Action]
    reason: str

    def rest(self, game: Game) -> list[Action] | None:
        """What is left of the hint, or None if the game has gone another way."""
        played, planned = game.actions, self.past + self.turn
        follows = len(played) >= len(self.past) and played == planned[: len(played)]
        return planned[len(played) :] if follows else None


def hint(game: Game, tick: Tick = None, bot: str = REVIEW_BOT) -> Hint:
    """The best rest of the mover's turn, as the game's review will judge it."""
    turn = analyse(as_judged(game), bot, lines=1, prove=False, tick=tick).lines[0].turns[0]
    return Hint(game.actions, turn, reason_for(game.position, turn))
