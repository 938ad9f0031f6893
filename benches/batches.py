"""What a learner calls: `BatchEnv`, `States` and batched policies, each beside its baseline."""

import random
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from measuring import chosen, heading, row, seconds, side_by_side, timed
from numpy.typing import NDArray
from tactrics import selfplay
from tactrics.env import BatchEnv, States, observe

BATCH, STEPS = 4096, 50


def compare(work: str, unit: str, ours: float, base: float) -> None:
    row(work, f"{ours:,.0f} {unit}/s", f"{base:,.0f}", f"{ours / base:.3g}")


def our_steps() -> float:
    env, rng, spent = BatchEnv(BATCH, seed=0), np.random.default_rng(0), 0.0
    step = env.reset()
    for _ in range(STEPS):
        actions = (rng.random(step.legal.shape) + step.legal).argmax(axis=1)
        step, took = timed(env.step, actions)
        spent += took
    return BATCH * STEPS / spent


def jax_steps(env: Any, batch: int = BATCH) -> Callable[[], float]:
    """A measure of a pgx environment, compiled. The choice of actions is not timed."""
    import jax

    start, advance = jax.jit(jax.vmap(env.init)), jax.jit(jax.vmap(env.step))
    choose = jax.jit(lambda key, mask: jax.random.categorical(key, jax.numpy.log(1.0 * mask)))
    steps = max(STEPS * BATCH // batch // 2, 8)

    def measure() -> float:
        state, spent = start(jax.random.split(jax.random.key(0), batch)), 0.0
        for step in range(steps):
            state = (
                start(jax.random.split(jax.random.key(0), batch)) if step % STEPS == 0 else state
            )
            actions = choose(jax.random.key(step), state.legal_action_mask).block_until_ready()
            state, took = timed(
                lambda *given: jax.block_until_ready(advance(*given)), state, actions
            )
            spent += took
        return batch * steps / spent

    measure()
    return measure


def jax_game() -> None:
    import jax
    import pgx
    from tactrics.env.jax import Crossing

    for batch in (1024, 8192, 65536):
        rates = side_by_side(*(jax_steps(env, batch) for env in (Crossing(), pgx.make("othello"))))
        device = jax.devices()[0].device_kind
        compare(f"the JAX game against pgx's Othello, {batch:,} games on {device}", "steps", *rates)


def environments() -> None:
    """Only the steps are timed, with their observations and masks, not the choice of actions."""
    import pgx
    import pyspiel

    def breakthrough_steps() -> float:
        game, spent = pyspiel.load_game("breakthrough"), 0.0
        states = [game.new_initial_state() for _ in range(BATCH)]

        def advance_all(actions: list[int]) -> None:
            for state, action in zip(states, actions, strict=True):
                state.apply_action(action)
                state.observation_tensor()
                state.legal_actions_mask()

        for _ in range(8):
            spent += seconds(
                partial(advance_all, [random.choice(state.legal_actions()) for state in states])
            )
        return BATCH * 8 / spent

    othello_steps = jax_steps(pgx.make("othello"))
    ours, *others = side_by_side(our_steps, othello_steps, breakthrough_steps)
    for name, base in zip(["pgx's Othello", "OpenSpiel's Breakthrough"], others, strict=True):
        compare(f"`BatchEnv` against {name}", "steps", ours, base)


def children() -> None:
    """From positions in the middle of games, with every child's observation and mask."""
    batch = States([BatchEnv(1).start] * 1024)
    for _ in range(40):
        batch = batch.play((np.random.random((len(batch), 39)) + batch.legal).argmax(axis=1))
    positions, count = list(map(batch.position, range(len(batch)))), batch.legal.sum()

    def batched() -> None:
        for _ in range(20):
            found = batch.children()[2]
            _ = found.observation, found.legal

    def looped() -> None:
        for position in positions:
            for action in position.legal_actions():
                observe(position.play(action))

    rates = side_by_side(
        lambda: 20 * count / seconds(batched), lambda: count / seconds(looped), rounds=9
    )
    compare("`States.children()` against a loop of `play` and `observe`", "children", *rates)


def policy(hidden: int) -> None:
    """A network of one hidden layer with random weights, from observations to actions."""
    rng = np.random.default_rng(0)
    first, second = (rng.random(shape, np.float32) - 0.5 for shape in ((153, hidden), (hidden, 39)))

    def act(observation: NDArray[np.uint8], legal: NDArray[np.bool_]) -> NDArray[np.intp]:
        scores = np.maximum(observation.astype(np.float32) @ first, 0) @ second
        chosen: NDArray[np.intp] = np.where(legal, scores, -np.inf).argmax(axis=1)
        return chosen

    def in_environment() -> float:
        env = BatchEnv(BATCH, seed=0, max_turns=30)

        def loop() -> None:
            step = env.reset()
            for _ in range(5 * STEPS):
                step = env.step(act(step.observation, step.legal))

        return 5 * STEPS * BATCH / seconds(loop)

    def in_selfplay() -> float:
        with tempfile.TemporaryDirectory() as folder:
            summary = selfplay.run(
                4 * BATCH,
                lambda s: act(s.observation, s.legal),
                max_turns=30,
                epsilon=0.01,
                out=folder,
            )
        return summary.actions_per_second

    work = f"a policy of {hidden} hidden units in `selfplay.run`, stored, against it in `BatchEnv`"
    compare(work, "actions", *side_by_side(in_selfplay, in_environment, rounds=5))


def policies() -> None:
    policy(256)
    policy(16)


if __name__ == "__main__":
    heading("Work", "Tactrics", "Baseline", "Ratio")
    chosen({part.__name__: part for part in (environments, jax_game, children, policies)})
