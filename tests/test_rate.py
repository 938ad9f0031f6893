"""Placing a bot on the levels' scale."""

import math
import random

import pytest
import tactrics as tx
from support import run, run_json
from tactrics.arena import Opponent, _rate, score_of
from tactrics.bots import RATINGS


class Disguised:
    def __init__(self, level):
        self._bot = tx.make_bot(level, 1)

    def choose(self, game):
        return self._bot.choose(game)


@pytest.mark.parametrize("level", ["level2", "level8"])
def test_a_level_in_disguise_is_found(level):
    found = tx.rate(Disguised(level))
    assert abs(found.rating.value - RATINGS[level]) < 100
    assert found.games == sum(opponent.games for opponent in found.opponents) == 300
    near = [one.games for one in found.opponents if abs(one.rating - RATINGS[level]) < 400]
    assert sum(near) > 250


def test_the_interval_holds_the_true_rating():
    rng, held = random.Random(0), 0
    for _ in range(1000):
        met = [
            Opponent("", rating, 100, sum(rng.random() < chance for _ in range(100)))
            for rating in (1400, 1700)
            for chance in [score_of(1500 - rating, 0.5)]
        ]
        found = _rate.estimated(met)
        held += found.low <= 1500 <= found.high
    assert 930 <= held <= 970


def test_a_bot_that_loses_every_game_gets_a_bound():
    found = tx.rate("random", 20)
    assert found.rating.low == -math.inf
    assert "at most" in str(found)
    assert run_json("rate", "random", "--games", 20)["rating"]["low"] is None


def test_a_program_that_forfeits_is_not_rated():
    done = run("rate", "ugi:/bin/true")
    assert done.returncode != 0
    assert "forfeits" in done.stderr
