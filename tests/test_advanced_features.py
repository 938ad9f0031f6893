"""Crossing Advanced in everything that is built on the rules."""

import re

import numpy as np
import pyspiel
import pytest
import tactrics as tx
from gymnasium.utils.env_checker import check_env
from hypothesis import given, settings
from hypothesis import strategies as st
from pettingzoo.test import api_test
from support import DATA, advanced_texts, played_out, run, run_json
from tactrics import report, selfplay
from tactrics.env import BatchEnv, States, gymnasium, observe, openspiel, pettingzoo, symmetries

START = tx.Position.start(variant="advanced")


def any_legal(states):
    return states.legal


class BySlots:
    def choose(self, game):
        turn, position = [], game.position
        while position.turn == game.position.turn and position.winner is None:
            turn.append(position.slot(position.legal_actions()[-1]))
            position = position.play(turn[-1])
        return turn


@pytest.mark.parametrize("players", [1, 2, 3, 6])
def test_every_bot_plays_legal_turns(players):
    levels = [name for name in tx.LEVELS if name not in ("expert", "master")]
    for bot in ("random", "quick", "greedy", "blocker", "alphabeta", "search:nodes=300", *levels):
        start = tx.Position.start(players, "action" if players == 3 else "off", variant="advanced")
        game = played_out(start, bot, turns=14)
        assert game.outcome or game.turns_played == 14


def test_a_search_can_leave_its_riders_alone():
    for option, rides in (("off", False), ("on", True)):
        game = played_out(START, f"search:nodes=500,riders={option}", turns=30)
        assert any(action.places for action in game.actions) == rides


@settings(max_examples=40)
@given(advanced_texts(), st.integers(0, 11))
def test_a_batch_is_its_positions(text, symmetry):
    states = States([position := tx.Position(text)])
    slots = sorted(map(position.slot, position.legal_actions()))
    assert np.flatnonzero(states.legal).tolist() == slots
    _, actions, children = states.children()
    assert actions.tolist() == slots
    assert [*map(children.position, range(len(slots)))] == [*map(position.play, slots)]
    assert (States.from_observations(states.observation).observation == states.observation).all()
    image, moved = states.transformed(symmetry), symmetries(position.players, variant="advanced")
    assert (image.observation[0, moved.observation[symmetry]] == states.observation[0]).all()
    images = [image.position(0).slot(position.action(s).transformed(symmetry)) for s in slots]
    assert states.images(symmetry)[0, slots].tolist() == images
    assert states.planes()[0, 3 * position.players + 6 :].sum() == sum(map(len, position.riders))


def test_an_environment_steps_by_slots():
    env, rng = BatchEnv(8, seed=1, variant="advanced"), np.random.default_rng(0)
    step, positions = env.reset(), [START] * 8
    for _ in range(100):
        slots = (step.legal * rng.random(step.legal.shape)).argmax(1)
        step, positions = env.step(slots), list(map(tx.Position.play, positions, slots))
        assert [env.position(row) for row in range(8)] == positions
        assert all(
            (a == b[3]).all()
            for a, b in zip(observe(positions[3]), (step.observation, step.legal), strict=True)
        )
    with pytest.raises(tx.IllegalActionError, match="0 to 230"):
        env.step([231] * 8)


def test_variants_do_not_mix():
    for make in (States, lambda starts: BatchEnv(2, start=starts)):
        with pytest.raises(tx.SettingError, match="variant"):
            make([START, tx.Position.start()])


@pytest.mark.filterwarnings("ignore")
def test_the_adapters_pass_their_frameworks_checks():
    api_test(pettingzoo.env(variant="advanced", max_turns=20), 300)
    check_env(env := gymnasium.CrossingEnv(variant="advanced", render_mode="rgb_array"))
    assert env.action_space.n == 231
    game = openspiel.CrossingGame({"variant": "advanced", "max_turns": 12})
    pyspiel.random_sim_test(game, num_sims=3, serialize=False, verbose=False)


@pytest.mark.parametrize("bot", ["random", "quick", "level7", any_legal, BySlots()])
def test_selfplay_is_stored_and_read(bot):
    columns = [] if isinstance(bot, BySlots) else ["policy", "distances"]
    summary = selfplay.run(
        6, bot, start=START, max_turns=20, epsilon=0.2, columns=columns, out="run"
    )
    data = selfplay.Dataset("run")
    assert sum(len(game.actions) for game in data) == summary.actions
    assert any(action.places for game in data for action in game.actions)
    for batch in data.batches(64, augment=True):
        assert batch.legal[np.arange(len(batch.action)), batch.action].all()
        assert (States.from_observations(batch.observation).legal == batch.legal).all()
        assert not columns or np.allclose((batch.policy * batch.legal).sum(1), 1)
    assert sum(opening.games for opening in report.measure("run").openings) == 6


def test_stored_selfplay_keeps_its_meaning():
    assert list(selfplay.Dataset(DATA / "selfplay-advanced")) == list(
        tx.read_games(DATA / "selfplay-advanced.tgn")
    )


def test_matches_resume_and_reviews_name_rides():
    bots = ["search:nodes=200", any_legal]
    assert tx.match(bots, 4, start=START, max_turns=30, out="m.tgn").standings[0].losses == 0
    game = tx.Game.load("m.tgn", 0)
    reviewed = list(tx.review(game, "search:nodes=200"))
    assert [turn.played.turns[0] for turn in reviewed] == [[*t.actions] for t in game.turns()]


def test_training_makes_a_network_for_the_variant():
    tx.train("riders.tnn", games=30, start=START, threads=1)
    assert played_out(START, "search:nodes=100,net=riders.tnn", turns=6).turns_played == 6


def test_commands_take_the_variant():
    assert run_json("perft", 3, "--variant", "advanced")["count"] == 10076
    assert "Riders (*): A 18,29; B 24,35" in run("show", "--variant", "advanced").stdout
    assert run("perft", 1, "--variant", "advanced", "--minority", "turn").returncode == 2
    assert run("perft", 1, str(START), "--variant", "crossing").returncode == 2
    found = run_json(
        "balance", "--variant", "advanced", "--starts", "hl", "--bots", "quick", "--games", 2
    )
    assert found["setups"][0]["starts"] == "hl"
    script = (
        "setoption name Variant value advanced\nposition startpos moves 18>i 24>k\ngo nodes 99\n"
    )
    said = run("engine", input=script).stdout
    assert "error" not in said
    assert re.search(r"^bestmove (?!none)", said, re.MULTILINE)


def test_a_network_of_version_2_still_plays_as_it_did():
    file = DATA / "network-2.tnn"
    assert file.read_bytes()[8] == 2
    line = tx.analyse(START, f"search:depth=1,net={file}").lines[0]
    assert (line.value, round(line.chance, 2)) == (0, 0.5)
