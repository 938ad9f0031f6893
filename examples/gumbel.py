"""Gumbel AlphaZero with mctx, on the JAX game: play, search and learning are one compiled loop.

The search is paid for each step by which it gains on its opponent, and for the win. The network
sees only the board. It learns what the search chose, and what the rest of the game was worth.

    pip install ".[jax]" mctx optax
    python examples/gumbel.py --minutes 2
    tactrics match py:examples.gumbel:Agent quick --games 200 --house tournament
"""

import argparse
import time
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import mctx
import numpy as np
import optax
from pgx.experimental import auto_reset
from tactrics.env import States
from tactrics.env.jax import Crossing

FILE = "gumbel.npz"
GAMES, STEPS, BATCH, HIDDEN = 256, 32, 256, 256
DISCOUNT, TRACE = 0.97, 0.7
ENV = Crossing(house="tournament", shaping=0.2, max_turns=60)
OPTIMISER = optax.adam(1e-3)

Weights = dict[str, Any]


def network(weights: Weights, observation: Any) -> tuple[Any, Any]:
    """The policy's logits, and the value for the mover."""
    hidden = jax.nn.relu(jnp.float32(observation) @ weights["first"] + weights["bias"])
    return hidden @ weights["policy"], hidden @ weights["value"]


def paid(before: Any, after: Any) -> tuple[Any, Any]:
    """The mover's reward, and the factor that turns the next mover's value into its own."""
    for_first = (after.rewards[:, 0] - after.rewards[:, 1]) / 2
    sign = jnp.where(after.current_player == before.current_player, 1, -1)
    return for_first * (1 - 2 * before.current_player), DISCOUNT * sign * ~after.terminated


def search(weights: Weights, state: Any, key: Any, simulations: int, noise: float) -> Any:
    def judged(state: Any) -> dict[str, Any]:
        logits, value = network(weights, state.observation)
        return {"prior_logits": jnp.where(state.legal_action_mask, logits, -1e9), "value": value}

    def expanded(_: None, __: Any, action: Any, state: Any) -> Any:
        after = jax.vmap(ENV.step)(state, action)
        reward, discount = paid(state, after)
        return mctx.RecurrentFnOutput(reward=reward, discount=discount, **judged(after)), after

    root = mctx.RootFnOutput(embedding=state, **judged(state))
    illegal = ~state.legal_action_mask
    return mctx.gumbel_muzero_policy(
        None, key, root, expanded, simulations, illegal, gumbel_scale=noise
    )


def loss(weights: Weights, observation: Any, legal: Any, policy: Any, worth: Any) -> Any:
    logits, value = network(weights, observation)
    policy_loss = optax.softmax_cross_entropy(jnp.where(legal, logits, -1e9), policy)
    return (policy_loss + 4 * (value - worth) ** 2).mean()


def generation(weights: Weights, moments: Any, state: Any, key: Any) -> Any:
    """Plays `STEPS` actions in each game, and learns from them."""

    def play(state: Any, key: Any) -> Any:
        found = search(weights, state, key, 16, 1.0)
        step = jax.vmap(auto_reset(ENV.step, ENV.init))
        after = step(state, found.action, jax.random.split(key, GAMES))
        ahead = network(weights, after.observation)[1]
        example = state.observation, state.legal_action_mask, found.action_weights
        return after, (example, (*paid(state, after), ahead))

    def look_back(later: Any, step: Any) -> Any:
        reward, factor, ahead = step
        worth = reward + factor * (TRACE * later + (1 - TRACE) * ahead)
        return worth, worth

    def learn(learner: Any, batch: Any) -> Any:
        change, moments = OPTIMISER.update(jax.grad(loss)(learner[0], *batch), learner[1])
        return (optax.apply_updates(learner[0], change), moments), None

    state, (examples, steps) = jax.lax.scan(play, state, jax.random.split(key, STEPS))
    _, worths = jax.lax.scan(look_back, steps[2][-1], steps, reverse=True)
    order = jax.random.permutation(key, GAMES * STEPS).reshape(-1, BATCH)
    batches = [array.reshape(-1, *array.shape[2:])[order] for array in (*examples, worths)]
    return *jax.lax.scan(learn, (weights, moments), batches)[0], state


def train(minutes: float) -> Weights:
    shapes = {"bias": HIDDEN, "value": HIDDEN, "policy": (HIDDEN, ENV.num_actions)}
    weights: Weights = {name: jnp.zeros(shape) for name, shape in shapes.items()}
    key, actions = jax.random.key(0), 0
    weights["first"] = 0.1 * jax.random.normal(key, (*ENV.observation_shape, HIDDEN))
    moments, state = OPTIMISER.init(weights), jax.vmap(ENV.init)(jax.random.split(key, GAMES))
    compiled = jax.jit(generation)
    deadline = None
    while deadline is None or time.monotonic() < deadline:
        key, actions = jax.random.fold_in(key, 1), actions + GAMES * STEPS
        weights, moments, state = jax.block_until_ready(compiled(weights, moments, state, key))
        # The first generation compiles the loop, which does not count as learning.
        deadline = deadline or time.monotonic() + 60 * minutes
    print(f"Learned from {actions:,} actions")
    return weights


searched = jax.jit(partial(search, simulations=32, noise=0.1))


class Agent:
    """A policy: for each of a batch of games, the action that the search chooses."""

    def __init__(self) -> None:
        self.weights, self.key = jax.device_put(dict(np.load(FILE))), jax.random.key(0)

    def __call__(self, states: States) -> Any:
        self.key = jax.random.fold_in(self.key, 1)
        # JAX compiles anew for each shape, so the batch is filled up to a multiple of 64.
        rows = np.arange(len(states) + -len(states) % 64) % len(states)
        state = ENV.init_from([states.position(int(row)) for row in rows])
        return np.asarray(searched(self.weights, state, self.key).action)[: len(states)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Trains a network by self-play.")
    parser.add_argument("--minutes", type=float, default=2, help="how long (default: 2)")
    if not (minutes := parser.parse_args().minutes) > 0:
        parser.error("--minutes must be more than 0")
    np.savez(FILE, **train(minutes))
    print(f"Saved {FILE}")
