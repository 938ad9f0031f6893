"""The search for fair set-ups, and the presets that it found."""

import json
import shutil
from pathlib import Path

import pytest
import tactrics as tx
from support import DATA
from tactrics import selfplay
from tactrics.balancing import Trial, _listing
from tactrics.balancing._trial_file import Counts
from tactrics.cli import main

SMALL = {"players": 2, "bots": ["quick", "greedy"], "games": 2}


def test_every_set_up_is_listed_once_up_to_symmetry():
    assert len(_listing.setups(5, None, None, None, 0)) == 1920
    listed = [tx.Position.start(starts=s) for s, _ in _listing.setups(2, None, None, None, 0)]
    orbits = [{start.transformed(s) for s in range(12)} for start in listed]
    every = set()
    for first in "abcdefghiklmnopqrs":
        for second in "abcdefghiklmnopqrs":
            if not set(tx.Position.ring(first)) & set(tx.Position.ring(second)):
                every.add(tx.Position.start(starts=first + second))
    assert set().union(*orbits) == every
    assert sum(map(len, orbits)) == len(every)


def test_the_flaw_counts_unfairness_and_games_without_a_winner():
    flaws = [
        Trial("", Counts(100, wins, 0)).flaw for wins in ([50, 50], [70, 30], [40, 40], [0, 0])
    ]
    assert flaws == pytest.approx([0, 0.2, 0.2, 1])


def test_the_best_are_fair_in_other_games_too_and_the_worst_are_not():
    found = tx.balance(3, "quick", games=20)
    assert [setup.is_confirmed for setup in found.setups[:9]] == [True] * 8 + [False]
    flaws = [setup.flaw for setup in found.setups[:8]]
    assert flaws == sorted(flaws)
    best, worst = (selfplay.run(3000, start=found.setups[i].position, seed=9).wins for i in (0, -1))
    assert max(best) < 1200 < 1800 < max(worst)


def test_an_interrupted_search_goes_on_to_the_same_result():
    def stop(done, planned):
        if done > planned // 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tx.balance(**SMALL, out="found.json", progress=stop, threads=2)
    resumed = tx.balance(**SMALL, out="found.json", threads=1)
    assert 0 < resumed.resumed < resumed.games
    assert resumed.setups == tx.balance(**SMALL).setups
    with pytest.raises(tx.DataError, match="seed"):
        tx.balance(**SMALL, out="found.json", seed=1)
    Path("found.json").write_text("[1, 2")
    with pytest.raises(tx.DataError, match="damaged"):
        tx.balance(**SMALL, out="found.json")


@pytest.mark.filterwarnings("ignore::tactrics.TactricsWarning")
def test_a_file_of_format_1_opens():
    shutil.copy(Path(__file__).parent / "data" / "balance-1.json", "found.json")
    found = tx.balance(**SMALL, out="found.json")
    assert found.resumed == found.games


@pytest.mark.parametrize(
    ("words", "count", "column", "value"),
    [
        ("--starts HC --sample 5", 5, "starts", "hc"),
        ("--starts hc --targets lq", 1, "targets", "lq"),
        ("--targets ls --minority turn", None, "targets", "ls"),
    ],
)
def test_the_command_keeps_what_is_given(words, count, column, value, capsys):
    assert main(["balance", "--bots", "quick", "--games", "1", "--json", *words.split()]) == 0
    setups = json.loads(capsys.readouterr().out)["setups"]
    assert {setup[column] for setup in setups} == {value}
    assert count in (None, len(setups))
    assert sum(setups[0]["shares"]) == pytest.approx(1)


@pytest.mark.parametrize(
    "words", ["--players 1", "--players 7", "--targets zz", "--starts hh", "--games 0"]
)
def test_bad_searches_are_refused(words):
    assert main(["balance", *words.split()]) == 2


def test_presets_are_set_ups(capsys):
    assert [tx.preset(name).players for name in tx.PRESETS] == [2, 3, 4, 5, 6]
    assert main(["show", "--preset", "fair5", "--minority", "turn", "--json"]) == 0
    assert str(tx.preset("fair5", "turn")) in capsys.readouterr().out
    assert main(["show", "--preset", "fair5", "--players", "4"]) == 2
    assert main(["show", "--preset", "best"]) == 2


def test_format_2_opens_whole():
    shutil.copy(DATA / "balance-2.json", "kept.json")
    found = tx.balance(bots="quick", starts="hl", games=2, out="kept.json")
    assert found.resumed == found.games == 20
