"""Matches, and their statistics by simulation with known strengths."""

import json
import math
import random
import signal
from collections import Counter
from pathlib import Path

import pytest
import tactrics as tx
from support import launch, run_json, until
from tactrics.arena import MatchInterrupted, Sprt
from tactrics.arena._statistics import Sample, elo_of, log_likelihood_ratio, score_of, verdict


def pair(rng, elo, lopsided):
    """A pair's score. A `lopsided` share of openings always wins for the same seat."""
    if rng.random() < lopsided:
        return 0.5
    chance = 0.5 + (score_of(elo, 0.5) - 0.5) / (1 - lopsided)
    return sum(rng.random() < chance for _ in range(2)) / 2


@pytest.mark.parametrize(
    ("elo", "lopsided", "pairs"), [(0, 0, 100), (100, 0.5, 200), (-400, 0, 50), (30, 0.8, 15)]
)
def test_intervals_cover_the_true_elo_95_times_in_100(elo, lopsided, pairs):
    rng, covered = random.Random(1), 0
    for _ in range(1000):
        sample = Sample()
        for _ in range(pairs):
            sample.add(sample.sets, pair(rng, elo, lopsided))
        covered += sample.elo().low <= elo <= sample.elo().high
    assert 930 <= covered <= (975 if pairs >= 100 else 1000)


@pytest.mark.parametrize(("elo", "wrong"), [(0, "H1"), (40, "H0")])
def test_the_sprt_errs_as_often_as_it_says(elo, wrong):
    rng, verdicts, test = random.Random(2), Counter(), Sprt(0, 40)
    for _ in range(300):
        sample = Sample()
        while not verdict(test, sample):
            sample.add(sample.sets, pair(rng, elo, 0.3))
        verdicts[verdict(test, sample)] += 1
    assert 4 <= verdicts[wrong] <= 25


def test_elo_at_a_table():
    assert elo_of(0.75, 0.5) == pytest.approx(190.85, abs=0.01)
    assert elo_of(1 / 6, 1 / 6) == pytest.approx(0)
    assert elo_of(10 / 12, 1 / 3) == pytest.approx(400)


@pytest.mark.parametrize("turns", [None, 5])
@pytest.mark.parametrize("players", [2, 3, 6])
def test_every_opening_is_new_and_every_bot_has_every_seat(players, turns):
    options = {"start": tx.Position.start(players), "opening_turns": turns, "out": "games.tgn"}
    result = tx.match(["greedy", "quick"], 5 * players - 1, **options)
    games = list(tx.read_games("games.tgn"))
    assert result.games == len(games) == 5 * players
    seats = Counter(
        (game.positions[min(game.comments, default=0)], game.names.index("greedy"))
        for game in games
    )
    assert (len(seats), len({opening for opening, _ in seats})) == (5 * players, 5)
    greedy = result.standings[0]
    assert greedy.wins == sum(game.names[game.winner] == "greedy" for game in games)
    assert greedy.score.value == pytest.approx(greedy.wins / len(games))


def test_threads_do_not_change_a_match_and_the_seed_does():
    results = [
        tx.match(["greedy", "quick"], 60, threads=t, seed=s) for t, s in [(1, 1), (5, 1), (1, 2)]
    ]
    assert results[0] == results[1] != results[2]


def test_a_round_robin():
    result = run_json("match", "random", "quick", "search:depth=1", "--games", 20)
    assert (result["games"], len(result["pairings"])) == (60, 3)
    scores = [standing["score"]["value"] for standing in result["standings"]]
    assert scores == sorted(scores)
    assert sum(scores) == pytest.approx(1.5)


def test_unfinished_games_are_apart_and_worth_half():
    result = tx.match(["random", "random"], 10, max_turns=9)
    first = result.standings[0]
    assert (result.unfinished, first.wins, first.losses, first.score.value) == (10, 0, 0, 0.5)
    assert first.pentanomial == [0, 0, 5, 0, 0]


class Fixed:
    def choose(self, game):
        return tx.make_bot("greedy", 0).choose(game)


def test_repeated_games_do_not_narrow_the_interval():
    few, many = (tx.match([Fixed(), Fixed()], games, opening_turns=0) for games in (2, 40))
    assert many.repeated == 38
    assert few.standings[0].score == many.standings[0].score


def test_an_sprt_stops_early():
    result = tx.match(["search:depth=1", "quick"], 10_000, sprt=Sprt(0, 50))
    assert result.verdict == "H1"
    assert result.games < 100


@pytest.mark.parametrize(
    ("choose", "reason"),
    [
        (lambda game: 1 / 0, "ZeroDivisionError"),
        (lambda game: exit(3), "SystemExit"),
        (lambda game: (_ for _ in ()).throw(GeneratorExit), "GeneratorExit"),
        (lambda game: None, "list of actions"),
        (lambda game: [], "did not finish"),
        (lambda game: ["end"], "must turn a tower"),
        (
            lambda game: iter(lambda: game.position.legal_actions()[0], None),
            "after its turn was over",
        ),
        (lambda game: [game.undo() and "x"], "not an action"),
    ],
)
def test_a_fault_of_a_bot_in_this_process_is_that_error(choose, reason):
    faulty = type("Faulty", (), {"choose": staticmethod(choose)})()
    with pytest.raises(tx.arena.MatchFailed, match=reason) as failure:
        tx.match([faulty, "quick"], 2, opening_turns=4, out="games.tgn")
    assert failure.value.result.games == len(list(tx.read_games("games.tgn"))) == 0


def test_ctrl_c_keeps_the_finished_games():
    def progress(done, planned):
        if done == 7:
            raise KeyboardInterrupt

    with pytest.raises(MatchInterrupted) as caught:
        tx.match(["quick", "quick"], 1000, threads=2, out="games.tgn", progress=progress)
    assert 7 <= caught.value.result.games == len(list(tx.read_games("games.tgn"))) < 100


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
def test_the_command_reports_an_interrupted_match_with_a_users_bot(sent):
    Path("noisy.py").write_text(
        "import pathlib, time, tactrics as tx\n"
        "class Bot:\n"
        "    def choose(self, game):\n"
        "        print('thinking')\n"
        "        if game.tags['Round'] == '3': pathlib.Path('stuck').touch(); time.sleep(1000)\n"
        "        return tx.make_bot('quick').choose(game)\n"
    )
    process = launch("match", "py:noisy:Bot", "quick", "--out", "games.tgn", "--json")
    until(Path("stuck").exists)
    process.send_signal(sent)
    result = json.loads(process.communicate()[0])
    assert (process.returncode, result["interrupted"], result["games"]) == (130, True, 4)
    assert len(list(tx.read_games("games.tgn"))) == 4


@pytest.mark.parametrize(("low", "high"), [(200, 300), (400, 500)])
def test_the_sprt_keeps_its_error_rate_far_from_0(low, high):
    rng, wrong, test = random.Random(3), 0, Sprt(low, high)
    for _ in range(600):
        sample = Sample()
        while not (found := verdict(test, sample)):
            sample.add(sample.sets, pair(rng, low, 0))
        wrong += found == "H1"
    assert 10 <= wrong <= 40


def test_the_likelihood_ratio_is_exact():
    """With wins and losses alone, the likeliest distributions are those of a coin."""
    for won, lost in [(10, 0), (0, 10), (7, 3)]:
        sample, high = Sample(), score_of(20, 0.5)
        for score in [1.0] * won + [0.0] * lost:
            sample.add(sample.sets, score)
        exact = won * math.log(2 * high) + lost * math.log(2 * (1 - high))
        assert log_likelihood_ratio(Sprt(0, 20), sample) == pytest.approx(exact)
        assert verdict(Sprt(0, 20), sample) is None


QUITTER = "ugi:true"


@pytest.mark.parametrize("players", [2, 3, 6])
@pytest.mark.parametrize("place", [0, 1])
def test_a_programs_forfeits_are_no_evidence_of_strength(players, place):
    bots = ["quick"]
    bots.insert(place, QUITTER)
    result = tx.match(bots, players, start=tx.Position.start(players), opening_turns=0)
    assert [(s.wins, s.losses, s.forfeited, s.sets) for s in result.standings] == [
        (0, 0, players, 0)
    ] * 2
    assert {forfeit.bot for forfeit in result.forfeits} == {QUITTER}
