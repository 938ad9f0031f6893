"""The evidence behind docs/play/strategy.md: which holds recur, and whether they can be broken."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product
from tempfile import TemporaryDirectory

import tactrics as tx
from measuring import chosen, heading, row
from strength import NO_CAP, endings, shown
from tactrics import selfplay

TOWERS = "abcdefghijklmnopqrs"
SEARCH = "search:nodes=10000"
GAMES, CHECKED = 400, 40


RINGS = {tower: set(tx.Position.ring(tower)) for tower in TOWERS}
TIPS = {t: ring.difference(*(r for r in RINGS.values() if r != ring)) for t, ring in RINGS.items()}
"""The cells that lie on one ring only: two at a corner, and one at an edge."""


def held(position: tx.Position) -> set[int]:
    """The mover's routers that none of its actions can move."""
    return set(position.held(position.mover))


def is_held_at_home(position: tx.Position) -> bool:
    """Whether the opponent holds a router of the mover in the tip of the opponent's target."""
    tip = TIPS[position.targets[1 - position.mover]]
    return bool(held(position) & tip)


def turn_ends(position: tx.Position) -> Iterator[tx.Position]:
    """Every position in which the mover's turn can end, the shortest turns first."""
    layer, ends = {position}, set[tx.Position]()
    while layer:
        layer = {now.play(action) for now in layer for action in now.legal_actions()}
        over = {now for now in layer if now.turn != position.turn or now.winner is not None}
        yield from over - ends
        layer, ends = layer - over, ends | over


def breaking_turns(position: tx.Position, stands: Callable[[tx.Position], bool]) -> tuple[int, int]:
    """How many turns the mover has, and after how many no reply leaves what `stands` asks for."""
    ends = list(turn_ends(position))
    return len(ends), sum(not any(map(stands, turn_ends(end))) for end in ends)


@cache
def stalled() -> list[tuple[tx.Position, tx.Position]]:
    """The last two turns' positions of each game that two searches drew."""
    with TemporaryDirectory() as folder:
        selfplay.run(
            GAMES, SEARCH, standoff="draw:10", random_turns=4, max_turns=NO_CAP, out=folder
        )
        drawn = [game for game in selfplay.Dataset(folder) if game.winner is None]
    return [(game.turns()[-1].position, game.position) for game in drawn]


def census() -> None:
    def kind(position: tx.Position) -> str:
        if is_held_at_home(position):
            return "in the tip of the holder's target"
        in_a_tip = any(held(position) & tip for tip in TIPS.values())
        return "in another tip" if in_a_tip else "elsewhere" if held(position) else "nowhere"

    heading(f"A router is held, in {len(stalled())} drawn games of {GAMES}", "Seats")
    for place, count in Counter(kind(p) for pair in stalled() for p in pair).most_common():
        row(place, f"{count / len(stalled()) / 2:.0%}")
    row("both seats at home", f"{len(double_holds()) / len(stalled()):.0%}")


def double_holds() -> list[tx.Position]:
    return [last for before, last in stalled() if is_held_at_home(before) and is_held_at_home(last)]


def exhaustive() -> None:
    """Every turn of the held seat, against every reply until one restores the hold."""
    heading("Position", "Turns", "Turns that no reply mends")
    for position in double_holds()[:CHECKED]:
        row(f"`{position}`", *breaking_turns(position, is_held_at_home))


def attacks() -> None:
    """Each seat in turn thinks a hundred times as long as the other, from a double hold."""

    def result(position: tx.Position, attacker: int) -> str:
        game = tx.Game(position, standoff="draw:10", max_turns=40)
        bots = {
            attacker: tx.make_bot("search:nodes=1000000", 0),
            1 - attacker: tx.make_bot(SEARCH, 0),
        }
        while not game.outcome:
            for action in bots[game.position.mover].choose(game):
                game.play(action)
        return {None: "Held", attacker: "Won"}.get(game.winner, "Lost")

    with ThreadPoolExecutor(2) as pool:
        found = Counter(pool.map(result, double_holds()[:CHECKED], [0, 1] * CHECKED))
    heading("Won", "Lost", "Held")
    row(found["Won"], found["Lost"], found["Held"])


def sitting() -> None:
    """B never leaves its start, which is A's target, and mends whatever A does to it."""

    def sits(position: tx.Position) -> bool:
        return set(position.routers(1)) == RINGS["l"]

    game, attacker = tx.Game(), tx.make_bot(SEARCH, 0)
    position: tx.Position | None = game.position
    while position:
        turn = attacker.choose(before := position)
        for action in turn:
            position = position.play(action)
        position = min(filter(sits, turn_ends(position)), key=str, default=None)
    heading("Position", "A's turn, which no reply mends")
    row(f"`{before}`", " ".join(map(str, turn)))


def rules() -> None:
    """How each rule ends the games of two equal searches, and whether it rewards the better one."""
    bot, weaker = (f"search:nodes={nodes}" for nodes in (1000, 250))
    heading("Standoff", "Minority", "Home", "By the rule", "Drawn", "Turns", "Stronger")
    modes = product(("draw:10", "nearest:10"), ("off", "turn", "action"))
    for rule, mode in [*modes, *((f"nearest:{rounds}", "off") for rounds in (3, 5, 20))]:
        book = tx.openings(GAMES // 2, minority=mode)
        found = selfplay.run(len(book), bot, start=book, standoff=rule, max_turns=NO_CAP)
        result = tx.match([bot, weaker], GAMES, start=book, standoff=rule, max_turns=NO_CAP)
        row(
            f"`{rule}`",
            f"`{mode}`",
            *endings(found),
            f"{found.turns / found.games:.0f}",
            shown(result.standings[0].score, ".0%"),
        )


if __name__ == "__main__":
    chosen({part.__name__: part for part in (census, exhaustive, attacks, sitting, rules)})
