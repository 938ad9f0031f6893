"""What stored self-play gives a learner, and a designer with SQL."""

from pathlib import Path

import duckdb
import numpy as np
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
import tactrics as tx
from tactrics import report, selfplay
from tactrics.env import States


def everything(data, **options):
    return next(data.batches(100_000, **options))


@pytest.mark.parametrize("bot", ["random", "quick", "greedy", "search:nodes=100", "level3"])
def test_a_policy_target_covers_the_legal_actions_and_changes_no_game(bot):
    options = {"epsilon": 0.1, "random_turns": 1, "max_turns": 40}
    plain = selfplay.run(4, bot, **options)
    assert selfplay.run(4, bot, columns=["policy"], out="run", **options).actions == plain.actions
    batch = everything(selfplay.Dataset("run"), augment=True)
    assert np.allclose(batch.policy.sum(axis=1), 1)
    assert not batch.policy[~batch.legal].any()
    chosen = batch.policy[np.arange(plain.actions), batch.action]
    assert np.all(chosen[~batch.random] == batch.policy.max(axis=1)[~batch.random])
    assert set(batch.game) == {0, 1, 2, 3}
    assert batch.value is None


def test_random_actions_are_marked():
    for place, bot in enumerate(["quick", tx.make_bot("quick", 0)]):
        selfplay.run(60, bot, epsilon=0.1, random_turns=2, out=str(place))
        flags = pq.read_table(str(place))["random"].to_pylist()
        assert all(game[0] and game[1] for game in flags)
        assert 0.08 < np.mean([flag for game in flags for flag in game[3:]]) < 0.12
    selfplay.run(5, "quick", out="plain")
    assert not everything(selfplay.Dataset("plain")).random.any()
    selfplay.run(5, "beginner", out="sloppy")
    assert everything(selfplay.Dataset("sloppy")).random.any()


def test_values_are_the_movers():
    selfplay.run(6, ["search:nodes=300", "random"], values=True, out="run")
    batch = everything(selfplay.Dataset("run"))
    observation, _, _, outcome = batch
    assert np.array_equal(np.isnan(batch.value), observation[:, -1] == 1)
    assert batch.value[outcome == 1].max() > 0.99


def test_a_policys_weights_are_its_target():
    selfplay.run(3, lambda s: np.tile(np.arange(1, 40), (len(s), 1)), columns="policy", out="run")
    batch = everything(selfplay.Dataset("run"))
    weights = batch.legal * np.arange(1, 40)
    assert np.allclose(batch.policy, weights / weights.sum(axis=1, keepdims=True), atol=0.005)


def test_a_split_is_by_game_and_can_keep_shared_positions_out():
    selfplay.run(300, "greedy", out="run")
    data = selfplay.Dataset("run")
    training, validation = data.split(0.2, seed=1)
    ours, held = everything(training), everything(validation)
    assert sorted([*set(ours.game), *set(held.game)]) == list(range(300))
    assert 40 < len(validation) == len(list(validation)) == len(set(held.game)) < 80
    assert sum(map(len, training.split(0.5))) == len(training)
    batch = States.from_observations(ours.observation)
    seen = {bytes(row[:-1]) for s in range(12) for row in batch.transformed(s).observation}
    apart = everything(data.split(0.2, seed=1, disjoint=True)[1]).observation
    unseen = [bytes(row) for row in held.observation if bytes(row[:-1]) not in seen]
    assert sorted(map(bytes, apart)) == sorted(unseen)
    assert 0 < len(apart) < len(held.action)
    with pytest.raises(tx.SettingError, match="empty"):
        data.split(0)


@pytest.mark.parametrize("name", ["games-000000000000.parquet", "wins.parquet"])
def test_a_filtered_shard_reads_but_is_not_extended(name):
    starts = [tx.Position.start(), tx.Position.start(starts="hc")]
    options = {"start": starts, "epsilon": 0.1, "columns": ["policy", "bots", "distances"]}
    wins = selfplay.run(50, out="run", **options).wins[1]
    table = pq.read_table("run").filter(pc.field("winner") == 1).sort_by("turns")
    Path("kept").mkdir()
    pq.write_table(table, Path("kept", name), row_group_size=7)
    data, whole = selfplay.Dataset("kept"), list(selfplay.Dataset("run"))
    assert [str(game) for game in data] == [str(whole[k]) for k in table["game"].to_pylist()]
    assert everything(data).policy is not None
    assert report.measure("kept").wins == [0, wins]
    with pytest.raises(tx.DataError, match=r"filtered|renamed"):
        selfplay.run(60, out="kept", **options)
    pq.write_table(table.drop_columns("policy"), Path("kept", name))
    assert everything(selfplay.Dataset("kept")).policy is None
    pq.write_table(table[:0], Path("kept", name))
    assert list(selfplay.Dataset("kept")) == []


def test_sql_finds_the_comebacks_that_a_report_counts():
    selfplay.run(200, ["quick", "beginner"], columns=["distances", "bots"], epsilon=0.2, out="run")
    rounds = "list_filter(distances, lambda d, turn: turn % 2 = 0)"
    behind = f"list_max(list_transform({rounds}, lambda d: d[winner + 1] - list_min(d)))"
    query = f"select count(*), min(bots) from 'run/*.parquet' where {behind} >= 4"
    count, bots = duckdb.sql(query).fetchall()[0]
    assert (count, bots) == (report.measure("run").comebacks, ["quick", "beginner"])
    last = pq.read_table("run")["distances"][0][-1].as_py()
    assert last == [tx.distance(next(iter(selfplay.Dataset("run"))).position, s) for s in (0, 1)]


@pytest.mark.parametrize(
    "options",
    [
        {"columns": ["bots"]},
        {"columns": ["moves"], "out": "run"},
        {"in_flight": 5},
        {"out": "gs://b"},
    ],
)
def test_options_that_cannot_take_effect_are_refused(options):
    with pytest.raises(tx.SettingError):
        selfplay.run(1, **options)
