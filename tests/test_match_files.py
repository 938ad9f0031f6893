"""A match keeps its games, whatever ends it, and the same command goes on."""

import json
import os
import random
import shutil
import signal
import time
from dataclasses import replace
from pathlib import Path

import pytest
import tactrics as tx
from support import DATA, IS_WINDOWS, launch, run, run_json, unix_only, until
from tactrics.arena import Sprt

BOTS = ["greedy", "quick"]
FILE = Path("games.tgn")


def unbroken(games, bots=BOTS, **options):
    result = tx.match(bots, games, out="unbroken.tgn", **options)
    return result, Path("unbroken.tgn").read_bytes()


def size():
    return FILE.stat().st_size if FILE.exists() else 0


def users_bot(**methods):
    """Writes the module `mine`, whose `Bot` plays as `quick` after running these lines."""
    made, choose = (methods.get(name, "pass") for name in ("made", "choose"))
    Path("mine.py").write_text(
        "import atexit, ctypes, itertools, os, pathlib, sys, time, tactrics as tx\n"
        "count = itertools.count()\n"
        "class Bot:\n"
        "    version = 1\n"
        "    def __init__(self, seed):\n"
        f"        self.bot = tx.make_bot('quick', seed)\n        {made}\n"
        f"    def choose(self, game):\n        {choose}\n        return self.bot.choose(game)\n"
    )


@pytest.mark.parametrize("kills", [int(os.environ.get("TACTRICS_TEST_KILLS", 8))])
def test_a_match_killed_at_random_moments_ends_as_an_unbroken_one(kills):
    games, rng = 150 * kills, random.Random(0)
    result, whole = unbroken(games)
    command = ["match", *BOTS, "--games", games, "--out", FILE, "--threads", 3]
    for _ in range(kills):
        before, process = size(), launch(*command)
        if rng.random() < 0.8:
            until(lambda: size() > before or process.poll() is not None)  # noqa: B023
        time.sleep(rng.random() * (0.03 if size() > before else 0.3))
        process.kill()
        process.communicate()
        assert size() >= before - 1000
    assert size() > 0
    found = run_json(*command)
    assert FILE.read_bytes() == whole
    assert found["standings"] == result.as_dict()["standings"]
    assert sorted(os.listdir()) == ["games.tgn", "unbroken.tgn"]


@pytest.mark.parametrize("bots", [BOTS, ["quick", "ugi:cmd /c exit" if IS_WINDOWS else "ugi:true"]])
def test_a_file_cut_at_any_byte_goes_on(bots):
    result, whole = unbroken(2, bots, opening_turns=0)
    games = list(tx.read_games("unbroken.tgn"))
    for length in range(len(whole) // 2 - 40, len(whole) + 1):
        FILE.write_bytes(whole[:length])
        found = tx.match(bots, 2, opening_turns=0, out=FILE, threads=1)
        assert replace(found, resumed=0) == result
        assert list(tx.read_games(FILE)) == games


def test_more_games_extend_a_match_and_fewer_are_refused():
    tx.match(BOTS, 10, out=FILE)
    assert tx.match(BOTS, 30, out=FILE).resumed == 10
    with pytest.raises(tx.DataError, match="more games"):
        tx.match(BOTS, 10, out=FILE)
    assert FILE.read_bytes() == unbroken(30)[1]


def test_an_sprt_leaves_the_same_file_on_any_threads():
    result, whole = unbroken(1000, sprt=Sprt(0, 100), threads=1)
    for resumed in (0, result.games):
        found = tx.match(BOTS, 1000, sprt=Sprt(0, 100), threads=4, out=FILE)
        assert (found, FILE.read_bytes()) == (replace(result, resumed=resumed), whole)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1}, "seed 0"),
        ({"opening_turns": 2}, "even starts"),
        ({"max_turns": 50}, "turn cap 200"),
        ({"standoff": "draw:5"}, "standoff rule nearest:10"),
        ({"bots": BOTS[::-1]}, "the bots"),
        ({"start": tx.Position.start(2, "turn")}, "the start"),
    ],
)
def test_the_file_of_another_match_is_left_alone(change, cause):
    tx.match(BOTS, 4, out=FILE)
    before = FILE.read_bytes()
    with pytest.raises(tx.DataError, match=cause):
        tx.match(**{"bots": BOTS, "games": 4, "out": FILE} | change)
    assert FILE.read_bytes() == before


@pytest.mark.parametrize(
    "text", ["my notes, k+ and so on", "1. i+", str(tx.Game()), '[Format "1"]\n1. i+']
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_any_other_file_is_left_alone(text, encoding):
    FILE.write_text(text, encoding)
    with pytest.raises(tx.DataError):
        tx.match(BOTS, 4, out=FILE)
    assert FILE.read_text(encoding) == text


def test_a_file_that_an_editor_saved_goes_on():
    tx.match(BOTS, 4, out=FILE)
    FILE.write_bytes(FILE.read_bytes().rstrip().replace(b"\n", b"\r\n"))
    assert tx.match(BOTS, 40, out=FILE, threads=4).resumed == 4
    unbroken(40)
    assert list(tx.read_games(FILE)) == list(tx.read_games("unbroken.tgn"))


def test_a_match_of_another_release_is_counted_but_not_extended():
    shutil.copy(DATA / "match-0.1.tgn", FILE)
    before = FILE.read_bytes()
    assert tx.match(BOTS, 4, max_turns=22, standoff="off", out=FILE).resumed == 4
    with pytest.raises(tx.DataError, match=r"release 0\.1\.0"):
        tx.match(BOTS, 8, max_turns=22, standoff="off", out=FILE)
    assert FILE.read_bytes() == before


def test_two_matches_cannot_share_a_file():
    def second(done, planned):
        with pytest.raises(tx.DataError, match="another run"):
            tx.match(BOTS, 2, out=FILE)

    assert tx.match(BOTS, 2, out=FILE, progress=second).games == 2


@pytest.mark.parametrize("fault", ["raise OSError('no weights')", "sys.exit(0)"])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_bot_that_cannot_be_made_stops_the_match_with_its_table(fault, threads):
    Path("broken").touch()
    users_bot(made=f"if next(count) == 30 and __import__('os').path.exists('broken'): {fault}")
    command = ["match", "py:mine:Bot", "quick", "--games", 200, "--out", FILE, "--threads", threads]
    done = run(*command, "--json")
    assert (done.returncode, "cannot load py:mine:Bot" in done.stderr) == (1, True)
    least = 30 - threads  # Each thread can have one game under way.
    assert least <= json.loads(done.stdout)["games"] == len(list(tx.read_games(FILE))) < 200
    os.remove("broken")
    assert run_json(*command)["forfeits"] == []
    assert [game.tags["Game"] for game in tx.read_games(FILE)] == [str(n + 1) for n in range(200)]


@unix_only
def test_ctrl_c_ends_the_process_with_a_hung_bot_and_keeps_the_games_played_past_it():
    users_bot(choose="if game.tags['Game'] == '3': time.sleep(1000)")
    process = launch("match", "py:mine:Bot", "quick", "--threads", 2, "--out", FILE, "--json")
    until(lambda: size() and b'[Game "20"]' in FILE.read_bytes())
    process.send_signal(signal.SIGINT)
    games = json.loads(process.communicate(timeout=30)[0])["games"]
    assert (process.returncode, games) == (130, len(list(tx.read_games(FILE))))


def test_ctrl_c_at_once_keeps_the_file():
    def interrupt(done, planned):
        raise KeyboardInterrupt

    tx.match(BOTS, 50, out=FILE)
    before = FILE.read_bytes()
    with pytest.raises(KeyboardInterrupt) as caught:
        tx.match(BOTS, 50, out=FILE, progress=interrupt)
    assert (caught.value.result.games, FILE.read_bytes()) == (50, before)


@pytest.mark.parametrize(
    "command", [["match", "py:mine:Bot", "quick"], ["selfplay", "--bots", "py:mine:Bot"]]
)
def test_what_a_bot_writes_to_descriptor_1_stays_out_of_the_json(command):
    users_bot(
        made="os.system('echo child'); atexit.register(os.write, 1, b'late')",
        choose="os.write(1, b'raw');"
        "ctypes.CDLL('msvcrt' if os.name == 'nt' else None).puts(b'buffered');"
        "print('x', file=sys.__stdout__)",
    )
    assert run_json(*command, "--games", 2)["games"] == 2


@unix_only
def test_a_pipe_gets_the_games_in_order():
    done = run("match", *BOTS, "--games", 20, "--out", "/dev/stdout")
    assert done.stdout.startswith(unbroken(20)[1].decode())
