"""What `balance` concludes from a ladder of bots."""

import shutil
from itertools import pairwise

import pytest
import tactrics as tx
from support import DATA, run
from tactrics.balancing._verdict import Measure, judged, pooled, separation


def measures(*shares, games=10_000):
    return [Measure.of_share(share * games, games) for share in shares]


def verdict_on(*shares, games=10_000, decisive=1.0):
    """Of two seats, from A's share under each bot."""
    seats = [measures(*own, games=games) for own in (shares, [1 - share for share in shares])]
    return judged(seats, decisive)


def test_an_interval_includes_the_disagreement_between_bots():
    agreed, split = pooled(measures(0.5, 0.5, 0.5, 0.5)), pooled(measures(0.2, 0.8, 0.3, 0.7))
    assert agreed.value == split.value == 0.5
    assert agreed.high < 0.51
    assert split.high > 0.8


def test_the_verdicts():
    assert verdict_on(0.48, 0.52, 0.5, 0.53).verdict == "fair"
    assert verdict_on(0.7, 0.75, 0.72)[::2] == ("unfair", (0,))
    assert verdict_on(0.3, 0.25, 0.28)[::2] == ("unfair", (1,))
    assert "disagree" in verdict_on(0.46, 0.82, 0.98, 0.27).reason
    assert "disagree" in verdict_on(*[0.5] * 20, 0.7).reason
    assert "unlike bots" in verdict_on(0.5).reason
    assert "more games" in verdict_on(0.5, 0.5, 0.5, games=10).reason
    assert "no winner" in verdict_on(0.5, 0.5, 0.5, decisive=0.1).reason


def test_a_best_candidate_is_named_only_when_the_evidence_separates_it():
    def apart(games):
        return separation(measures(0.1, 0.1, games=games), [measures(0.15, 0.15, games=games)])

    assert not apart(50).is_clear
    assert apart(round(50 * apart(50).more_play)).is_clear
    split = separation(measures(0.0, 0.4, 0.1), [measures(0.3, 0.1, 0.2)])
    assert (split.is_clear, split.bots_disagree) == (False, True)


def test_tournament_is_not_fair_from_its_usual_start():
    done = run("balance", "--starts", "hl", "--house", "tournament", "--games", 60)
    assert done.stdout.startswith("hl to lh is undecided: the bots disagree")


def test_a_lopsided_set_up_is_unfair_and_says_for_whom():
    (setup,) = tx.balance(starts="hl", targets="jh", games=10).setups
    assert (setup.verdict, setup.judgement.favoured) == ("unfair", (0,))


def test_even_starts_make_it_fair():
    ladder = ["level7", "sprint", "search:nodes=100"]
    found = tx.balance(bots=ladder, starts="hl", house="tournament", even_starts=True, games=1000)
    assert found.setups[0].verdict == "fair"


def test_two_seeds_never_name_two_winners():
    options = {"bots": ["quick", "greedy"], "games": 2}
    named = {best.name for seed in range(10) if (best := tx.balance(**options, seed=seed).best)}
    assert len(named) <= 1


def test_depth_is_a_rising_curve_and_format_3_opens_whole():
    options = {"bots": "quick", "starts": "hl", "house": "tournament", "games": 60, "depth": True}
    depth = tx.balance(**options).setups[0].depth
    assert [point.nodes for point in depth] == [500, 1000, 2000, 4000, 8000]
    assert depth[-1].elo.low > 0
    assert all(a.elo.high - a.elo.low < b.elo.high - b.elo.low for a, b in pairwise(depth))
    shutil.copy(DATA / "balance-3.json", "kept.json")
    kept = tx.balance(**options, out="kept.json")
    assert (kept.resumed, len(kept.setups[0].depth)) == (kept.games, 5)


@pytest.mark.parametrize("words", ["--preset fair2 --starts hl", "--plot all.png"])
def test_what_cannot_take_effect_is_refused(words):
    assert run("balance", *words.split()).returncode == 2
