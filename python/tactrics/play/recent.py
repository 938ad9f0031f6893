"""What has happened since a person last moved."""

from collections.abc import Sequence

from tactrics.game import Game, Turn


def recent_turns(game: Game, people: Sequence[int], unconfirmed: bool = False) -> list[Turn]:
    """The other seats' turns since the last turn of the person who moves next, oldest first.

    With no `people`, they are the last turns, up to a round.
    """
    position, players = game.position, game.start.players
    now = position.turn - unconfirmed
    waits = [(seat - position.mover + unconfirmed) % players for seat in people]
    own = now + min(waits, default=int(position.actions_used > 0))
    return [turn for turn in game.turns(players) if own - players < turn.position.turn < own]
