"""Boards without a table: lessons, puzzles and the analysis board. The server keeps nothing of
them, so each request brings its line of actions. Functions that take `tick` are the worker's."""

from collections.abc import Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from tactrics._util.language import tr
from tactrics._util.threads import Tick
from tactrics.analysis import REVIEW_BOT, analyse, as_judged
from tactrics.bots import BotSpec
from tactrics.coach import advice
from tactrics.coach.lessons import LESSONS
from tactrics.coach.puzzles import book
from tactrics.coach.reviewing import judged, verdict_on_a_try
from tactrics.coach.wording import proved
from tactrics.errors import SettingError
from tactrics.game import Comment, Game, Node, nags_text
from tactrics.play import sketch, wording
from tactrics.play.seats import HUMAN, make_seats, seats_of
from tactrics.play.session import Session, legal
from tactrics.server import jobs, limits, views

_Number = Annotated[int, Meta(ge=0)]
_Actions = Annotated[list[str], Meta(max_length=4 * limits.TURNS)]


class Line(Struct):
    start: str
    standoff: str = "off"
    max_turns: int | None = None
    actions: _Actions = field(default_factory=list)
    lesson: Annotated[int, Meta(ge=0, lt=len(LESSONS))] | None = None
    puzzle: _Number | None = None
    ms: Annotated[int, Meta(ge=1, le=limits.ANALYSIS_MS)] = 100
    turn: Annotated[list[str], Meta(max_length=4)] = field(default_factory=list)
    """A turn that is tried after the `actions`."""

    def blank(self) -> Game:
        return Game(
            sketch.checked_start(self.start), standoff=self.standoff, max_turns=self.max_turns
        )

    def played(self, game: Game) -> Iterator[None]:
        for action in self.actions:
            game.play(legal(game.position, action))
            yield None

    def game(self) -> Game:
        list(self.played(game := self.blank()))
        return game


def view(line: Line, game: Game) -> dict[str, Any]:
    """All that a page needs to show where `game`, which is the line's, stands."""
    position, last = game.position, game.turns(1)
    verdict: bool | None = None
    if line.lesson is not None:
        verdict = LESSONS[line.lesson].is_done(game) or None
    elif line.puzzle is not None:
        if line.puzzle >= len(book()):
            raise SettingError(f"there is no puzzle {line.puzzle}")
        verdict = book()[line.puzzle].verdict(game)
    seats = make_seats(position.players, [HUMAN] * position.players)
    return {
        "position": str(position),
        "targets": position.targets,
        "step": views.step(position),
        "before": views.step(last[0].position if last else position),
        "recent": [{"action": str(a), "seat": t.position.mover} for t in last for a in t.actions],
        "mover": position.mover,
        "turn": position.turn,
        "actions_left": position.actions_left,
        "legal": {} if game.outcome else views.legal(position),
        "why": {} if game.outcome else views.whys(position),
        "winner": position.winner,
        "ending": wording.ending(Session(game, seats)) if game.outcome else None,
        "house_text": wording.house_rules(game.rules),
        "verdict": verdict,
    }


def lines(line: Line, tick: Tick) -> Iterator[dict[str, Any]]:
    game = line.game()
    found = analyse(as_judged(game), f"search:ms={line.ms}", prove=False, tick=tick)
    turns = [{"turns": best.as_dict()["turns"], "lead": best.lead} for best in found.lines]
    yield {"depth": found.depth, "lines": turns, "proof": proved(game, found.lines[0], tick)}


def hint(line: Line, tick: Tick) -> Iterator[dict[str, Any]]:
    found = advice.hint(line.game(), tick)
    yield {"turn": list(map(str, found.turn)), "reason": found.reason}


def attempt(line: Line, tick: Tick) -> Iterator[dict[str, Any]]:
    before = as_judged(game := line.game())
    for action in line.turn:
        game.play(action)
    turn = game.actions[len(line.actions) :]
    found = judged(before.until(len(line.actions)), turn, BotSpec(REVIEW_BOT), False, tick)
    yield {"is_good": found.verdict is None, "text": verdict_on_a_try(found)}


class Twig(Struct, omit_defaults=True):
    """A node of a tree. A list has each after its parent, and after the variations before it."""

    parent: _Number | None = None
    action: str | None = None
    turn: int | None = None
    seat: int | None = None
    comment: str = ""
    nags: str = ""
    arrows: list[str] = field(default_factory=list)
    marks: list[str] = field(default_factory=list)
    starting_comment: str = ""


class Tree(Struct):
    start: str
    nodes: Annotated[list[Twig], Meta(min_length=1, max_length=limits.STUDY_NODES)]
    standoff: str = "off"
    max_turns: int | None = None
    source: str | None = None
    """The record that it was read from, whose tags it keeps."""
    colours: list[str] = field(default_factory=list)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def opened(file: bytes, number: int | None, tick: Tick) -> Iterator[Tree | dict[str, list[str]]]:
    if isinstance(game := jobs.chosen(file, number), list):
        yield {"games": game}
        return
    nodes, numbers = list[Twig](), dict[int, tuple[int, Node]]()
    for node in game.root.walk():
        if tick:
            tick()
        if len(nodes) == limits.STUDY_NODES:
            raise SettingError(
                tr("the analysis board holds {most} actions at most", most=limits.STUDY_NODES)
            )
        numbers[id(node)] = len(nodes), node
        text, arrows, marks = node.notes
        twig = Twig(
            None, None, None, None, _encodable(text), nags_text(node.nags), [*arrows], [*marks]
        )
        twig.starting_comment = _encodable(node.starting_comment)
        if parent := node.parent:
            twig.parent, twig.action = numbers[id(parent)][0], str(node.action)
            twig.turn, twig.seat = parent.position.turn, parent.position.mover
        nodes.append(twig)
    colours = [seat.colour for seat in seats_of(game)]
    yield Tree(str(game.start), nodes, game.standoff, game.max_turns, str(game), colours)


def record(tree: Tree, tick: Tick) -> Iterator[str]:
    """A result that the source declares holds as long as the main line is the same."""
    game, nodes = Line(tree.start, tree.standoff, tree.max_turns).blank(), list[Node]()
    source = game.anew() if tree.source is None else Game.parse(tree.source)
    firsts = dict[int | None, int]()
    for number, twig in enumerate(tree.nodes):
        firsts.setdefault(twig.parent, number)
    main, at = list[str | None](), 0
    while (at := firsts.get(at, 0)) and len(main) < len(tree.nodes):
        main.append(tree.nodes[at].action)
    if (
        source.outcome
        and source.start == game.start
        and main[: source.action_count] == source.actions
    ):
        game = source.bare()
    else:
        game.tags = source.until(0).tags
    for twig in tree.nodes:
        if tick:
            tick()
        if nodes and (twig.parent is None or twig.parent >= len(nodes)):
            raise SettingError("each node must come after its parent")
        nodes.append(
            node := nodes[twig.parent or 0].add_variation(twig.action or "") if nodes else game.root
        )
        if twig.comment or twig.arrows or twig.marks or twig.nags:
            node.notes = Comment(twig.comment, tuple(twig.arrows), tuple(twig.marks))
            node.nags = twig.nags.split()
        if twig.starting_comment:
            node.starting_comment = twig.starting_comment
    yield str(game)
