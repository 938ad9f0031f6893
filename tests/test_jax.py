"""The JAX game, held to the core action for action."""

import random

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

jax.config.update("jax_disable_most_optimizations", True)  # Compiling is most of the time here.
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
        "clock": True,
        "max_turns": 28,
    }


EDGES = [tx.Position.start(targets=targets) for targets in ("pd", "jk")]
SETUPS = [
    {"start_distance": 5, "shaping": 0.25, "max_turns": 12},
    {"house": "tournament", "start_distance": 6, "standoff": "draw:2", "clock": True},
    {"start": EDGES, "shaping": 1.0, "max_turns": 30},
    {"players": 1, "house": "goal=4"},
    {"minority": "turn", "house": "majority=strict,controllers=each", "start_distance": 14},
    *map(drawn_options, range(3)),
]


@pytest.mark.parametrize("options", SETUPS, ids=range(len(SETUPS)))
def test_it_plays_as_the_core_does(options):
    env, rng, bot = Crossing(**options), random.Random(1), tx.make_bot("quick", 0)
    state, step = jax.jit(jax.vmap(env.init))(KEYS), jax.jit(jax.vmap(env.step))
    clock, seats = options.get("clock", False), range(env.num_players)
    first = {observe(tx.Game(p, rules=env.rules), clock=clock)[0].tobytes(): p for p in env.starts}
    games = [tx.Game(first[row.tobytes()], rules=env.rules) for row in np.array(state.observation)]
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
                rewards[row, seat] = won + options.get("shaping", 0) * steps
        seen = jax.device_get(state := step(state, actions))
        assert (seen.rewards == rewards).all()
        assert not seen.illegal.any()
        for row, game in enumerate(games):
            observation, legal = observe(game, clock=clock)
            assert (seen.observation[row] == observation).all()
            assert (seen.legal_action_mask[row] == (legal | bool(game.outcome))).all()
            assert seen.current_player[row] == game.position.mover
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
    page, names = (ROOT / "docs" / "environments.md").read_text("utf-8"), {}
    exec(page.split("```py\n")[1].split("```")[0], names)
    assert names["state"].observation.shape == (1024, 153)
