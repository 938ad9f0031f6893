"""Words that only the terminal game needs."""

from tactrics._util.language import tr
from tactrics.game import SEATS, Turn
from tactrics.play import wording
from tactrics.play.seated import SeatedGame


def headline(session: SeatedGame) -> str:
    """The result in a few words, for the one person at the board if there is one."""
    outcome = session.outcome
    if outcome is None or outcome.winner is None:
        return tr("A draw") if outcome and outcome.is_draw else tr("Game over")
    if len(session.people) == 1:
        return tr("★ You win! ★") if outcome.winner in session.people else tr("You lose")
    return tr("★ {colour} wins! ★", colour=tr(session.seats[outcome.winner].colour).title())


def recent(turns: list[Turn]) -> str:
    last = turns[-1]
    if len(turns) == 1:
        return tr(
            "{seat} played {actions}",
            seat=SEATS[last.position.mover],
            actions=wording.actions(last.actions),
        )
    return tr(
        "{first} to {last} have played",
        first=SEATS[turns[0].position.mover],
        last=SEATS[last.position.mover],
    )


def controls() -> list[tuple[str, str]]:
    """The terminal's own part of the rules page."""
    board = tr(
        "A free tower shows as (j), and one that costs a controller as [j]. ⌂ flags a home, ◆ is "
        "a controller and A* a rider. A mark such as B13+ says that B's first and third actions "
        "turned that tower. To go is the fewest actions that a seat would need on an empty board."
    )
    keys = tr(
        "\n  a to s, arrows   choose a tower     Enter   confirm or end the turn"
        "\n  + or .           turn clockwise     u, y    undo, redo"
        "\n  - or ,           anticlockwise      t       a hint"
        "\n  Tab              flip the arrows    v       the evaluation bar"
        "\n  Space            turn as shown      Esc     the menu"
        "\n  *                pick a rider       ?       this page"
        "\n  Ctrl-Q           save and quit"
    )
    mouse = tr(
        "Click a tower to choose it. Then click just right of it to turn it clockwise, or just "
        "left of it for anticlockwise. The arrows show what a click will do."
    )
    return [(tr("The board"), board), (tr("Keys"), keys), (tr("Mouse"), mouse)]
