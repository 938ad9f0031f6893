"""Making the book of puzzles from games between bots. `make puzzles` runs it.

A position is given just so many actions that one turn meets the goal, and no other. Every legal
turn is tried for that.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice, product

from tactrics._native import distance
from tactrics.bots import Bot, play_on
from tactrics.coach.advice import can_win
from tactrics.coach.puzzles import GRADES, KINDS, Puzzle
from tactrics.game import Action, Game, Position

_EACH = 40
"""The puzzles of each kind and grade."""
_MOST_GAMES = 6000
_IS_POSED: dict[str, Callable[[Position], bool]] = {
    "win": lambda start: distance(start, start.mover) <= start.actions_left,
    "threat": lambda start: can_win(_with(start, start.turn + 1, 0)),
    "hold": lambda start: bool(start.held(start.mover)),
}


def _with(position: Position, turn: int, used: int) -> Position:
    board, targets, _, _, *rules = str(position).split()
    return Position(" ".join([board, targets, str(turn), str(used), *rules]))


def solutions(start: Position, kind: str) -> Iterator[tuple[Action, ...]]:
    return (turn for turn in start.legal_turns() if KINDS[kind].is_met(start, start.play(turn)))


def _puzzle(position: Position, kind: str, grade: int) -> Puzzle | None:
    start = _with(position, position.turn, GRADES[-1] - grade)
    if not _IS_POSED[kind](start) or (kind != "win" and can_win(start)):
        return None
    found = list(islice(solutions(start, kind), 2))
    is_sound = len(found) == 1 and len(found[0]) == grade and "end" not in found[0]
    return Puzzle(start, kind, found[0]) if is_sound else None


def composed() -> Iterator[Puzzle]:
    """A game gives one puzzle of a kind at most, so that no two look alike."""
    counts, seen = Counter[tuple[str, int]](), set[tuple[int, ...]]()
    for seed in range(_MOST_GAMES):
        wanted = [sort for sort in product(KINDS, GRADES[::-1]) if counts[sort] < _EACH]
        game, bot = Game(max_turns=40), Bot("level4" if seed % 2 else "level6", seed)
        for position in play_on(game, bot) if wanted else ():
            board = (position.mover, *position.routers(0), *position.routers(1))
            for kind, grade in wanted if game.turns_played > 4 and not game.outcome else ():
                if (puzzle := _puzzle(position, kind, grade)) and board not in seen:
                    wanted = [sort for sort in wanted if sort[0] != kind]
                    counts[kind, grade] += 1
                    seen.add(board)
                    yield puzzle
                    break


if __name__ == "__main__":
    for made in sorted(composed(), key=lambda puzzle: (puzzle.kind, puzzle.grade)):
        print(made.kind, made.start, " ".join(map(str, made.solution)), sep=" | ")
