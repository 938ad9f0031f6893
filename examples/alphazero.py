"""A short AlphaZero-style learner: self-play with a tree search teaches one network.

The network gives a policy and a value. The search branches whole batches of `States`, and turns the
two into a better policy, as Gumbel AlphaZero does. The network learns that policy, and who won.
Besides the board it sees both seats' distances, but nothing tells it that nearer is better.

    pip install ".[data]" jax optax
    python examples/alphazero.py --minutes 20
    tactrics match py:examples.alphazero:Agent quick --games 400
"""

import argparse
import tempfile
import time
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
import tactrics as tx
from numpy.typing import NDArray
from tactrics.env import States, symmetries

FILE = "alphazero.npz"
RULE = "nearest:4"
"""Random play never gets home. Under this rule the nearer seat wins, so every game teaches."""
GAMES, BATCH, HIDDEN, WIDTH = 256, 256, 128, 2
TRUST = 12.0
"""How much a point of value counts against a point of the policy's logits."""
WON = 20.0
IMAGES = symmetries().actions

Array = NDArray[Any]
Weights = dict[str, Any]


def features(states: States) -> Array:
    """Of turned states, so that the mover always heads for the same corner."""
    seen, distances = states.observation, states.distances.astype(np.float32)
    race = np.column_stack([distances / 10 - 1.5, np.diff(distances) / 4, seen[:, -4] / 4])
    return np.hstack([seen[:, :108], race], dtype=np.float32)


def network(weights: Weights, inputs: Any) -> tuple[Any, Any]:
    """The policy's logits, and the value: the log of the mover's odds of winning."""
    hidden = jax.nn.relu(inputs @ weights["first"] + weights["bias"])
    value = hidden @ weights["value"] + inputs[:, -4:] @ weights["race"]
    return hidden @ weights["policy"], value


compiled = jax.jit(network)


def evaluate(weights: Weights, turned: States) -> tuple[Array, Array]:
    # JAX compiles anew for each shape, so there are few.
    rows = 1 << len(turned).bit_length()
    logits, values = compiled(weights, np.pad(features(turned), [(0, rows - len(turned)), (0, 0)]))
    return np.asarray(logits)[: len(turned)], np.array(values)[: len(turned)]


def search(weights: Weights, states: States, depth: int) -> tuple[Array, Array]:
    """Each state's improved policy, and its value. The best few children are searched further."""
    parents, actions, children = states.children()
    over, values = children.over, evaluate(weights, children.turned()[0])[1]
    winner = children.winner[over]
    values[over] = np.where(winner == children.mover[over], WON, -WON) * (winner >= 0)
    sign = np.where(children.mover == states.mover[parents], 1, -1)
    turned, used = states.turned()
    logits = np.take_along_axis(evaluate(weights, turned)[0], IMAGES[used], axis=1)
    scores = np.full((len(states), 39), -np.inf)
    scores[parents, actions] = logits[parents, actions] + TRUST * sign * values
    if depth > 1:
        is_best = scores[parents, actions] >= np.sort(scores)[parents, -WIDTH]
        if (deeper := is_best & ~over).any():
            values[deeper] = search(weights, children[deeper], depth - 1)[1]
        found = logits[parents, actions] + TRUST * sign * values
        scores[parents, actions] = np.where(is_best, found, -np.inf)
    policy = np.exp(scores - scores.max(axis=1, keepdims=True))
    policy /= policy.sum(axis=1, keepdims=True)
    return policy, np.bincount(parents, policy[parents, actions] * sign * values)


class Agent:
    """A policy: it gives weights, and the engine draws each action from them."""

    def __init__(self, weights: Weights | None = None, depth: int = 4) -> None:
        self.weights, self.depth = weights or dict(np.load(FILE)), depth

    def __call__(self, states: States) -> Array:
        return search(self.weights, states, self.depth)[0]


def loss(weights: Weights, inputs: Any, legal: Any, policy: Any, outcome: Any) -> Any:
    logits, value = network(weights, inputs)
    policy_loss = optax.softmax_cross_entropy(jnp.where(legal, logits, -1e4), policy)
    return (0.1 * policy_loss + optax.sigmoid_binary_cross_entropy(value, (outcome + 1) / 2)).mean()


@partial(jax.jit, static_argnums=0)
def learn(optimiser: Any, weights: Weights, state: Any, rate: float, *batch: Any) -> Any:
    steps, state = optimiser.update(jax.grad(loss)(weights, *batch), state, weights)
    rates = {name: rate * (10 if name == "race" else 1) for name in weights}
    return {name: weights[name] + rates[name] * steps[name] for name in weights}, state


def train(minutes: float) -> Weights:
    first = np.random.default_rng(0).normal(0, 0.1, (112, HIDDEN))
    shapes = {"bias": HIDDEN, "value": HIDDEN, "policy": (HIDDEN, 39), "race": 4}
    weights: Weights = {name: jnp.zeros(shape) for name, shape in shapes.items()}
    weights["first"], optimiser = jnp.array(first), optax.adamw(1.0, weight_decay=0.3)
    state, began, rounds = optimiser.init(weights), time.monotonic(), 0
    left = 1.0
    while left > 0:
        with tempfile.TemporaryDirectory() as folder:
            options: dict[str, Any] = {"standoff": RULE, "epsilon": 0.03, "random_turns": 3}
            played = tx.selfplay.run(
                GAMES, Agent(weights, 1), seed=rounds, columns=["policy"], out=folder, **options
            )
            for batch in tx.selfplay.Dataset(folder).batches(BATCH, seed=rounds, augment=True):
                if len(batch.action) == BATCH and batch.policy is not None:
                    turned, used = States.from_observations(batch.observation).turned()
                    policy = np.zeros_like(batch.policy)
                    np.put_along_axis(policy, IMAGES[used], batch.policy, axis=1)
                    examples = features(turned), turned.legal, policy, batch.outcome
                    weights, state = learn(optimiser, weights, state, 5e-4 * left, *examples)
        left = 1 - (time.monotonic() - began) / (60 * minutes)
        if (rounds := rounds + 1) % 20 == 0:
            home = 1 - (played.standoffs + played.unfinished) / GAMES
            print(f"{rounds * GAMES:,} games; of the last, {home:.0%} ended at home", flush=True)
    return weights


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Trains a network by self-play.")
    parser.add_argument("--minutes", type=float, default=20, help="how long (default: 20)")
    if not (minutes := parser.parse_args().minutes) > 0:
        parser.error("--minutes must be more than 0")
    np.savez(FILE, **train(minutes))
    print(f"Saved {FILE}")
