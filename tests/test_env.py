"""`BatchEnv`, and the adapters under their frameworks' own tests."""

import copy
import dataclasses
import pickle

import gymnasium
import numpy as np
import pyspiel
import pytest
import tactrics as tx
import tactrics.env.gymnasium
import tactrics.env.openspiel
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from pettingzoo.test import api_test, seed_test
from support import MODES, middle, positions, text_of
from tactrics.env import BatchEnv, observe, pettingzoo


def any_legal(step, rng):
    return (rng.random(step.legal.shape) + step.legal).argmax(axis=1)


def same(one, other):
    return all(map(np.array_equal, dataclasses.astuple(one), dataclasses.astuple(other)))


@given(positions())
def test_an_observation_holds_the_whole_state(position):
    (seen, legal), n = observe(position=position), position.players
    routers, targets, held, (used, left, paid, mode, mover) = np.split(
        seen, [54 * n, 73 * n, 74 * n]
    )
    routers, targets, held = (
        np.roll(part.reshape(n, -1), mover, axis=0) for part in (routers, targets, held)
    )
    cells = [int(column.argmax()) if column.any() else None for column in routers.T]
    rule = MODES[mode]
    if mode:
        rule += ":" + "".join(map(str, held.ravel())) + ("!" if paid else "")
    letters = "".join(chr(97 + row.argmax()) for row in targets)
    assert text_of(cells, f"{letters} {position.turn} {used} {rule}") == str(position)
    assert (used + left, mover) == (min(position.turn, 4), position.mover)
    assert np.flatnonzero(legal).tolist() == list(map(int, position.legal_actions()))


@pytest.mark.parametrize(("players", "minority"), [(1, "off"), (2, "turn"), (5, "action")])
def test_steps_follow_the_rules_through_wins_caps_and_resets(players, minority):
    env = BatchEnv(
        40, players, seed=1, minority=minority, max_turns=3, shaping=0.25, start_distance=1
    )
    rng, step, ends = np.random.default_rng(0), env.reset(), np.zeros(2, int)
    begun = [env.position(game).turn for game in range(40)]
    for _ in range(60):
        before, actions = [env.position(game) for game in range(40)], any_legal(step, rng)
        step = env.step(actions)
        ends += step.terminated.sum(), step.truncated.sum()
        for game, old in enumerate(before):
            new, now = old.play(actions[game]), env.position(game)
            won = new.winner is not None
            assert (step.terminated[game], step.truncated[game]) == (
                won,
                not won and new.turn >= begun[game] + 3,
            )
            for seat, reward in enumerate(step.rewards[game]):
                gained = tx.distance(old, seat) - tx.distance(new, seat)
                assert reward == 0.25 * gained + won * (1 if seat == new.winner else -1)
            assert np.array_equal(step.final_observation[game], observe(new)[0])
            assert all(
                map(np.array_equal, (step.observation[game], step.legal[game]), observe(now))
            )
            assert step.mover[game] == now.mover
            if won or step.truncated[game]:
                begun[game] = now.turn
                assert min(tx.distance(now, seat) for seat in range(players)) == 1
            else:
                assert now == new
    assert ends.all()


def test_an_opponent_plays_the_other_seats():
    env, rng = BatchEnv(30, 3, seed=1, opponent="greedy", seat=1), np.random.default_rng(0)
    step, losses = env.reset(), 0
    for _ in range(100):
        assert (step.mover == 1).all()
        step = env.step(any_legal(step, rng))
        losses += (step.rewards[:, 1] == -1).sum()
    assert losses > 20
    assert set(BatchEnv(30, 3, opponent="quick", seat=None, seed=0).reset().mover) == {0, 1, 2}


def test_a_start_that_the_learner_never_sees_is_refused():
    with pytest.raises(tx.SettingError, match="before the learner"):
        BatchEnv(
            1, start=middle("BB.BB.AA.AA/BB.......AA", "lh 5 0 off"), opponent="quick", seat=1
        ).reset()


@pytest.mark.parametrize(
    "twin", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))]
)
def test_a_copy_in_mid_game_goes_on_alike_and_apart(twin):
    env, rng = (
        BatchEnv(8, opponent="greedy", seat=None, start_distance=15),
        np.random.default_rng(0),
    )
    step = env.reset()
    for _ in range(9):
        step = env.step(any_legal(step, rng))
    other = twin(env)
    for _ in range(60):
        actions = any_legal(step, rng)
        step = env.step(actions)
        assert same(step, other.step(actions))


def test_arrays_are_new_unless_buffers_are_passed():
    env = BatchEnv(4, seed=0)
    first = env.reset()
    kept = copy.deepcopy(first)
    second = env.step([16] * 4)
    assert same(first, kept)
    env.reset()
    assert env.step([16] * 4, out=first) is first
    assert same(first, second)
    for wrong in (BatchEnv(5).reset(), dataclasses.replace(first, truncated=first.terminated)):
        with pytest.raises(tx.SettingError, match=r"out\."):
            env.step([20] * 4, out=wrong)


@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([16, 16, 0], tx.IllegalActionError, "game 2: a. is illegal: A has no router"),
        ([16, 39, 16], tx.IllegalActionError, "game 1: .* not 39"),
        ([-1, 16, 16], tx.IllegalActionError, "game 0: .* not -1"),
        (np.array([16, 2**64 - 1, 16], np.uint64), tx.IllegalActionError, "game 1"),
        ([16, 16], tx.SettingError, "shape"),
        ([[16], [16], [16]], tx.SettingError, "shape"),
        ([16.0] * 3, TypeError, "integer"),
        ([True] * 3, TypeError, "integer"),
        (None, TypeError, "integer"),
    ],
)
def test_a_bad_batch_moves_no_game(actions, error, message):
    env = BatchEnv(3)
    env.reset()
    with pytest.raises(error, match=message):
        env.step(actions)
    assert {env.position(game) for game in range(3)} == {tx.Position.start()}


def test_a_step_needs_a_reset():
    with pytest.raises(tx.SettingError, match="reset"):
        BatchEnv(1).step([16])


SETUPS = [
    {"players": 1},
    {},
    {"players": 4, "minority": "turn", "start_distance": 1, "shaping": 0.1},
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("setup", SETUPS)
def test_pettingzoo(setup):
    api_test(pettingzoo.env(max_turns=20, **setup), num_cycles=200)
    seed_test(lambda: pettingzoo.env(max_turns=20, **setup))


def test_pettingzoo_pays_the_winner():
    env = pettingzoo.env(start=middle("BB.BB.AA.AA/BB.......AA", "lh 6 0 off"))
    env.reset()
    paid = {}
    for agent in env.agent_iter():
        _, paid[agent], over, _, _ = env.last()
        env.step(None if over else 17)
    assert paid == {"player_0": -1, "player_1": 1}


@pytest.mark.parametrize("setup", SETUPS)
def test_gymnasium(setup):
    check_env(gymnasium.make("tactrics/Crossing-v0", render_mode="ansi", **setup).unwrapped)


def test_gymnasium_explains_an_illegal_action_and_pays_a_win():
    env = gymnasium.make("tactrics/Crossing-v0", players=1, max_illegal=2)
    env.reset(seed=0)
    assert "no router at a" in env.step(0)[4]["illegal"]
    assert env.step(0)[3]
    env.reset()
    *_, (_, reward, won, _, _) = (
        env.step(int(action)) for action in tx.solve(tx.Position.start(1))
    )
    assert (reward, won) == (1, True)


@pytest.mark.parametrize(
    "setup", [{"players": 1}, {}, {"players": 3, "minority": "action"}, {"starts": "hc"}]
)
def test_openspiel(setup):
    game = pyspiel.load_game("tactrics_crossing", {"max_turns": 12, **setup})
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)


def test_openspiel_pays_the_winner():
    state, bot = (
        pyspiel.load_game("tactrics_crossing(players=3)").new_initial_state(),
        tx.make_bot("quick", 1),
    )
    while not state.is_terminal():
        for action in bot.choose(state.position):
            state.apply_action(int(action))
    assert sorted(state.returns()) == [-0.5, -0.5, 1]
    assert state.returns()[state.position.winner] == 1


def test_a_kept_view_of_a_large_step_is_never_written_over():
    env = BatchEnv(2048, seed=0)
    step = env.reset()
    view, copied = step.observation[5, :108], step.observation[5, :108].copy()
    for _ in range(6):
        step = env.step(step.legal.argmax(axis=1))
        assert np.array_equal(view, copied)
    assert not np.array_equal(step.observation[5, :108], copied)
