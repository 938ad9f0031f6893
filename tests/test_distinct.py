"""`distinct` counts the games that differ, by more than a symmetry, before their last progress."""

from pathlib import Path

import pytest
import tactrics as tx
from tactrics import reference, selfplay


def course(game):
    """By brute force, on the reference's records."""
    plain, boards, last = reference.Game(reference.Position.parse(str(game.start))), [], 0
    for turn in game.turns():
        for action in turn.actions:
            plain.play(str(action))
        boards.append(tx.Position(str(plain.position)))
        last = len(boards) if plain.stalled == 0 or boards[-1].winner is not None else last

    def image(position, symmetry):
        fields = str(position.transformed(symmetry)).split()
        return fields[:2] + fields[4:]

    return str(min([image(board, s) for board in [game.start, *boards[:last]]] for s in range(12)))


@pytest.mark.parametrize(
    ("bot", "start", "turns"),
    [
        ("greedy", tx.Position.start(), 6),
        ("greedy", tx.Position.start(), 200),
        ("random", tx.Position.start(), 3),
        ("random", tx.Position.start(), 30),
        ("quick", tx.Position.start(3, "action"), 4),
        ("random", tx.Position.start(starts="hl", targets="jj"), 2),
        ("random", tx.Position.start(variant="advanced"), 2),
        ("quick", [tx.Position.start(1).transformed(s) for s in range(12)], 3),
    ],
)
def test_distinct_games_are_counted_as_by_brute_force(bot, start, turns):
    summary = selfplay.run(200, bot, start=start, max_turns=turns, out="run")
    games = {course(game): game for game in selfplay.Dataset("run")}
    assert summary.distinct == len(games) == len(selfplay.Dataset("run").distinct())
    assert selfplay.run(200, bot, start=start, max_turns=turns).distinct == len(games)


def test_training_studies_each_stored_game_once():
    selfplay.run(40, "greedy", max_turns=1, out="run")
    tx.train("net.tnn", games=40, data="run", threads=1)
    assert b'"studied":1,' in Path("net.tnn").read_bytes()[:664]


@pytest.mark.parametrize(
    ("bot", "players"),
    [
        ("search:nodes=500", 2),
        ("search:nodes=1", 2),
        ("search:nodes=1", 3),
        ("strong", 2),
        ("amateur:sense=100,error=0", 2),
        ("alphabeta", 2),
        ("greedy", 2),
    ],
)
def test_every_bot_varies_from_its_first_turns(bot, players):
    selfplay.run(30, bot, start=tx.Position.start(players), max_turns=8, out="run")
    pips = {
        tuple(tx.pips(turn.position, seat) for turn in game.turns() for seat in range(players))
        for game in selfplay.Dataset("run")
    }
    assert len(pips) >= 6
