"""Self-play data: nothing is lost, and everything reads back."""

import os
import resource
import shutil
import signal
from collections import Counter
from pathlib import Path

import duckdb
import numpy as np
import pyarrow.parquet as pq
import pytest
import tactrics as tx
from support import DATA, files_of, launch, run, run_json, until
from tactrics import selfplay
from tactrics.env import observe

LONG_GAMES = ["--bots", "quick", "--max-turns", 100_000]
"""A high turn cap makes shards of 64 games."""


def small_run(games=200, folder="run", **options):
    return selfplay.run(games, max_turns=100_000, out=folder, **options)


def test_format_1_opens_whole():
    shutil.copytree(DATA / "selfplay-format-1", "run")
    data = selfplay.Dataset("run")
    stored = pq.read_table("run").to_pydict()
    assert [list(map(int, game.actions)) for game in data] == stored["actions"]
    assert [game.winner for game in data] == stored["winner"]
    assert (len(data), data.settings.bots) == (5, ("quick", "greedy"))
    assert selfplay.run(5, ["quick", "greedy"], seed=1, out="run").resumed == 5


def test_other_tools_read_the_folder():
    summary = selfplay.run(500, max_turns=18, out="run")
    query = "select count(*), count(winner), sum(len(actions)), sum(turns), max(game), min(start)"
    found = duckdb.sql(f"{query} from 'run/*.parquet'").fetchall()[0]
    assert found == (
        500,
        sum(summary.wins),
        summary.actions,
        summary.turns,
        499,
        str(tx.Position.start()),
    )
    assert 0 < summary.unfinished < 500
    assert str(pq.read_table("run").schema.field("actions").type.value_type) == "uint8"


def test_values_are_stored_for_the_turns_that_were_searched():
    selfplay.run(6, ["search:depth=1", "quick"], values=True, epsilon=0.1, out="run")
    for row in pq.read_table("run").to_pylist():
        assert len(row["values"]) == row["turns"]
        assert all(0 <= value <= 1 for value in row["values"][::2])
        assert set(row["values"][1::2]) == {None}


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_resumes_to_the_same_files(how):
    flags = ["selfplay", "--games", 5000, "--players", 6, *LONG_GAMES, "--out"]
    process = launch(*flags, "broken")
    until(lambda: len(list(Path("broken").glob("*.parquet"))) >= 3)
    process.send_signal(how)
    process.communicate()
    assert process.returncode == (130 if how == signal.SIGINT else -how)
    Path("broken/.tactrics-left.tmp").touch()
    resumed, whole = run_json(*flags, "broken"), run_json(*flags, "whole")
    assert 0 < resumed["resumed"] < 5000
    assert all(resumed[key] == whole[key] for key in ("wins", "actions", "turns", "distinct"))
    assert files_of("broken") == files_of("whole")
    assert not list(Path("broken").glob(".*.tmp"))


def test_a_full_disk_leaves_no_half_shard():
    def tiny_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    small_run(64)
    before = files_of("run")
    done = run("selfplay", "--games", 200, *LONG_GAMES, "--out", "run", preexec_fn=tiny_files)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "games-000000000064.parquet" in done.stderr
    assert files_of("run") == before
    assert small_run().resumed == 64


def test_more_games_extend_a_run_and_fewer_are_refused():
    small_run(100)
    small_run(200)
    small_run(200, "whole")
    assert files_of("run") == files_of("whole")
    with pytest.raises(tx.DataError, match="at least that many"):
        small_run(150)


def test_a_folder_of_another_run_is_refused_untouched():
    small_run()
    before = files_of("run")
    with pytest.raises(tx.DataError, match="its seed is 0, not 1"):
        small_run(300, seed=1)
    assert files_of("run") == before


def test_a_folder_in_use_is_refused():
    process = launch("selfplay", "--games", 10**9, *LONG_GAMES, "--out", "run")
    try:
        until(lambda: list(Path("run").glob("*.parquet")))
        with pytest.raises(tx.DataError, match="another run is writing"):
            small_run()
    finally:
        process.kill()
        process.communicate()


@pytest.mark.parametrize(
    "damage", [lambda b: b[:500], lambda b: b"", lambda b: b[:900] + bytes(20) + b[920:]]
)
def test_a_damaged_shard_is_named_and_can_be_replayed(damage):
    small_run()
    whole, shard = files_of("run"), Path("run/games-000000000064.parquet")
    shard.write_bytes(damage(shard.read_bytes()))
    for use in (small_run, lambda: list(selfplay.Dataset("run")), lambda: tx.report.measure("run")):
        with pytest.raises(tx.DataError, match=f"{shard.name} is damaged"):
            use()
    shard.unlink()
    small_run()
    assert files_of("run") == whole


def test_a_copied_shard_is_not_counted_twice():
    small_run()
    shutil.copy("run/games-000000000000.parquet", "run/copy.parquet")
    with pytest.raises(tx.DataError, match="a copy"):
        selfplay.Dataset("run")


def test_a_folder_without_shards_is_refused():
    os.mkdir("empty")
    with pytest.raises(tx.DataError, match="no self-play shards"):
        selfplay.Dataset("empty")


def test_export_writes_the_games():
    small_run(70)
    assert run_json("export", "run", "games.tgn") == {"games": 70}
    assert list(tx.read_games("games.tgn")) == list(selfplay.Dataset("run"))


def examples(games, symmetries):
    for game in games:
        for position, action in zip(game.positions, game.actions, strict=False):
            outcome = 0 if game.winner is None else 1 if game.winner == position.mover else -1
            for symmetry in symmetries:
                seen, legal = observe(position.transformed(symmetry))
                yield seen.tobytes(), legal.tobytes(), int(action.transformed(symmetry)), outcome


def rows(batches):
    return [
        (o.tobytes(), m.tobytes(), a, z)
        for batch in batches
        for o, m, a, z in zip(*batch, strict=True)
    ]


def test_batches_hold_every_position_once_shuffled_by_the_seed():
    small_run(70, start=tx.Position.start(3, "action"))
    data = selfplay.Dataset("run")
    batches = list(data.batches(256, seed=1, buffer=1000))
    assert Counter(rows(batches)) == Counter(examples(data, [0]))
    assert {len(batch.action) for batch in batches[:-1]} == {256}
    assert (
        rows(batches)
        == rows(data.batches(256, seed=1, buffer=1000))
        != rows(data.batches(256, seed=2))
    )


def test_augmented_batches_are_symmetric_images():
    selfplay.run(8, max_turns=18, out="run")
    data = selfplay.Dataset("run")
    (batch,) = data.batches(10_000, augment=True)
    assert set(rows([batch])) <= set(examples(data, range(12)))
    assert len(np.unique(batch.observation[:, 108:127], axis=0)) == 6
