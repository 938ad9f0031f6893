"""What the engine has proved, in a person's language."""

from tactrics._util.language import tr, trn
from tactrics._util.threads import Tick
from tactrics.analysis import Line, proof_of
from tactrics.game import SEATS, Game


def proved(game: Game, best: Line, tick: Tick) -> str:
    if (proof := proof_of(game, best, tick)) is None:
        return ""
    if proof.winner is None or proof.turns is None:
        return tr("Proved: no turn breaks the hold in this round.")
    return trn(
        "Proved: {seat} wins in {count} turn.",
        "Proved: {seat} wins in {count} turns.",
        proof.turns,
        seat=SEATS[proof.winner],
    )
