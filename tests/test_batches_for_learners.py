"""The native batch in Gymnasium, its games as `States`, and a search with a Python evaluation."""

import gymnasium
import numpy as np
import pytest
import tactrics as tx
import tactrics.env.gymnasium
from support import middle
from tactrics.env import BatchEnv


def test_make_vec_steps_the_native_batch():
    env = gymnasium.make_vec("tactrics/Crossing-v0", 16, opponent="greedy", max_turns=30)
    assert isinstance(env.unwrapped.batch, BatchEnv)
    (observation, info), ended = env.reset(seed=1), 0
    first = observation.copy()
    _, _, _, _, refused = env.step(np.zeros(16, int))
    assert refused["illegal"].all()
    for _ in range(100):
        observation, rewards, terminated, truncated, info = env.step(info["action_mask"].argmax(1))
        assert observation in env.observation_space
        assert not rewards[~terminated].any()
        ended += (terminated | truncated).sum()
    assert ended >= 16
    assert (env.reset(seed=1)[0] == first).all()


def test_a_batchs_games_as_states():
    env = BatchEnv(8, standoff="nearest:10")
    step = env.reset(3)
    for _ in range(9):
        step = env.step(step.legal.argmax(1))
    assert (env.states.observation == step.observation).all()
    assert (env.states.legal == step.legal).all()


def test_a_search_with_a_python_evaluation():
    sizes = []

    def nearness(states):
        sizes.append(len(states))
        return -states.distances.astype(float)

    search = tx.BatchSearch(nearness, depth=2, width=6)
    near = middle("BBB...AA.AA/BBB......AA", "lq 5 0 off")
    assert near.play(search.choose(near)).winner == 0
    assert tx.match([search, "random"], games=4, max_turns=60).standings[0].score.value > 0.7
    assert max(sizes) > 100
    with pytest.raises(tx.BotError, match="finite numbers"):
        tx.BatchSearch(lambda states: [1.0]).choose(tx.Position.start())
