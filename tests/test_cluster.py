"""A real Dask scheduler and two worker processes, on loopback."""

import json
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import distributed
import pyarrow.fs
import pytest
import tactrics as tx
from moto.server import ThreadedMotoServer
from support import DATA, files_of, launch, run, until
from tactrics import report, selfplay
from tactrics.selfplay import _cluster
from tactrics.selfplay._stores import store_at


@pytest.fixture
def bucket(monkeypatch):
    """An empty bucket on a local S3 server. The client library is kept from asking anyone else."""
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = f"127.0.0.1:{server.get_host_and_port()[1]}"
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{endpoint}")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "key")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
    files = pyarrow.fs.S3FileSystem(
        endpoint_override=endpoint, scheme="http", region="us-east-1", allow_bucket_creation=True
    )
    files.create_dir("games")
    yield files
    files.delete_dir_contents("games")
    server.stop()


@pytest.fixture
def cluster(tmp_path):
    def dask(*words):
        command = [sys.executable, "-m", "dask", *words, "--host", "127.0.0.1", "--no-dashboard"]
        command += [
            "--dashboard-address",
            "127.0.0.1:0",
            "--scheduler-file",
            tmp_path / "scheduler.json",
        ]
        return subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path / "elsewhere")

    (tmp_path / "elsewhere").mkdir()
    processes = [dask("scheduler", "--port", "0")]
    processes += [dask("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with distributed.Client(scheduler_file=tmp_path / "scheduler.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_plays_the_local_games_even_if_a_worker_dies(cluster):
    client, workers = cluster
    local = selfplay.run(20_000, max_turns=100_000, out="local")
    assert selfplay.run(20_000, max_turns=100_000, client=client).wins == local.wins

    flags = ["--games", 20_000, "--max-turns", 100_000, "--out", "remote", "--json"]
    process = launch("selfplay", *flags, "--scheduler", client.scheduler.address)
    until(lambda: len(list(Path("remote").glob("*.parquet"))) >= 5)
    workers[0].kill()
    assert len(files_of("remote")) < len(files_of("local"))
    output, errors = process.communicate(timeout=100)
    assert process.returncode == 0, errors
    assert json.loads(output)["distinct"] == local.distinct
    assert files_of("remote") == files_of("local")
    assert not list(Path("elsewhere").rglob("*.parquet"))


def test_an_unreachable_scheduler_is_reported():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        done = run("selfplay", "--scheduler", f"tcp://127.0.0.1:{reserved.getsockname()[1]}")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "cannot reach" in done.stderr


def test_a_module_that_only_the_client_has_is_blamed_on_the_worker(cluster):
    Path("only_here.py").write_text(
        "import tactrics as tx\n"
        "class Bot:\n"
        "    def choose(self, game): return tx.make_bot('quick').choose(game)\n"
    )
    named = "py:only_here:Bot"
    for bot in (named, tx.make_bot(named)):
        with pytest.raises(tx.ClusterError, match=r"the worker tcp.*only_here.*every worker"):
            selfplay.run(2, bot, client=cluster[0])
    cluster[0].upload_file("only_here.py")
    assert selfplay.run(2, named, client=cluster[0]).games == 2


def test_a_cluster_trains_the_local_network(cluster):
    tx.train("local", games=100)
    address = cluster[0].scheduler.address
    assert run("train", "--out", "remote", "--games", 100, "--scheduler", address).returncode == 0
    assert Path("remote").read_bytes() == Path("local").read_bytes()


def stored_in(bucket):
    found = bucket.get_file_info(pyarrow.fs.FileSelector("games/run", allow_not_found=True))
    shards = (file for file in found if not file.base_name.endswith(".tmp"))
    return {file.base_name: bucket.open_input_stream(file.path).read() for file in shards}


def test_workers_write_to_an_object_store_even_if_one_dies(bucket, cluster):
    client, workers = cluster
    local = selfplay.run(4000, max_turns=100_000, out="local")
    selfplay.run(10, max_turns=100_000, out="s3://games/run")
    flags = ["--games", 4000, "--max-turns", 100_000, "--out", "s3://games/run", "--json"]
    process = launch("selfplay", *flags, "--scheduler", client.scheduler.address)
    until(lambda: len(stored_in(bucket)) >= 5)
    workers[0].kill()
    assert len(stored_in(bucket)) < len(files_of("local"))
    output, errors = process.communicate(timeout=100)
    assert process.returncode == 0, errors
    assert json.loads(output)["wins"] == local.wins
    assert stored_in(bucket) == files_of("local")
    assert report.measure("s3://games/run").distinct == local.distinct


def test_an_object_stores_faults_are_named(bucket):
    done = run("selfplay", "--out", "s3://key:secret@absent/run")
    assert (done.stderr.count("\n"), "secret" in done.stderr) == (1, False)
    assert done.stderr.startswith("tactrics: s3://absent/run: ")

    def intrude(games):
        with bucket.open_output_stream("games/run/.claim") as claim:
            claim.write(b"another")

    with pytest.raises(tx.DataError, match="taken over"):
        selfplay.run(2, tx.make_bot("quick"), max_turns=3, out="s3://games/run", progress=intrude)


def test_workers_check_and_count_the_shards_of_a_run_that_goes_on(cluster, monkeypatch):
    options = {"max_turns": 100_000, "out": "run"}
    selfplay.run(200, **options)
    whole = selfplay.run(300, max_turns=100_000)
    monkeypatch.setattr("tactrics.selfplay._folder.whole", None)
    found = selfplay.run(300, client=cluster[0], **options)
    assert (found.resumed, found.wins, found.distinct) == (200, whole.wins, whole.distinct)
    shard = min(Path("run").glob("*.parquet"))
    stored, middle = shard.read_bytes(), shard.stat().st_size // 2
    shard.write_bytes(stored[:middle] + b"damage" + stored[middle + 6 :])
    with pytest.raises(tx.DataError, match=shard.name):
        selfplay.run(300, client=cluster[0], **options)


def test_the_client_writes_only_for_workers_that_do_not_see_the_folder(cluster, monkeypatch):
    def unshare():
        from tactrics.selfplay._stores import Folder

        Folder.is_shared = lambda self: False

    written, keep, client = [], _cluster.keep, cluster[0]
    monkeypatch.setattr(_cluster, "keep", lambda *given: written.append(keep(*given)))
    selfplay.run(300, max_turns=100_000, client=client, out="shared")
    assert not written
    client.run(unshare)
    selfplay.run(300, max_turns=100_000, client=client, out="apart")
    assert len(written) == 5
    assert files_of("apart") == files_of("shared")


def test_a_cluster_plays_a_policy_and_balances(cluster):
    options = {"bots": [lambda states: states.legal, "quick"], "columns": ["policy"]}
    selfplay.run(50, out="remote", client=cluster[0], **options)
    selfplay.run(50, out="local", **options)
    assert files_of("remote") == files_of("local")
    pairs = [
        tx.match(["quick", "greedy"], 6, out=f"{n}.tgn", client=c)
        for n, c in enumerate([cluster[0], None])
    ]
    assert (pairs[0], Path("0.tgn").read_bytes()) == (pairs[1], Path("1.tgn").read_bytes())
    remote = tx.balance(2, "quick", games=1, client=cluster[0])
    assert remote.setups == tx.balance(2, "quick", games=1).setups


def test_a_result_that_went_with_the_last_worker_is_an_error_and_no_wait(cluster, monkeypatch):
    from tactrics.jobs import cluster as _dask

    client, workers = cluster
    monkeypatch.setattr(_dask, "_IDLE_SECONDS", 1)
    monkeypatch.setattr(_dask, "_COUNT_SECONDS", 0)
    results = _dask.Cluster(client).results(lambda task, tick: task, range(3))
    next(results)
    until(lambda: all(state.status == "finished" for state in client.futures.values()))
    for worker in workers:
        worker.kill()
    until(lambda: all(state.status == "lost" for state in client.futures.values()))
    with pytest.raises(tx.ClusterError, match="no workers"):
        next(results)


def test_a_worker_with_another_network_is_refused(cluster):
    client, _ = cluster
    shutil.copy(DATA / "network-1.tnn", "own.tnn")
    shutil.copy(DATA.parents[1] / "rust/core/nets/improvised.tnn", "elsewhere/own.tnn")
    with pytest.raises(tx.ClusterError, match="not the client's"):
        selfplay.run(
            2, "search:nodes=9,net=own.tnn", start=tx.Position.start(targets="pd"), client=client
        )


def test_an_interrupted_write_leaves_the_shard_in_the_bucket(bucket):
    class Interrupted:
        def __getattr__(self, name):
            return getattr(bucket, name)

        @contextmanager
        def open_output_stream(self, path):
            with bucket.open_output_stream(path):
                raise KeyboardInterrupt
            yield

    selfplay.run(10, out="s3://games/run")
    store = store_at("s3://games/run")
    with store.claimed():
        store._connection = Interrupted(), "games/run"
        with pytest.raises(KeyboardInterrupt):
            store.write("games-000000000000.parquet", b"more")
    assert store.names() == ["games-000000000000.parquet"]
    assert len(list(selfplay.Dataset("s3://games/run"))) == 10
