"""Games that are equal up to symmetry until their last progress count once."""

import inspect
import json
from pathlib import Path

import pytest
import tactrics as tx
from support import run, run_json
from tactrics import reference, report, selfplay


class Scripted:
    """Plays one opening or its mirror image, and then only spins its start tower."""

    name, version = "scripted", 1

    def __init__(self, seed=0):
        self.seed = seed

    def choose(self, game):
        turn, side = game.position.turn, self.seed >> game.position.turn % 60 & 1
        if turn == 1:
            return ["i+" if side else "i-"]
        return ["h+", "h-", "end"] if game.position.mover == 0 else ["l" + "+-"[side], "end"]


@pytest.fixture
def scripted():
    Path("one_game.py").write_text(inspect.getsource(Scripted))
    return "py:one_game:Scripted"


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

    return str([min(image(board, s) for s in range(12)) for board in [game.start, *boards[:last]]])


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
    winners = [game.winner for game in games.values()]
    assert summary.distinct_wins == list(map(winners.count, range(len(summary.wins))))
    assert selfplay.run(200, bot, start=start, max_turns=turns).distinct == len(games)


def test_one_game_is_not_sixty(scripted):
    summary = selfplay.run(60, scripted, standoff="nearest:2", out="run")
    assert len({tuple(game.actions) for game in selfplay.Dataset("run")}) == 8
    assert (summary.wins, summary.distinct) == ([60, 0], 1)
    measured = report.measure("run")
    assert summary.win_shares[0].low == measured.win_shares[0].low < 0.25
    assert measured.openings[0].score.low < 0.25
    flags = ["--games", 60, "--bots", scripted, "--standoff", "nearest:2"]
    assert "100.0% (20.7% to 100.0%)" in run("selfplay", *flags).stdout


def test_a_match_and_its_test_rest_on_distinct_games(scripted):
    sprt = tx.arena.Sprt(0, 100)
    result = tx.match([scripted, scripted], 40, standoff="nearest:2", opening_turns=0, sprt=sprt)
    assert (result.standings[0].sets, result.repeated, result.verdict) == (1, 38, None)


def test_balance_rests_on_distinct_games():
    flags = ["--starts", "hl", "--bots", "greedy", "--games", 20, "--max-turns", 2]
    (setup,) = run_json("balance", *flags, "--out", "found.json")["setups"]
    assert setup["games"] < 20
    assert json.loads(Path("found.json").read_text())["tactrics-balance"] == 2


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
