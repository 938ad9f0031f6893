"""The commands, as processes."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import tactrics as tx
from support import COMMAND, DATA, run, run_json

START = str(tx.Position.start())


def test_help_and_version():
    assert run("--version").stdout == f"tactrics {tx.__version__}\n"
    overview = run("--help").stdout
    for command in [
        "play",
        "selfplay",
        "report",
        "export",
        "match",
        "analyse",
        "solve",
        "show",
        "perft",
    ]:
        assert command in overview
        assert ("--json" in run(command, "--help").stdout) == (command != "play")
    named = {level for level in tx.LEVELS if not level.startswith("level")} | {"level1", "level15"}
    assert named <= set(re.findall(r"\w+", run("play", "--help").stdout))


def test_selfplay():
    summary = run_json(
        "selfplay", "--games", 50, "--bots", "greedy", "quick", "random", "--max-turns", 35
    )
    assert sum(summary["wins"]) + summary["unfinished"] == summary["games"] == 50
    assert (len(summary["wins"]), summary["wins"][2]) == (3, 0)
    assert summary["actions"] > summary["turns"] > 0 < summary["seconds"]
    assert "A greedy" in run("selfplay", "--games", 5, "--bots", "greedy").stdout


def test_show():
    assert run_json("show", START.lower())["games"][0]["position"] == START
    assert run_json("show", "--starts", "hc", "--targets", "lq")["games"][0]["position"].endswith(
        "lq 1 0 off"
    )
    shown = run_json("show", DATA / "format-1.tgn")["games"]
    assert [game["position"] for game in shown] == [
        str(g.position) for g in tx.read_games(DATA / "format-1.tgn")
    ]
    tx.Game(names=["\x1b[2Jx", "名"]).save("my game")
    assert "?[2Jx v \\u540d" in run("show", "my game", env={"PYTHONIOENCODING": "ascii"}).stdout


def test_perft_solve_and_analyse():
    assert run("perft", 5, START).stdout == f"{tx.perft(tx.Position.start(), 5)}\n"
    assert run_json("solve", tx.puzzle(7))["length"] == 7
    found = run_json("analyse", "--players", 3, "--bot", "search:depth=2", "--lines", 2)
    assert (len(found["lines"]), found["depth"]) == (2, 2)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "needs a terminal"),
        (["dance"], "invalid choice"),
        (["selfplay", "--games", "0"], "games must be"),
        (["selfplay", "--games", "1.5"], "--games"),
        (["selfplay", "--threads", "0"], "threads must be"),
        (["selfplay", "--threads", "100000"], "threads must be"),
        (["selfplay", "--seed", 2**64], "seed must be"),
        (["selfplay", "--bots", "best"], "the bots are"),
        (["selfplay", "--players", "3", "--bots", "quick", "quick"], "3 seats"),
        (["selfplay", "--starts", "hi"], "overlap"),
        (["selfplay", "--starts", "j"], "already won"),
        (["selfplay", "--out", "file"], "file: File exists"),
        (["selfplay", "--out", ""], "the path is empty"),
        (["report", ""], "the path is empty"),
        (["selfplay", "--position", START, "--players", "3"], "does not go with"),
        (["perft", "-1"], "depth must be"),
        (["perft", "65"], "depth must be"),
        (["solve", START], "one-player"),
        (["show", START.replace("A", ".", 1)], "A has 5 routers"),
        (["show", START.split()[0]], "5 fields"),
        (["show", "lost.tgn"], "lost.tgn: No such file"),
        (["show", "."], "is a folder"),
        (["show", "file"], "holds no game"),
        (["report", "nowhere"], "No such file"),
        (["match", "quick"], "2 to 64 bots"),
        (["match", "quick", "quick", "--sprt", "5", "0"], "elo0 below elo1"),
        (["match", "quick", "quick", "--out", "no/where.tgn"], "no/where.tgn"),
        (["play", "--colours", "red", "red"], "another of the colours"),
        (["play", "--puzzle", "31"], "3 to 30"),
        (["play", "file"], "holds no game"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(words, cause):
    Path("file").touch()
    done = run(*words, stdin=subprocess.DEVNULL)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert os.listdir() == ["file"]


@pytest.mark.parametrize(
    "words",
    [
        ["perft", "30"],
        ["selfplay", "--games", "1000000000000", "--bots", "random"],
        ["selfplay", "--games", "1000000", "--bots", "search:ms=9999999", "--threads", "1"],
        ["match", "search:ms=9999999", "alphabeta"],
        ["analyse", "--players", "6", "--bot", "search:ms=9999999,threads=2"],
    ],
)
def test_ctrl_c_stops_work_that_would_take_hours(words):
    code = f"""
import os, sys, threading, tactrics.cli, tactrics.arena, tactrics.selfplay
threading.Timer(1, os.kill, (os.getpid(), {int(signal.SIGINT)})).start()
sys.exit(tactrics.cli.main({words}))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (130, "tactrics: interrupted\n")


@pytest.mark.parametrize("words", [["solve"], ["show", "many.tgn"]])
def test_a_closed_output_pipe_is_no_traceback(words):
    Path("many.tgn").write_text("1. i+\n" * 500)
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*COMMAND, *words], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, b"")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")
@pytest.mark.parametrize(
    ("words", "status"),
    [
        (["analyse", "--bot", "search:mb=4096,depth=2"], 1),
        (["analyse", "--bot", "search:mb=4097"], 2),
        (["selfplay", "--threads", "1025"], 2),
        (["show", "/dev/zero"], 2),
    ],
)
def test_limits_hold_under_a_memory_cap(words, status):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

    assert run(*words, preexec_fn=cap).returncode == status
