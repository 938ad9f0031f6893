"""Round robins: the joint fit, names and openings."""

import math
import random
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
import tactrics as tx
from support import run
from tactrics.arena._ratings import fitted


@pytest.mark.parametrize(("sets", "alike"), [(10, 0), (50, 0), (50, 0.8)])
def test_the_joint_fits_intervals_cover_known_strengths(sets, alike):
    """In a share `alike` of the sets, the opening decides both games for the same bot."""
    rng, elos, covered = random.Random(sets), [-250, -80, 0, 30, 300], []
    for _ in range(200):
        results = Counter()
        for a, b in [*combinations(range(5), 2)] * sets:
            first, second = (
                rng.random() < 1 / (1 + 10 ** ((elos[b] - elos[a]) / 400)) for _ in "12"
            )
            won = first + (first if rng.random() < alike else second)
            results[(((a, b), (won, 2 - won)),)] += 1
        covered += [r.low <= elo <= r.high for r, elo in zip(fitted(5, results), elos, strict=True)]
    assert 0.92 <= sum(covered) / len(covered) <= 0.98


def test_a_round_robin_with_names_and_a_perfect_score():
    result = tx.match(["search:depth=1,name=<Top>", "quick", "random:name=Dice"], games=10)
    assert [standing.bot for standing in result.standings] == ["<Top>", "quick", "Dice"]
    assert all(map(math.isfinite, [n for rating in result.ratings for n in rating]))
    top, middle, last = (rating.value for rating in result.ratings)
    assert top > middle > last
    assert result.crosstable[0][2] + result.crosstable[2][0] == 1
    assert result.to_arrow()["rating"].to_pylist() == [top, middle, last]
    assert "&lt;Top&gt;" in result._repr_html_()
    assert len(repr(result)) < 100


def test_openings_from_a_file():
    Path("book.tgn").write_text('[A "x"]\n\n1. i+ 2. k+ k+\n\n[A "y"]\n\n1. h- 2. l+ l+\n')
    words = "match", "quick", "greedy", "--games", 4, "--openings", "book.tgn"
    assert run(*words, "--out", "games.tgn").returncode == 0
    opened = Counter(" ".join(map(str, game.actions[:3])) for game in tx.read_games("games.tgn"))
    assert opened == {"i+ k+ k+": 2, "h- l+ l+": 2}
    assert "--players 3 does not go" in run(*words, "--players", 3).stderr


def test_flags_that_agree_with_the_openings_are_taken():
    Path("book.tgn").write_text('[House "tournament"]\n\n1. i+\n')
    words = "match", "quick", "greedy", "--games", 2, "--openings", "book.tgn"
    assert run(*words, "--house", "tournament", "--players", 2, "--starts", "hl").returncode == 0
    assert "--house goal=4 does not go" in run(*words, "--house", "goal=4").stderr
