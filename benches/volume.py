"""Storage, memory, the batched environment and a cluster, each beside its baseline."""

import itertools
import random
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tactrics as tx
from measuring import COMMAND, chosen, heading, peak_megabytes, row, seconds, side_by_side, timed
from tactrics import selfplay
from tactrics.env import BatchEnv

SCRATCH = tempfile.TemporaryDirectory()
FOLDERS = (Path(SCRATCH.name, str(number)) for number in itertools.count())
GAMES, BATCH, STEPS = 2**20, 4096, 50


def rate(stored: bool, **options: Any) -> float:
    out = next(FOLDERS) if stored else None
    return selfplay.run(GAMES, "quick", out=out, **options).turns_per_second


def storage() -> None:
    for threads in (1, 2):
        ours, base = side_by_side(
            *(partial(rate, stored, threads=threads) for stored in (True, False)), rounds=5
        )
        row(
            f"`quick` with `--out` against without, threads: {threads}",
            f"{ours:,.0f} turns/s",
            f"{base:,.0f}",
            f"{ours / base:.2f}",
        )
    actions = selfplay.run(100_000, out=(folder := next(FOLDERS))).actions
    row(
        "bytes an action",
        f"{sum(path.stat().st_size for path in folder.iterdir()) / actions:.2f}",
        "",
        "",
    )


def memory() -> None:
    def peaks(games: int) -> list[float]:
        folder, played = next(FOLDERS), [*COMMAND, "selfplay", "--games", games]
        record = folder.with_suffix(".tgn")
        found = list(
            map(peak_megabytes, [played, [*played, "--out", folder], [*COMMAND, "report", folder]])
        )
        selfplay.Dataset(folder).export(record, games // 100)
        found.append(peak_megabytes([*COMMAND, "show", record, "--json"]))
        return [*found, seconds(lambda: sum(1 for _ in tx.read_games(record)))]

    works = [f"peak MB of `{work}`" for work in ("selfplay", "selfplay --out", "report", "show")]
    for work, large, small in zip(
        [*works, "seconds to read a record"], peaks(2_000_000), peaks(200_000), strict=True
    ):
        row(f"{work}, ten times the games", f"{large:.4g}", f"{small:.4g}", f"{large / small:.2f}")


def our_steps() -> float:
    env, rng, spent = BatchEnv(BATCH, seed=0), np.random.default_rng(0), 0.0
    step = env.reset()
    for _ in range(STEPS):
        actions = (rng.random(step.legal.shape) + step.legal).argmax(axis=1)
        step, took = timed(env.step, actions)
        spent += took
    return BATCH * STEPS / spent


def environments() -> None:
    """Only the steps are timed, with their observations and masks, not the choice of actions."""
    import jax
    import pgx
    import pyspiel

    othello = pgx.make("othello")
    start, advance = jax.jit(jax.vmap(othello.init)), jax.jit(jax.vmap(othello.step))

    def othello_steps() -> float:
        state, spent = start(jax.random.split(jax.random.key(0), BATCH)), 0.0
        for _ in range(STEPS):
            legal = np.asarray(state.legal_action_mask)
            actions = jax.numpy.asarray((np.random.random(legal.shape) + legal).argmax(axis=1))
            state, took = timed(
                lambda *given: jax.block_until_ready(advance(*given)), state, actions
            )
            spent += took
        return BATCH * STEPS / spent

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

    othello_steps()
    ours, *others = side_by_side(our_steps, othello_steps, breakthrough_steps)
    for name, base in zip(["pgx's Othello", "OpenSpiel's Breakthrough"], others, strict=True):
        row(
            f"`BatchEnv` against {name}",
            f"{ours:,.0f} steps/s",
            f"{base:,.0f}",
            f"{ours / base:.1f}",
        )


def cluster() -> None:
    import distributed

    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as workers, distributed.Client(workers) as client:
        ours, base = side_by_side(
            partial(rate, True, client=client), partial(rate, True, threads=2), rounds=5
        )
        clock = time.process_time()
        rate(True, client=client)
        handled = GAMES / (time.process_time() - clock)
    row(
        "what one core of the Dask client and scheduler takes in", f"{handled:,.0f} games/s", "", ""
    )
    row(
        "two Dask workers against two threads, both storing",
        f"{ours:,.0f} turns/s",
        f"{base:,.0f}",
        f"{ours / base:.2f}",
    )


if __name__ == "__main__":
    heading("Work", "Tactrics", "Baseline", "Ratio")
    with SCRATCH:
        chosen({part.__name__: part for part in (storage, memory, cluster, environments)})
