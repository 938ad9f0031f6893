"""Bots play the rule in force, say when they give up, and favour no side of the board."""

import duckdb
import pytest
import tactrics as tx
from support import played_out, run_json, shuffling
from tactrics import report, selfplay

START = tx.Position.start()
IMPATIENT = "search:depth=2,patience=3"


def marks(bot, game, seed=0):
    """Plays on for 30 turns, and gives the turns in which the bot gave up a hold."""
    player, found = tx.make_bot(bot, seed), []
    while not game.outcome and game.turns_played < 30:
        turn = player.choose(game)
        if player.yielded:
            found.append(game.turns_played)
        for action in turn:
            game.play(action)
    return found


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("first_turn", [1, 601])
def test_patience_counts_the_rounds_of_the_game(players, first_turn):
    start = tx.Position(str(tx.Position.start(players)).replace(" 1 0 ", f" {first_turn} 0 "))
    found = [marks("search:depth=1,patience=5", tx.Game(start), seed) for seed in range(12)]
    assert min(turn for turns in found for turn in turns) // players == 5


@pytest.mark.parametrize("rule", ["draw:10", "nearest:10"])
def test_under_a_rule_patience_is_refused(rule):
    with pytest.raises(tx.SettingError, match="patience has no effect"):
        selfplay.run(6, IMPATIENT, standoff=rule)


@pytest.mark.parametrize("bots", [IMPATIENT, [tx.make_bot(IMPATIENT, 1), IMPATIENT]])
def test_giving_up_is_marked_in_the_summary_the_data_the_report_and_the_records(bots):
    summary = selfplay.run(10, bots, out="run")
    (stored,) = duckdb.sql("select count_if(yielded) from 'run/*.parquet'").fetchall()[0]
    tagged = sum("Yielded" in game.tags for game in selfplay.Dataset("run"))
    assert 0 < summary.yielded == stored == tagged == report.measure("run").yielded


def test_a_match_says_who_gave_up():
    result = tx.match([IMPATIENT, "blocker"], 6, max_turns=30, standoff="off")
    assert [standing.yielded for standing in result.standings] == [result.yielded, 0]
    assert result.yielded > 0


def test_values_leave_the_giving_up_out():
    game = played_out(START, "search:depth=2,patience=never", turns=20)
    chances = []
    for bot in (IMPATIENT, "search:depth=2,patience=never"):
        player = tx.make_bot(bot, 0)
        player.choose(game)
        chances.append(player.chance)
    assert chances[0] == chances[1]


def test_the_search_sees_the_clock():
    """B has the lower record, so it wins by letting the clock run out."""
    game = shuffling(1, "h+ end k+ k+ end", standoff="nearest:1")
    assert (game.position.mover, game.clock, game.verdict.winner) == (1, 1, 1)
    assert tx.analyse(game, "search:depth=1").lines[0].chance == 1
    for action in tx.make_bot("search:depth=1", 0).choose(game):
        game.play(action)
    assert (game.winner, game.outcome.reason) == (1, "standoff")


def test_the_search_makes_progress_rather_than_lose_on_the_clock():
    game = shuffling(0, "i+ i+ end", standoff="nearest:1")
    for action in tx.make_bot("search:depth=2", 0).choose(game):
        game.play(action)
    assert game.stalled == 0
    assert game.records[1] < tx.pips(game.start, 1)


@pytest.mark.parametrize("players", [3, 6])
def test_a_search_whose_rollouts_all_end_at_once_meets_its_limit(players):
    game = tx.Game(tx.Position.start(players), standoff="draw:1")
    for tower in "hcs" if players == 3 else "haclsq":
        if game.clock > 1:
            game.play(tower + "+")
            if game.position.actions_used:
                game.play("end")
    assert tx.analyse(game, "search:nodes=20000").lines
    start = tx.Position.start(players)
    assert selfplay.run(20, "search:nodes=3000", start=start, standoff="nearest:1").games == 20


@pytest.mark.parametrize(
    ("bot", "games"), [("quick", 20_000), ("greedy", 6000), ("search:nodes=300,eval=hand", 200)]
)
def test_a_turned_or_mirrored_start_scores_the_same(bot, games):
    options = {"random_turns": 2, "standoff": "nearest:2" if "search" in bot else "off"}
    shares = [
        selfplay.run(games, bot, start=START.transformed(n), seed=n, **options).wins[0] / games
        for n in range(12)
    ]
    mean = sum(shares) / 12
    chi_squared = sum((share - mean) ** 2 for share in shares) * games / (mean * (1 - mean))
    assert chi_squared < 31.3  # 11 degrees of freedom, at 0.1%


@pytest.mark.parametrize("players", [2, 3])
def test_the_search_thinks_alike_on_every_image_of_a_board(players):
    position = played_out(tx.Position.start(players), turns=9).position
    first = tx.analyse(position, "search:depth=3").lines[0]
    for n in range(12):
        line = tx.analyse(position.transformed(n), "search:depth=3").lines[0]
        assert line.value == first.value
        assert line.turns[0] == [action.transformed(n) for action in first.turns[0]]


def test_draws_are_apart_from_unfinished_games_everywhere():
    flags = ["--standoff", "draw:2", "--max-turns", 12, "--games", 200]
    summary = run_json("selfplay", "--bots", "random", *flags, "--out", "run")
    query = "select count_if(reason = 'standoff'), count_if(reason = 'cap') from 'run/*.parquet'"
    counts, measured = (summary["draws"], summary["unfinished"]), run_json("report", "run")
    assert min(counts) > 0
    assert counts == duckdb.sql(query).fetchall()[0] == (measured["draws"], measured["unfinished"])
    run_json("export", "run", "run.tgn")
    shown = run_json("show", "run.tgn")["games"]
    assert sum(game["drawn"] for game in shown) == summary["draws"]
    match = run_json("match", "random", "random", *flags)
    first = match["standings"][0]
    assert (first["draws"], first["unfinished"]) == (match["draws"], match["unfinished"])
    assert (first["draws"] > 0, first["draws"] + first["unfinished"]) == (True, 200)


def test_a_search_runs_the_threads_that_it_is_given_or_refuses():
    tx.make_bot("search:threads=16,depth=2").choose(START)
    with pytest.raises(tx.NotationError, match="threads=16 needs at least mb=160"):
        tx.make_bot("search:threads=16,mb=64")
