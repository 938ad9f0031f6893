"""In the protocol a move is a whole turn, with commas between its actions: `k+,k+,end`."""

from collections.abc import Iterable

from tactrics._native import Action
from tactrics.errors import IllegalActionError
from tactrics.game._game import Game


def move_text(turn: Iterable[Action]) -> str:
    return ",".join(map(str, turn))


def play_move(game: Game, move: str) -> None:
    """Plays a move. One that leaves its turn open implies `end`, as in a record."""
    turn = game.position.turn
    for action in move.split(","):
        if game.position.turn != turn:
            raise IllegalActionError(f"{move[:40]} has more actions than its turn")
        game.play(action)
    if game.position.turn == turn and not game.outcome:
        game.play("end")
