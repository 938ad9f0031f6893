"""In every environment, what comes with or after the last step describes the game that ended."""

import gymnasium
import numpy as np
import pyspiel
import pytest
import tactrics as tx
import tactrics.env.gymnasium
import tactrics.env.openspiel
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test
from support import middle
from tactrics import selfplay
from tactrics.env import BatchEnv, observe, pettingzoo

NEARLY_WON = middle("BB.BB.AA.AA/BB.......AA", "lh 6 0 off")
ENDINGS = [
    ({"start": NEARLY_WON}, "i- i-", tx.Outcome(1, "home")),
    ({"max_turns": 1}, "i+", tx.Outcome(None, "cap")),
    ({"standoff": "draw:1"}, "i+ l+ end h+ h- end", tx.Outcome(None, "standoff")),
    ({"standoff": "nearest:1"}, "i+ l+ end h+ h- end", tx.Outcome(0, "standoff")),
]
each_ending = pytest.mark.parametrize(("options", "actions", "outcome"), ENDINGS)


def ended(options, actions):
    game = tx.Game(**options)
    for action in actions.split():
        game.play(action)
    return game


def flags(outcome):
    return not outcome.is_unfinished, outcome.is_unfinished


def pay(outcome):
    return [0 if outcome.winner is None else 1 if seat == outcome.winner else -1 for seat in (0, 1)]


@each_ending
def test_batch(options, actions, outcome):
    game, env = ended(options, actions), BatchEnv(1, **options)
    env.reset()
    *_, step = (env.step([int(action)]) for action in game.actions)
    assert (step.terminated[0], step.truncated[0], step.drawn[0]) == (
        *flags(outcome),
        outcome.is_draw,
    )
    assert (env.outcome(0), step.rewards[0].tolist()) == (outcome, pay(outcome))
    assert (env.final_position(0), env.position(0)) == (game.position, game.start)
    env.step([int(game.actions[0])])
    assert env.outcome(0) is None or len(game.actions) == 1


@each_ending
def test_gymnasium(options, actions, outcome):
    game = ended(options, actions)
    env = gymnasium.make("tactrics/Crossing-v0", opponent=None, render_mode="ansi", **options)
    env.reset(seed=0)
    *_, last = (env.step(int(action)) for action in game.actions)
    for seen, _, *ends, info in (last, env.step(16)):
        assert (tuple(ends), info["outcome"]) == (flags(outcome), outcome)
        assert np.array_equal(seen, observe(game, clock="standoff" in options)[0])
        assert not info["action_mask"].any()
        assert not env.unwrapped.action_masks().any()
        assert env.render() == game.position.diagram()
    assert "outcome" not in env.reset()[1]
    assert env.render() == game.start.diagram()


def test_gymnasium_after_an_opponents_win_and_after_illegal_actions():
    start = tx.Position(str(NEARLY_WON).replace(" 6 0 ", " 5 0 "))
    env = gymnasium.make("tactrics/Crossing-v0", start=start, render_mode="ansi", max_illegal=1)
    env.reset(seed=0)
    env.step(int(tx.Action("l+")))
    _, reward, _, _, info = env.step(38)
    assert (reward, info["outcome"].winner) == (-1, 1)
    assert env.render() == env.unwrapped._env.final_position(0).diagram() != start.diagram()
    env.reset()
    _, _, _, truncated, info = env.step(0)
    assert (truncated, info["outcome"].reason, info["action_mask"].any()) == (
        True,
        "abandoned",
        False,
    )


@each_ending
def test_pettingzoo(options, actions, outcome):
    game, env = ended(options, actions), pettingzoo.env(render_mode="ansi", **options)
    env.reset()
    for action in game.actions:
        env.step(int(action))
    assert env.agent_selection == f"player_{game.position.mover}"
    for agent in env.agent_iter():
        seen, reward, *ends, info = env.last()
        assert (tuple(ends), info["outcome"]) == (flags(outcome), outcome)
        assert (reward, seen["action_mask"].any()) == (pay(outcome)[int(agent[-1])], False)
        own = np.flatnonzero(seen["observation"][:54]).tolist()
        assert own == list(game.position.routers(int(agent[-1])))
        env.step(None)
        assert env.render() == game.position.diagram()


@pytest.mark.parametrize(("options", "actions", "outcome"), ENDINGS[1:])
def test_openspiel(options, actions, outcome):
    state = pyspiel.load_game("tactrics_crossing", options).new_initial_state()
    for action in ended(options, actions).actions:
        state.apply_action(int(action))
    assert (state.is_terminal(), state.outcome, state.returns()) == (True, outcome, pay(outcome))
    assert state.legal_actions() == []
    with pytest.raises(tx.IllegalActionError, match="over"):
        state.apply_action(16)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_frameworks_own_tests_pass_under_the_rule():
    options = {"standoff": "nearest:200", "clock": True, "max_turns": 20}
    check_env(gymnasium.make("tactrics/Crossing-v0", **options).unwrapped)
    api_test(pettingzoo.env(**options), num_cycles=100)
    game = pyspiel.load_game("tactrics_crossing", options | {"standoff": "nearest:2"})
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)


def test_the_clock_in_an_observation_and_in_stored_games():
    game = ended({"standoff": "nearest:200"}, "i+")
    seen = observe(game, clock=True)[0]
    assert np.array_equal(seen[:153], observe(game.position)[0])
    assert seen[153:].tolist() == [*game.records[::-1], 0, 1, *divmod(400, 256)]
    selfplay.run(1, standoff="nearest:200", out="run")
    (stored,) = data = selfplay.Dataset("run")
    expected = set()
    while stored.actions:
        stored.undo()
        expected.add(observe(stored, clock=True)[0].tobytes())
    assert {row.tobytes() for row in next(data.batches(1000, clock=True)).observation} == expected


@pytest.mark.parametrize("make", [tactrics.env.gymnasium.CrossingEnv, pettingzoo.env])
def test_the_render_modes(make, capsys):
    env = make(render_mode="human")
    env.reset(seed=0)
    assert capsys.readouterr().out.startswith(tx.Position.start().diagram())
    env = make(render_mode="rgb_array")
    env.reset(seed=0)
    before = env.render()
    env.step(16)
    assert (before.shape, before.dtype) == ((336, 384, 3), np.uint8)
    assert 0 < (before != env.render()).mean() < 0.2
    assert not capsys.readouterr().out


def test_pettingzoo_has_a_state():
    env = pettingzoo.env(players=3)
    env.reset(seed=0)
    env.step(env.last()[0]["action_mask"].argmax())
    assert env.state_space.contains(env.state())
    assert np.array_equal(env.state(), env.last()[0]["observation"])
