"""The lessons and the rules, which both front ends teach. A lesson is a position and a goal."""

from collections.abc import Callable
from typing import NamedTuple

from tactrics._util.language import marked
from tactrics.game import Game, Position


def _middle(rows: str, fields: str) -> Position:
    """A position whose routers all stand in the board's two middle rows."""
    return Position(f"......./........./{rows}/........./....... {fields}")


class Lesson(NamedTuple):
    title: str
    start: Position
    text: str
    solution: str
    is_done: Callable[[Game], bool]


CROSSING = [
    Lesson(
        marked("Turning"),
        _middle("......AA.AA/.........AA", "l 4 0 off"),
        marked(
            "The triangles marked A are your routers. Bring all six round your home, tower l.\n\n"
            "Turning a tower moves every router next to it.\n\n"
            "Turn tower k clockwise until you are home."
        ),
        "k+ k+",
        lambda game: game.winner == 0,
    ),
    Lesson(
        marked("Majorities"),
        _middle(".AAA..BBB../.AAA..BBB..", "lh 5 0 off"),
        marked(
            "You may turn a tower only if you have a router there and nobody has more.\n\n"
            "B has two at j, so j is locked. Bring two of yours there: a tie is enough.\n\n"
            "Then turn j, and see B's routers ride along."
        ),
        "i+ i+ j+",
        lambda game: any(action.tower == "j" for action in game.actions),
    ),
    Lesson(
        marked("The opening"),
        _middle("AAA.....BBB/AAA.....BBB", "lh 1 0 off"),
        marked(
            "The first turn of a game has one action, the second two, the third three, "
            "and all others four.\n\n"
            "Play both sides up to turn 4. You may end a turn early, once you have used an action."
        ),
        "i+ k+ k+ h+ end",
        lambda game: game.position.turn >= 4,
    ),
    Lesson(
        marked("Controllers"),
        _middle("..AAA.BBB../.AAA..BBB..", "lh 5 0 turn:22"),
        marked(
            "With the minority rule, each seat has two controllers for the whole game.\n\n"
            "One opens towers where you lack the majority.\n\n"
            "Spend one now: turn j."
        ),
        "j+",
        lambda game: game.position.controllers[0] < 2,
    ),
    Lesson(
        marked("Holds"),
        _middle("BBB.AAAA..B/BB..AA.....", "lh 5 0 off"),
        marked(
            "B has left a router behind, where only tower l can move it.\n\n"
            "With more routers at l than B, you hold it, and B cannot get home.\n\n"
            "Bring two of yours to l."
        ),
        "k+ k+",
        lambda game: bool(game.position.held(1)),
    ),
]
ADVANCED = [
    Lesson(
        marked("Claiming"),
        _middle("..AAA.BBB../.AAA..BBB..", "lh 5 0 off 18,20/24,35"),
        marked(
            "In Crossing Advanced, two of your routers carry a rider, shown as a star.\n\n"
            "It can claim a tower where you have more routers than anyone. "
            "Then no other seat may turn it.\n\n"
            "Pick a rider, and claim i."
        ),
        "18>i",
        lambda game: "i" in game.position.riders[0],
    ),
    Lesson(
        marked("Capturing"),
        _middle("..AAAA.BBB./...AA..BBB.", "lh 5 0 off 18,30/25,j"),
        marked(
            "B has claimed j, so you may not turn it, although you have the majority.\n\n"
            "Move a rider along your routers to one next to j. Then claim j, and "
            "choose where B's rider goes."
        ),
        "18>20 20>j>23",
        lambda game: "j" in game.position.riders[0],
    ),
]
LESSONS = [*CROSSING, *ADVANCED]


class Rule(NamedTuple):
    title: str
    text: str
    picture: Position | None = None
    drawn: str = ""
    """The picture's arrows and marks."""


RULES = [
    Rule(
        marked("Aim"),
        marked(
            "Be first to bring your six routers, the triangles with your letter, round your home "
            "tower on the far side. The game ends the moment that a home is filled, even if an "
            "opponent turned the tower."
        ),
        Position.start(),
        "h>l",
    ),
    Rule(
        marked("Turning"),
        marked(
            "An action turns one tower one step either way. Every router on its six cells moves "
            "along, whoever owns it."
        ),
        CROSSING[0].start,
        "k+",
    ),
    Rule(
        marked("Majorities"),
        marked(
            "You may turn a tower if you have a router there and no single opponent has more than "
            "you. Such a tower is free, and all others are locked."
        ),
        CROSSING[3].start,
        "Gi Rj",
    ),
    Rule(
        marked("Turns"),
        marked(
            "The game's first turn has one action, the second two, the third three, and all others "
            "four. You must use one; with no free tower you may pass."
        ),
    ),
    Rule(
        marked("Controllers"),
        marked(
            "With the minority rule, each seat has two controllers. One opens a tower that is not "
            "free. In one form of the rule it opens every tower with a router for the rest of the "
            "turn. In the other it buys one action, on a tower where you have a router."
        ),
    ),
    Rule(
        marked("Holds"),
        marked(
            "A router is held if none of the towers next to it is free for its owner. It cannot "
            "move until the opponent lets go, or help arrives."
        ),
        CROSSING[4].start.play("k+ k+"),
        "R26",
    ),
    Rule(
        marked("Standoffs (our rule)"),
        marked(
            "Two good players can block each other for ever. You may then offer a draw, or choose "
            "a standoff rule for a new game. A seat's pips are the steps from cell to cell that "
            "its routers still need, and its record is the fewest that it has had after any turn. "
            "Each turn that improves nobody's record takes one off the clock, and any other "
            "turn resets it. At 0 the game is drawn, or goes to the seat that first reached the "
            "lowest record."
        ),
    ),
    Rule(
        marked("Riders"),
        marked(
            "In Crossing Advanced two of your routers carry a rider. For an action, a rider moves "
            "along a chain of your routers, or claims a tower next to it where you have more "
            "routers than anyone. No other seat may turn a claimed tower. A rider can capture one "
            "in the same way, and sends the other rider back to a router. Withdrawing a rider "
            "from a tower takes a whole turn."
        ),
        ADVANCED[0].start,
        "20>i",
    ),
]
