"""The lessons and the rules, which both front ends teach. A lesson is a position and a goal."""

from collections.abc import Callable
from typing import NamedTuple

from tactrics._native import distance, pips
from tactrics._util.language import marked, tr
from tactrics.coach.advice import can_win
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
    meter: Callable[[Position], str] | None = None
    """Figures that the lesson is about, for each position."""


def _pips(position: Position) -> str:
    return tr("Pips: A {a}, B {b}", a=pips(position, 0), b=pips(position, 1))


def _race(position: Position) -> str:
    return tr("Actions to go: A {a}, B {b}", a=distance(position, 0), b=distance(position, 1))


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
STRATEGY = [
    Lesson(
        marked("Pips"),
        _middle("AAAA.....BB/AA.....BBBB", "lh 5 0 off"),
        marked(
            "Pips are the steps from cell to cell that your routers still need to get home.\n\n"
            "An action that carries several routers forward saves several pips.\n\n"
            "Get down to 35 pips in this turn."
        ),
        "d- i+ e-",
        lambda game: game.turns_played <= 1 and pips(game.position, 0) <= 35,
        _pips,
    ),
    Lesson(
        marked("Leaving together"),
        _middle(".A.AAA.BBB./..AA...BBB.", "lh 5 0 off"),
        marked(
            "B's home is your start. A router that stays there alone will be outnumbered and "
            "held.\n\n"
            "Take your last two off the ring of tower h in this turn."
        ),
        "d+ i- m+",
        lambda game: not set(game.position.routers(0)) & set(Position.ring("h")),
    ),
    Lesson(
        marked("Mending a hold"),
        _middle("BBB..AAA..B/BB....AAA..", "lh 5 0 off"),
        marked(
            "B has turned your holders away from l, so its last router can move again.\n\n"
            "A hold lasts only if you mend it in every turn.\n\n"
            "Outnumber B at l again."
        ),
        "g-",
        lambda game: bool(game.position.held(1)),
    ),
    Lesson(
        marked("Breaking a hold"),
        _middle("AB..A....AA/..BBBB.B.AA", "lh 5 0 off"),
        marked(
            "B holds your router at h, two against one.\n\n"
            "Turn a neighbouring tower that is free for you, to bring help or take a holder "
            "away.\n\n"
            "Free your router."
        ),
        "e+ d+",
        lambda game: not game.position.held(0),
    ),
    Lesson(
        marked("Counting the race"),
        _middle(".BBBBA...AA/BB....AAA..", "lh 5 0 off"),
        marked(
            "Count the actions that each side needs. A turn has four, so you need two turns, and "
            "B only one.\n\n"
            "Racing on would lose. Get in B's way, and then end your turn."
        ),
        "j+ end",
        lambda game: game.turns_played == 1 and not game.outcome and not can_win(game.position),
        _race,
    ),
]
LESSONS = [*CROSSING, *ADVANCED, *STRATEGY]
"""A person's progress knows each by its place here, so new ones go last."""
COURSES = {
    marked("The rules"): CROSSING,
    marked("Strategy"): STRATEGY,
    marked("Riders (Advanced)"): ADVANCED,
}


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
