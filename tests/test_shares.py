"""Every game counts, and an interval holds the true value as often as it says."""

import math
import random
from pathlib import Path

import pytest
import tactrics as tx
from support import peak_megabytes, run, run_json
from tactrics import report, selfplay
from tactrics.arena._statistics import Sample


def test_shares_are_wins_divided_by_games_wherever_they_stand():
    flags = ["--games", 2000, "--bots", "greedy"]
    summary = run_json("selfplay", *flags, "--out", "run")
    assert summary["distinct"] < 1800
    share = summary["wins"][0] / 2000
    assert summary["win_shares"][0]["value"] == share
    assert run_json("report", "run")["win_shares"] == summary["win_shares"]
    assert f"{share:.1%} (" in run("selfplay", *flags).stdout
    turns = tx.Explorer("run").turns(tx.Position.start())
    assert sum(turn.wins[0] for turn in turns) / sum(turn.games for turn in turns) == share
    (favourite, *_) = report.measure("run").openings
    assert favourite.score.high - favourite.score.low < 2.0 / math.sqrt(favourite.games)


def test_balance_counts_every_game():
    (setup,) = tx.balance(starts="hl", bots="greedy", games=20, max_turns=2).setups
    assert setup.trials[0].games == 200


def test_the_interval_of_self_play_holds_the_true_share():
    truth = selfplay.run(400_000, "quick", seed=10**6).win_shares[0].value
    shares = [selfplay.run(500, "quick", seed=seed).win_shares[0] for seed in range(1000)]
    assert 930 <= sum(share.low <= truth <= share.high for share in shares) <= 970


def test_the_interval_of_a_match_holds_the_true_score():
    def score(games, seed):
        bots = ["quick", "quick:slip=0.05"]
        return tx.match(bots, games, seed=seed, opening_turns=6, threads=1).standings[0].score

    scores = [score(100, seed) for seed in range(600)]
    truth = sum(found.value for found in scores) / len(scores)
    assert 0.93 <= sum(found.low <= truth <= found.high for found in scores) / 600 <= 0.97


@pytest.mark.parametrize("repeats", [(1,), (5,), (1, 8)])
def test_the_interval_holds_when_openings_repeat(repeats):
    rng, covered = random.Random(4), 0
    for _ in range(2000):
        sample = Sample()
        for opening in range(100):
            chance = rng.choice([0.3, 0.9])
            for _ in range(rng.choice(repeats)):
                sample.add(opening, sum(rng.random() < chance for _ in range(2)) / 2)
        covered += sample.score().low <= 0.6 <= sample.score().high
    assert 1860 <= covered <= 1940


def test_a_match_scores_every_game_and_rests_on_openings():
    mirrors = [tx.Game.parse("1. i+"), tx.Game.parse("1. i-"), tx.Game.parse("1. d-")]
    result = tx.match(["greedy", "quick", "quick:slip=0.2"], 600, openings=mirrors)
    first = result.pairings[0]
    assert (first.sets, first.openings) == (300, 2)
    assert first.score.value == pytest.approx((first.wins + first.draws / 2) / 600)
    assert first.score.high - first.score.low > 0.4
    assert all(rating.high - rating.low > 150 for rating in result.ratings)


def test_a_few_lines_are_said_to_be_habits():
    said = run("selfplay", "--games", 300, "--bots", "greedy", "--out", "run").stdout
    assert "habits" in said.splitlines()[0]
    assert "habits" in run("report", "run").stdout.splitlines()[0]
    assert "habits" not in run("selfplay", "--games", 300, "--random-turns", 4).stdout
    assert "habits" not in run("selfplay", "--games", 9).stdout


def test_a_program_that_forfeits_is_not_ranked():
    words = "match", "quick", "greedy", "ugi:true", "--games", 10
    last = [line for line in run(*words).stdout.splitlines() if line.startswith(tuple("123-"))][-1]
    assert last.split()[:4] == ["-", "ugi:true", "not", "ranked:"]
    found = run_json(*words)
    assert (found["standings"][2]["score"]["value"], found["ratings"][2]["value"]) == (None, None)
    assert found["ratings"][0]["value"] == pytest.approx(-found["ratings"][1]["value"])


def test_no_two_bots_share_a_name():
    result = tx.match(["quick", "quick", "greedy"], 2, out="games.tgn")
    assert [standing.bot for standing in result.standings] == ["quick #1", "quick #2", "greedy"]
    assert next(tx.read_games("games.tgn")).names == ["quick #1", "quick #2"]
    assert tx.match(["quick", "quick", "greedy"], 4, out="games.tgn").resumed == 6
    for bots in (["quick:name=X", "greedy:name=X"], ["quick:name=greedy", "greedy"]):
        with pytest.raises(tx.SettingError, match="two bots are called"):
            tx.match(bots, 2)


def test_the_explorer_counts_a_game_once_in_each_position():
    game = tx.Game.parse("1. i+ 2. k+ k+ 3. h+ h- h+ 4. l+ l- end 5. h+ h- end 6. l+ l- end")
    (turn,) = tx.Explorer([game]).turns(game.turns()[3].position)
    assert turn.games == 1
    game = tx.Game.parse("1. h+ 2. l+ l+ 3. h+ end 4. l+ end 5. h+ end 6. l+ end 7. h+ end")
    assert sum(turn.games for turn in tx.Explorer([game]).turns(game.turns()[4].position)) == 1


@pytest.mark.parametrize("ending", ['[Result "A"]\n[Ending "resignation B"]', '[Result "*"]'])
def test_a_report_of_a_game_without_moves(ending):
    Path("game.tgn").write_text(ending)
    assert run("report", "game.tgn", "--html", "report.html").returncode == 0


def test_a_report_blames_the_cap_only_for_games_that_met_it():
    Path("short.tgn").write_text('[TurnCap "200"]\n\n1. h+ 2. l+ l+ 3. h+ end')
    said = run("report", "short.tgn").stdout
    assert "have no result" in said
    assert "cap" not in said
    assert report.measure("short.tgn").stalled_turns == 0


def test_a_report_keeps_little_for_each_set_of_rules():
    Path("many.tgn").write_text("".join(f'[TurnCap "{n}"]\n1. i+\n\n' for n in range(2, 302)))
    assert peak_megabytes("report", "many.tgn") < 300
