"""`gymnasium.make_vec`, as Gymnasium's own code expects it."""

import gymnasium
import numpy as np
import pytest
import tactrics as tx
import tactrics.env.gymnasium
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector
from tactrics.env import BatchEnv, pettingzoo

GAMES = 4


def made(**options):
    return gymnasium.make_vec("tactrics/Crossing-v0", GAMES, **{"max_turns": 2} | options)


def after_the_cap(env):
    """The first observation, and the step that ends every game."""
    first, info = env.reset(seed=1)
    return first, env.step(info["action_mask"].argmax(1))


@pytest.mark.parametrize(
    "wrap",
    [
        vector.NormalizeObservation,
        vector.FlattenObservation,
        lambda env: vector.DtypeObservation(env, np.float32),
        lambda env: vector.ReshapeObservation(env, (9, 17)),
        lambda env: vector.TransformObservation(env, lambda seen: seen // 2),
        vector.RecordEpisodeStatistics,
        vector.NormalizeReward,
    ],
)
def test_gymnasiums_wrappers_take_it(wrap):
    _, (observation, _, _, truncated, _) = after_the_cap(wrap(made()))
    assert (len(observation), truncated.all()) == (GAMES, True)


def test_by_default_a_game_starts_again_in_the_next_step():
    first, (last, _, _, _, info) = after_the_cap(env := made())
    assert (last != first).any(1).all()
    assert [outcome.reason for outcome in info["outcome"]] == ["cap"] * GAMES
    observation, rewards, terminated, truncated, info = env.step(np.zeros(GAMES, int))
    assert (observation == first).all()
    assert not np.any([rewards, terminated, truncated, info["illegal"]])
    assert (info["action_mask"].sum(1) == 8).all()


def test_it_can_start_again_in_the_same_step():
    _, (last, *_) = after_the_cap(made())
    first, (observation, _, _, _, info) = after_the_cap(made(autoreset_mode="SameStep"))
    assert (observation == first).all()
    assert (info["final_obs"] == last).all()
    assert info["_final_info"].all()
    assert info["final_info"]["outcome"][0].reason == "cap"


def test_it_can_leave_the_reset_to_the_caller():
    first, (last, *_) = after_the_cap(env := made(autoreset_mode=AutoresetMode.DISABLED))
    mask = np.array([True, False, True, False])
    observation, _ = env.reset(options={"reset_mask": mask})
    assert (observation == np.where(mask[:, None], first, last)).all()
    with pytest.raises(tx.SettingError, match="game 1 has ended"):
        env.step(np.full(GAMES, 16))


def test_each_game_takes_a_seed_of_its_own():
    env = made(start_distance=8, max_turns=50)
    seen = env.reset(seed=[7, 8, 7, None])[0]
    assert (seen[0] == seen[2]).all()
    assert (seen[0] != seen[1]).any()
    assert (env.reset(seed=7)[0][:2] == seen[:2]).all()
    with pytest.raises(tx.SettingError, match="one seed, or 4"):
        env.reset(seed=[1, 2])


def test_under_a_standoff_rule_observations_are_the_whole_state():
    import pyspiel
    import tactrics.env.openspiel  # noqa: F401

    rule = {"standoff": "nearest:10"}
    sizes = [
        BatchEnv(1, **rule).reset().observation.shape[1],
        made(**rule).single_observation_space.shape[0],
        gymnasium.make("tactrics/Crossing-v0", **rule).observation_space.shape[0],
        pettingzoo.env(**rule).observation_space("player_0")["observation"].shape[0],
        pyspiel.load_game("tactrics_crossing", rule).observation_tensor_size(),
    ]
    assert sizes == [153 + 6] * 5
    assert BatchEnv(1, **rule, clock=False).observation_size == BatchEnv(1).observation_size == 153
