"""The JAX game, held to the core action for action."""

import pickle
import random
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import jax
import jax.numpy as jnp
import numpy as np
import pgx
import pytest
import tactrics as tx
from pgx.experimental import act_randomly, auto_reset
from support import ROOT
from tactrics import reference
from tactrics.env import observe
from tactrics.env.jax import Crossing

GAMES = 12
KEYS = jax.random.split(jax.random.key(0), GAMES)


def drawn_options(seed):
    rng = random.Random(seed)
    house = {rule: rng.choice(values) for rule, values in reference.HOUSE_RULES.items()}
    house["opening"] = min(house["opening"], house["actions"])
    return {
        "players": (3, 6, 2)[seed],
        "minority": ("turn", "action")[seed % 2],
        "house": ",".join(f"{rule}={value}" for rule, value in house.items()),
        "standoff": "nearest:2",
        "max_turns": 28,
    }


EDGES = [tx.Position.start(targets=targets) for targets in ("pd", "jk")]
SETUPS = [
    {"start_distance": 5, "shaping": 0.25, "max_turns": 12},
    {"house": "tournament", "start_distance": 6, "standoff": "draw:2"},
    {"start": EDGES, "shaping": 1.0, "max_turns": 30},
    {"players": 1, "house": "goal=4"},
    {"minority": "turn", "house": "majority=strict,controllers=each", "start_distance": 14},
    *map(drawn_options, range(3)),
]


@pytest.mark.parametrize("options", SETUPS, ids=range(len(SETUPS)))
def test_it_plays_as_the_core_does(options):
    env, rng, bot = Crossing(**options), random.Random(1), tx.make_bot("quick", 0)
    state, step = jax.jit(jax.vmap(env.init))(KEYS), jax.jit(jax.vmap(env.step))
    clock, seats = "standoff" in options, range(env.num_players)
    first = {observe(tx.Game(p, rules=env.rules), clock=clock)[0].tobytes(): p for p in env.starts}
    games = [tx.Game(first[row.tobytes()], rules=env.rules) for row in np.array(state.observation)]
    first_players = np.array(state.current_player - state.mover)
    for _ in range(120):
        actions, rewards = np.zeros(GAMES, np.int32), np.zeros((GAMES, len(seats)))
        for row, game in enumerate(games):
            if game.outcome:
                continue
            before, legal = game.position, game.position.legal_actions()
            action = bot.choose(game)[0] if rng.random() < row / GAMES else rng.choice(legal)
            game.play(action)
            actions[row] = int(action)
            for seat in seats:
                steps = tx.distance(before, seat) - tx.distance(game.position, seat)
                won = 0 if game.winner is None else 1 if seat == game.winner else -1
                rewards[row, (first_players[row] + seat) % len(seats)] = (
                    won + options.get("shaping", 0) * steps
                )
        seen = jax.device_get(state := step(state, actions))
        assert (seen.rewards == rewards).all()
        assert not seen.illegal.any()
        for row, game in enumerate(games):
            observation, legal = observe(game, clock=clock)
            assert (seen.observation[row] == observation).all()
            assert (seen.legal_action_mask[row] == (legal | bool(game.outcome))).all()
            assert seen.mover[row] == game.position.mover
            assert (seen.current_player - first_players)[row] % len(seats) == game.position.mover
            assert seen.terminated[row] == bool(game.outcome)
            assert seen.truncated[row] == bool(game.outcome and game.outcome.is_unfinished)
    assert any(game.outcome for game in games)


def test_pgx_s_own_test(monkeypatch):
    def act(key, mask):
        return jax.random.categorical(key, jnp.log(mask.astype(jnp.float32)))

    # Its way to draw an action for a single game fails with recent JAX, for pgx's own games too.
    monkeypatch.setitem(pgx.api_test.__globals__, "act_randomly", jax.jit(act))
    pgx.api_test(Crossing(max_turns=6), 2, use_key=False)


def test_it_scans_under_pgx_s_wrapper():
    env = Crossing(max_turns=2)

    def advance(state, key):
        actions = act_randomly(key, state.legal_action_mask)
        state = jax.vmap(auto_reset(env.step, env.init))(state, actions, KEYS)
        return state, state.truncated

    state, ends = jax.lax.scan(advance, jax.vmap(env.init)(KEYS), KEYS[:9])
    assert (ends.sum(0) == 3).all()
    assert state.positions() == [tx.Position.start()] * GAMES


def test_games_can_begin_at_positions():
    env, positions = Crossing(), [tx.Position.start().play(name) for name in ("i+", "d-")]
    assert env.init_from(positions).positions() == positions
    with pytest.raises(tx.SettingError, match="other seats or rules"):
        env.init_from([tx.Position.start(house="goal=4")])


def test_an_illegal_action_moves_nothing_and_says_so():
    env = Crossing()
    start = jax.vmap(env.init)(KEYS[:4])
    state = jax.jit(jax.vmap(env.step))(start, jnp.array([0, 38, -25, 99]))
    assert state.illegal.all()
    assert (state.observation == start.observation).all()
    assert not state.terminated.any()
    assert not state.rewards.any()


@pytest.mark.parametrize(
    "options",
    [
        {"variant": "advanced"},
        {"opponent": "quick"},
        {"seat": 1},
        {"seed": 1},
        {"clock": True},
        {"start": [tx.Position.start(), tx.Position.start(minority="turn")]},
    ],
)
def test_what_it_cannot_play_is_refused(options):
    with pytest.raises(tx.SettingError):
        Crossing(**options)


def test_the_manual_s_example():
    page, names = (ROOT / "docs" / "selfplay" / "environments.md").read_text("utf-8"), {}
    exec(page.split("```py\n")[1].split("```")[0], names)
    assert names["state"].observation.shape == (1024, 153)


@pytest.mark.parametrize("players", [2, 3])
def test_it_draws_who_starts_as_pgx_does(players):
    keys = jax.random.split(jax.random.key(0), 600)
    env = Crossing(players)
    state = jax.vmap(env.init)(keys)
    assert np.bincount(state.current_player).min() > 500 / players
    assert not state.mover.any()
    assert (jax.vmap(env._observe)(state, state.current_player) == state.observation).all()
    assert not jax.vmap(Crossing(players, draw_seats=False).init)(keys).current_player.any()


@pytest.mark.parametrize("options", SETUPS[1:3] + SETUPS[5:6], ids=range(3))
def test_a_step_keeps_its_types_with_64_bits(options):
    jax.config.update("jax_enable_x64", True)
    try:
        env = Crossing(**options)

        def advance(state, _):
            return env.step(state, state.legal_action_mask.argmax()), None

        end, _ = jax.lax.scan(advance, env.init(jax.random.key(0)), length=3)
        assert end._step_count == 3
    finally:
        jax.config.update("jax_enable_x64", False)


def test_it_pickles():
    env = Crossing(start=iter(EDGES), standoff="nearest:3", shaping=0.5)
    twin = pickle.loads(pickle.dumps(env))
    states = [jax.vmap(one.init)(KEYS) for one in (env, twin, pickle.loads(pickle.dumps(twin)))]
    assert all((state.observation == states[0].observation).all() for state in states)
    assert pickle.loads(pickle.dumps(states[0])).positions() == states[0].positions()


def test_pgx_draws_it():
    env = Crossing()
    state = env.init(KEYS[0])
    pgx.save_svg(state, "one.svg")
    jax.vmap(env.init)(KEYS[:3]).save_svg("batch.svg")
    pgx.save_svg_animation([state, env.step(state, 16)], "film.svg")
    for name, boards in {"one.svg": 1, "batch.svg": 3, "film.svg": 2}.items():
        pictures = ElementTree.fromstring(Path(name).read_text()).findall(".//{*}image")
        assert len(pictures) == boards
    own = pgx.make("tic_tac_toe")
    assert "<svg" in own.init(KEYS[0]).to_svg()


def test_the_gumbel_example_never_saves_a_policy_that_learned_nothing():
    def example(minutes):
        command = [sys.executable, ROOT / "examples" / "gumbel.py", "--minutes", minutes]
        return subprocess.run(command, capture_output=True, text=True)

    assert example("0").returncode == 2
    assert not Path("gumbel.npz").exists()
    assert "Learned from 8,192 actions" in example("1e-12").stdout
