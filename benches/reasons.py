"""How many blunders get a reason, whether the reference bears each out, and how long that takes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import tactrics as tx
from measuring import chosen, heading, row, timed
from tactrics import reference
from tactrics.coach.reasons import Explanation
from tactrics.session import GameReview

LEVELS = [f"level{number}" for number in range(3, 9)]
REVIEWED_TURNS = 40
BRIEF_REVIEWER = "search:nodes=5000"
"""For the 200 games. The usual one would take a quarter of an hour."""


def _after(before: tx.Game, turns: Sequence[Sequence[tx.Action]]) -> reference.Game:
    game = reference.Game(reference.Position.parse(str(before.start)), standoff=before.standoff)
    for action in [*before.actions, *(action for turn in turns for action in turn)]:
        game.play(str(action))
    return game


def _held(position: reference.Position, seat: int) -> int:
    """The seat's routers that lie on no tower which it could turn."""
    to_move = replace(position, turn=position.turn + (seat - position.mover) % position.players)
    rings = [reference.RINGS[tower] for tower in reference.TOWERS if to_move.is_free(tower)]
    cells = [cell for cell, owner in enumerate(position.cells) if owner == seat]
    return sum(not any(cell in ring for ring in rings) for cell in cells)


def _distance(position: reference.Position, seat: int) -> int:
    """The length of a way home on an empty board, walked on the reference. That none is shorter
    is for the tests of the distance table to show."""
    cells = tuple(0 if owner == seat else None for owner in position.cells)
    alone = replace(reference.Position.start(1), cells=cells, targets=position.targets[seat])
    way = [action for action in tx.solve(tx.Position(str(alone))) if action.tower]
    for action in way:
        alone = alone.play(str(action))
    assert alone.winner == 0
    return len(way)


def _deficit(position: reference.Position, seat: int) -> int:
    rivals = (other for other in range(position.players) if other != seat)
    return _distance(position, seat) - min(_distance(position, rival) for rival in rivals)


def _leads_on(position: reference.Position, tower: str) -> bool:
    """Whether a rotation of the tower, free or not, shortens the mover's way home."""
    ring, seat = reference.RINGS[tower], position.mover
    for turned in (ring[1:] + ring[:1], ring[-1:] + ring[:-1]):
        cells = list(position.cells)
        for cell, source in zip(ring, turned, strict=True):
            cells[cell] = position.cells[source]
        if _distance(replace(position, cells=tuple(cells)), seat) < _distance(position, seat):
            return True
    return False


def is_true(before: tx.Game, why: Explanation) -> bool:
    """Whether the sentence holds in plain Crossing, when both lines are played on the reference."""
    seat, (kind, rival, (first, second), tower) = before.position.mover, why.cause
    played, better = _after(before, why.played), _after(before, why.better)
    start, end, best_end = _after(before, []).position, played.position, better.position
    match kind:
        case "missed_win":
            winners = [
                _after(before, line[:1]).position.winner for line in (why.better, why.played)
            ]
            return winners[0] == seat != winners[1]
        case "loss":
            return played.outcome is not None and played.outcome.winner == rival != seat
        case "held":
            return _held(end, seat) == first > _held(best_end, seat)
        case "hold_lost":
            return _held(end, rival) < _held(start, rival)
        case "missed_hold":
            after_better_turn = _after(before, why.better[:1]).position
            is_kept = _held(best_end, rival) > _held(end, rival)
            return _held(after_better_turn, rival) > 0 and is_kept
        case "locked":
            ways = [other for other in reference.TOWERS if _leads_on(end, other)]
            return tower in ways and not any(map(end.is_free, ways))
        case "behind":
            return (_distance(end, seat), _distance(end, rival)) == (first, second)
        case "race":
            return _deficit(end, seat) - _deficit(best_end, seat) == first > 0
        case "nearest":
            records = played.records[seat], played.records[rival]
            return played.leader == rival and records == (first, second)
    return False


def played_games(count: int, standoff: str, most_turns: int = 80) -> Iterator[tx.Game]:
    """Between levels that are at most one step apart."""
    pairs = [(a, b) for a, b in product(range(len(LEVELS)), repeat=2) if abs(a - b) < 2]
    for seed in range(count):
        levels = pairs[7 * seed % len(pairs)]
        bots = [tx.make_bot(LEVELS[level], 2 * seed + seat) for seat, level in enumerate(levels)]
        game = tx.Game(standoff=standoff)
        while not game.outcome and game.turns_played < most_turns:
            for action in bots[game.position.mover].choose(game):
                game.play(action)
        yield game


def reviewed(game: tx.Game, *bot: str) -> GameReview:
    review = GameReview(game, *bot)
    while not review.is_complete:
        review.advance()
    return review


def explained(review: GameReview) -> Iterator[tuple[tx.Game, Explanation]]:
    """Each reason, with the game up to its turn."""
    turns = review.game.turns()
    for place, why in review.explanations.items():
        yield review.game.until(turns[place].first), why


def blunders() -> None:
    counts, kinds = Counter[str](), Counter[str]()
    for game in played_games(200, "off"):
        review = reviewed(game, BRIEF_REVIEWER)
        for place, turn in enumerate(review.turns):
            if turn.verdict == "blunder":
                counts["explained" if place in review.explanations else "unexplained"] += 1
        for before, why in explained(review):
            counts["true" if is_true(before, why) else "untrue"] += 1
            kinds[why.cause.kind] += 1
    found = counts["explained"] + counts["unexplained"]
    heading("Blunders", "With a reason", "Reasons for any fault", "Untrue", "Kinds")
    share = f"{counts['explained'] / found:.0%}"
    row(found, share, kinds.total(), counts["untrue"], dict(kinds.most_common()))


def speed() -> None:
    games = played_games(16, "off", REVIEWED_TURNS)
    times = [timed(reviewed, game)[1] for game in games if game.turns_played == REVIEWED_TURNS]
    heading(f"Games of {REVIEWED_TURNS} turns", "Slowest review with its reasons, seconds")
    row(len(times), f"{max(times):.1f}")


if __name__ == "__main__":
    chosen({"blunders": blunders, "speed": speed})
