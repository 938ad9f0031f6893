"""Boards without a table: lessons, puzzles and the analysis board. The server keeps nothing of
them, so each request brings its line of actions. Functions that take `tick` are the worker's."""

import datetime
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from tactrics import _native
from tactrics._util.language import tr
from tactrics._util.threads import Tick
from tactrics.analysis import analyse, as_judged
from tactrics.coach import advice
from tactrics.coach.lessons import LESSONS
from tactrics.coach.mistakes import Mistake
from tactrics.coach.puzzles import SOLITAIRE, THEMES, Puzzle, book, daily_puzzle, make_puzzle
from tactrics.coach.wording import proved
from tactrics.errors import SettingError
from tactrics.game import Comment, Game, Node, nags_text
from tactrics.play import sketch, wording
from tactrics.play.seated import legal
from tactrics.play.seats import HUMAN, make_seats, seats_of
from tactrics.play.session import Session
from tactrics.server import jobs, limits, views

_Number = Annotated[int, Meta(ge=0)]
_Actions = Annotated[list[str], Meta(max_length=4 * limits.TURNS)]


class Line(Struct):
    start: str
    standoff: str = "off"
    max_turns: int | None = None
    actions: _Actions = field(default_factory=list)
    lesson: Annotated[int, Meta(ge=0, lt=len(LESSONS))] | None = None
    puzzle: _Number | Literal["solitaire"] | None = None
    """A place in the book of puzzles, or else the start is one to solve alone."""
    ms: Annotated[int, Meta(ge=1, le=limits.ANALYSIS_MS)] = 100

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

    def posed(self, game: Game) -> Puzzle:
        if isinstance(self.puzzle, int) and self.puzzle < len(book()):
            found = book()[self.puzzle]
            if found.start == game.start:
                return found
        elif self.puzzle == SOLITAIRE and game.start.players == 1:
            return Puzzle(game.start)
        raise SettingError("there is no such puzzle")


def view(line: Line, game: Game) -> dict[str, Any]:
    """All that a page needs to show where `game`, which is the line's, stands."""
    position, last = game.position, game.turns(1)
    verdict: bool | None = None
    meter = None
    if line.lesson is not None:
        if (lesson := LESSONS[line.lesson]).start != game.start:
            raise SettingError("this lesson has another start")
        verdict, meter = lesson.is_done(game) or None, lesson.meter and lesson.meter(position)
    elif line.puzzle is not None:
        verdict = line.posed(game).verdict(game)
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
        "ending": wording.ending(Session(game.copy(), seats)) if game.outcome else None,
        "house_text": wording.house_rules(game.rules),
        "verdict": verdict,
        "meter": meter,
    }


def lines(line: Line, tick: Tick) -> Iterator[dict[str, Any]]:
    game = line.game()
    found = analyse(as_judged(game), f"search:ms={line.ms}", prove=False, tick=tick)
    turns = [{"turns": best.as_dict()["turns"], "lead": best.lead} for best in found.lines]
    yield {"depth": found.depth, "lines": turns, "proof": proved(game, found.lines[0], tick)}


def hint(line: Line, tick: Tick) -> Iterator[dict[str, Any]]:
    found = advice.hint(line.game(), tick)
    yield {"turn": list(map(str, found.turn)), "reason": found.reason}


class TryRequest(Struct):
    mistake: Mistake
    turn: Annotated[list[str], Meta(max_length=4)]


def attempt(tried: TryRequest, tick: Tick) -> Iterator[dict[str, Any]]:
    is_good, text, why = tried.mistake.judge(tried.turn, tick)
    reply = views.line(tried.mistake.game().position.play(tried.turn), why.reply) if why else []
    yield {"is_good": is_good, "text": text, "why": why and str(why.cause), "reply": reply}


def refutation(line: Line, tick: Tick) -> Iterator[dict[str, Any]]:
    puzzle = line.posed(game := line.game())
    found = puzzle.refutation(game, tick) if puzzle.verdict(game) is False else None
    reply = views.line(game.position, found.reply) if found else []
    yield {"why": found and found.text, "reply": reply}


class PuzzleRequest(Struct):
    """For the puzzle of a `day`, or else for one of a series."""

    series: str = "tactics"
    rank: Annotated[int, Meta(ge=0, lt=2**53)] = 0
    seed: Annotated[int, Meta(ge=0, lt=2**53)] = 0
    day: datetime.date | None = None


def puzzle(wish: PuzzleRequest, tick: Tick) -> Iterator[dict[str, Any]]:
    if wish.series not in THEMES:
        raise SettingError(f"the series are {', '.join(THEMES)}")
    found = daily_puzzle(wish.day) if wish.day else make_puzzle(wish.series, wish.rank, wish.seed)
    is_solitaire = found.kind == SOLITAIRE
    yield {
        "puzzle": SOLITAIRE if is_solitaire else book().index(found),
        "solution": list(map(str, _native.solve(found.start) if is_solitaire else found.solution)),
        "start": str(found.start),
        "goal": found.goal,
        "theme": found.theme,
        "rating": found.rating,
        "series": {series: tr(name) for series, name in THEMES.items()},
    }


class TreeEntry(Struct, omit_defaults=True):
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
    nodes: Annotated[list[TreeEntry], Meta(min_length=1, max_length=limits.STUDY_NODES)]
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
    nodes, numbers = list[TreeEntry](), dict[int, tuple[int, Node]]()
    for node in game.root.walk():
        if tick:
            tick()
        if len(nodes) == limits.STUDY_NODES:
            raise SettingError(
                tr("the analysis board holds {most} actions at most", most=limits.STUDY_NODES)
            )
        numbers[id(node)] = len(nodes), node
        text, arrows, marks = node.notes
        entry = TreeEntry(
            None, None, None, None, _encodable(text), nags_text(node.nags), [*arrows], [*marks]
        )
        entry.starting_comment = _encodable(node.starting_comment)
        if parent := node.parent:
            entry.parent, entry.action = numbers[id(parent)][0], str(node.action)
            entry.turn, entry.seat = parent.position.turn, parent.position.mover
        nodes.append(entry)
    colours = [seat.colour for seat in seats_of(game)]
    yield Tree(str(game.start), nodes, game.standoff, game.max_turns, str(game), colours)


def record(tree: Tree, tick: Tick) -> Iterator[str]:
    """A result that the source declares holds as long as the main line is the same."""
    game, nodes = Line(tree.start, tree.standoff, tree.max_turns).blank(), list[Node]()
    source = game.anew() if tree.source is None else Game.parse(tree.source)
    firsts = dict[int | None, int]()
    for number, entry in enumerate(tree.nodes):
        firsts.setdefault(entry.parent, number)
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
    for entry in tree.nodes:
        if tick:
            tick()
        if nodes and (entry.parent is None or entry.parent >= len(nodes)):
            raise SettingError("each node must come after its parent")
        node = nodes[entry.parent or 0].add_variation(entry.action or "") if nodes else game.root
        nodes.append(node)
        if entry.comment or entry.arrows or entry.marks or entry.nags:
            node.notes = Comment(entry.comment, tuple(entry.arrows), tuple(entry.marks))
            node.nags = entry.nags.split()
        if entry.starting_comment:
            node.starting_comment = entry.starting_comment
    yield str(game)
