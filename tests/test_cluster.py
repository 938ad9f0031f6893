"""A real Dask scheduler and two worker processes, on loopback."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import distributed
import pytest
import tactrics as tx
from support import files_of, launch, run, wait_until
from tactrics import selfplay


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
    wait_until(lambda: len(list(Path("remote").glob("*.parquet"))) >= 5)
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
