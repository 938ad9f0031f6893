"""Whole turns, the explorer, and a game's tree."""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import tactrics as tx
from measuring import chosen, heading, peak_megabytes, row, seconds, side_by_side, timed
from tactrics import selfplay
from tactrics.server import studying

GAMES = 1_000_000


def by_a_loop(position: tx.Position) -> list[tuple[tx.Action, ...]]:
    """It too follows up each position only once."""
    found = dict[tx.Position, tuple[tx.Action, ...]]()
    layer: dict[tx.Position, tuple[tx.Action, ...]] = {position: ()}
    while layer:
        before, layer = layer, {}
        for now, turn in before.items():
            for action in now.legal_actions():
                after = now.play(action)
                is_whole = after.turn != position.turn or after.winner is not None
                (found if is_whole else layer).setdefault(after, (*turn, action))
    return list(found.values())


def turns() -> None:
    game, bot = tx.Game(), tx.make_bot("greedy", 1)
    while not game.outcome:
        for action in bot.choose(game):
            game.play(action)
    positions = [turn.position for turn in game.turns()]
    count = sum(len(position.legal_turns()) for position in positions)
    assert count == sum(len(by_a_loop(position)) for position in positions)
    ours, loop = side_by_side(
        lambda: seconds(lambda: sum(len(position.legal_turns()) for position in positions)),
        lambda: seconds(lambda: sum(len(by_a_loop(position)) for position in positions)),
        rounds=5,
    )
    heading("Work", "Tactrics", "A Python loop", "Ratio")
    row(
        "`legal_turns`",
        f"{count / ours:,.0f} turns/s",
        f"{count / loop:,.0f}",
        f"{loop / ours:.0f}",
    )


def explorer() -> None:
    with TemporaryDirectory() as scratch:
        selfplay.run(GAMES, "quick", out=(folder := Path(scratch, "run")))
        built, building = timed(tx.Explorer, folder)
        positions = [turn.position for turn in next(iter(selfplay.Dataset(folder))).turns()]
        waits = [timed(built.turns, position)[1] for position in positions]
        del built
        peak = peak_megabytes([sys.executable, "-m", "tactrics", "explore", folder])
    heading("Games", "Building", "Peak memory", "A query, median", "The slowest")
    queries = (f"{1000 * wait:.1f} ms" for wait in (median(waits), max(waits)))
    row(f"{GAMES:,}", f"{building:.0f} s", f"{peak:.0f} MB", *queries)


def tree() -> None:
    """Opening a long game with a long variation on the analysis board, and saving it again."""

    def round_trip(actions: int) -> float:
        game, spins = (
            tx.Game(),
            ["h+", "l+", "l+", "h+", "h+", "h+"] + (["l+"] * 4 + ["h+"] * 4) * actions,
        )
        game.root.add_variation(spins[: actions // 2])
        game.root.add_variation(["h-", *spins[1 : actions // 2]])
        text = str(game).encode()

        def open_and_save() -> None:
            (opened,) = studying.opened(text, None, None)
            assert isinstance(opened, studying.Tree)
            list(studying.record(opened, None))

        return seconds(open_and_save)

    small, large = side_by_side(lambda: round_trip(780), lambda: round_trip(7800))
    heading("Work", "7,800 actions", "780 actions", "Ratio")
    row("opening and saving a tree", f"{large:.2f} s", f"{small:.3f} s", f"{large / small:.1f}")


if __name__ == "__main__":
    chosen({"turns": turns, "explorer": explorer, "tree": tree})
