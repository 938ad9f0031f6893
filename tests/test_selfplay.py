"""The same seed gives the same games, however they are played."""

import multiprocessing
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import tactrics as tx
from support import MODES, files_of, middle, played_out, run_json
from tactrics import selfplay
from tactrics.bots import entrants
from tactrics.selfplay import planned, player_of


class First:
    def choose(self, game):
        position, turn = game.position, []
        while position.turn == game.position.turn and position.winner is None:
            turn.append(position.legal_actions()[0])
            position = position.play(turn[-1])
        return turn


def stored(folder, bot, threads):
    selfplay.run(
        20 if "search" in bot else 300, bot, seed=9, threads=threads, max_turns=40, out=folder
    )
    return files_of(folder)


@pytest.mark.parametrize("bot", ["random", "quick", "greedy", "search:nodes=2000"])
def test_threads_do_not_change_the_games(bot):
    assert stored("a", bot, 1) == stored("b", bot, 2) == stored("c", bot, 7)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_child_process_plays_the_same_games(method):
    here = stored("parent", "greedy", 2)
    options = {"seed": 9, "threads": 2, "max_turns": 40, "out": os.path.abspath("child")}
    child = multiprocessing.get_context(method).Process(
        target=selfplay.run, args=(300, "greedy"), kwargs=options
    )
    child.start()
    child.join(100)
    assert (child.exitcode, files_of("child")) == (0, here)


def test_many_python_threads_get_what_one_gets():
    shared = tx.make_bot("greedy", 1)

    def work(seed):
        start = tx.Position.start(2 + seed % 3)
        game = played_out(start, "search:depth=2", seed, turns=10)
        assert game.position.is_legal(shared.choose(game)[0])
        return game, tx.perft(start, 5), selfplay.run(100, start=start, seed=seed, threads=2).wins

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(16))) == list(map(work, range(16)))


def test_every_instruction_set_gives_the_same_results():
    def results(env):
        runs = [
            ("random", 2, "off"),
            ("random", 5, "turn"),
            ("quick", 3, "action"),
            ("search:nodes=200", 2, "off"),
            ("sprint", 2, "off"),
        ]
        found = [run_json("perft", 6, "--players", players, env=env)["count"] for players in (2, 3)]
        for number, (bot, players, minority) in enumerate(runs):
            folder = f"{env['TACTRICS_CPU']}-{number}"
            flags = ["--bots", bot, "--players", players, "--minority", minority, "--out", folder]
            flags += ["--max-turns", 60]
            if bot == "sprint":
                flags += ["--house", "tournament"]
            run_json("selfplay", "--games", 40, *flags, env=env)
            found.append(files_of(folder))
        return found

    portable, avx2, best = (results({"TACTRICS_CPU": cpu}) for cpu in ("portable", "avx2", "best"))
    assert portable == avx2 == best


@pytest.mark.parametrize("minority", MODES)
@pytest.mark.parametrize("players", [1, 2, 3, 6])
@pytest.mark.parametrize("bot", ["random", "quick"])
@pytest.mark.parametrize("standoff", ["off", "nearest:2"])
def test_games_side_by_side_are_the_games_one_by_one(bot, players, minority, standoff):
    """Asking for values takes a run off the paths that play many games at once."""
    start = tx.Position.start(players, minority)
    if players == 2:
        start = middle("BB.BB.AA.AA/BB.......AA", f"lh 5 1 {str(start).split()[-1]}")
    rules = tx.Rules(max_turns=30, standoff=standoff)
    fast, plain = (
        player_of(planned(entrants(bot), [start], rules, seed=0, epsilon=0, values=values), 2)
        .play(0, 300, None)
        .columns()
        for values in (False, True)
    )
    assert fast == plain | {"chances": b""}
    assert players != 2 or 0 in fast["winners"] or 1 in fast["winners"]


@pytest.mark.parametrize("bots", [["quick", "greedy", "quick"], ["quick", First(), "greedy"]])
def test_the_summary_adds_up_the_games(bots):
    summary = selfplay.run(60, bots, max_turns=31, random_turns=1, epsilon=0.02, out="run")
    games = list(selfplay.Dataset("run"))
    winners = [game.winner for game in games]
    assert [*summary.wins, summary.unfinished] == [winners.count(seat) for seat in (0, 1, 2, None)]
    assert summary.actions == sum(len(game.actions) for game in games)
    assert summary.turns == sum(len(game.turns()) for game in games)
    assert all(game.position.turn == 32 for game in games if game.winner is None)
    counted = selfplay.run(60, bots, max_turns=31, random_turns=1, epsilon=0.02)
    assert (counted.wins, counted.actions) == (summary.wins, summary.actions)


def test_repeated_games_are_counted_and_exploration_spreads_them():
    assert selfplay.run(30, First(), max_turns=6).distinct == 1
    assert selfplay.run(30, First(), max_turns=6, random_turns=4).distinct == 30
    assert selfplay.run(30, First(), max_turns=6, epsilon=0.5).distinct == 30
    # Of the eight first turns, four make no progress, and the rest are two mirrored pairs.
    assert selfplay.run(1000, "random", max_turns=1).distinct == 3


def test_distinct_games_are_estimated_in_a_long_run():
    summary = selfplay.run(1_500_000, "random", max_turns=14)
    assert not summary.distinct_is_exact
    assert 0.97 * summary.games < summary.distinct <= summary.games
    estimate = selfplay.run(400_000, "quick", out="run").distinct
    assert estimate == pytest.approx(len(selfplay.Dataset("run").distinct()), rel=0.02)


def test_a_failing_python_bot_is_named():
    class Broken:
        def choose(self, game):
            return ["a+"]

    with pytest.raises(tx.BotError, match=r"game 0, seat B .*Broken.*no router at a"):
        selfplay.run(3, ["quick", Broken()])
