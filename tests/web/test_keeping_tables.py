"""Nothing that the server has acknowledged is lost."""

import os
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from support import COMMAND, until
from websockets.exceptions import ConnectionClosed

DATA = Path(__file__).parents[1] / "data"


def database(folder):
    return closing(sqlite3.connect(folder / "tables.sqlite3", isolation_level=None))


def test_a_killed_server_resumes_with_the_draft_the_offer_and_the_numbers(serve):
    server = serve()
    table, ada, ben = server.seated(clock="600+5", variant="advanced")
    ada.turn("18>i")
    ben.does("play", action="k+")
    ben.does("play", action="k+")
    ada.does("offer-draw")
    before = ben.sync()
    server.kill()
    server.start()
    ada, ben = (server.sit(table, client.token) for client in (ada, ben))
    assert ben.state == before | {"first": 0, "steps": ben.steps}
    ben.does("play", action="k+", n=2)
    ben.does("undo")
    assert ada.actions == "18>i k+"


def test_a_bot_thinks_again_after_its_process_or_the_server_is_killed(serve):
    server = serve()
    table, ada = server.seated(seats=["human", "master"])
    ada.turn("i+")
    [worker] = until(psutil.Process(server.process.pid).children)
    worker.kill()
    ada.wait(lambda state: state["turn"] == 3)
    ada.turn("h+")
    [worker] = psutil.Process(server.process.pid).children()
    server.kill()
    until(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)
    server.start()
    server.sit(table, ada.token).wait(lambda state: state["turn"] == 5)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_server_keeps_the_running_clock(serve, stop):
    server = serve()
    table, ada, ben = server.seated(clock="600+0")
    ada.turn("i+")
    ben.turn("k+")
    left = server.sit(table).state["time"]["seconds"][0]
    os.kill(server.process.pid, stop)
    server.process.wait(20)
    server.start()
    assert 500 < server.sit(table).state["time"]["seconds"][0] < left < 600


def test_a_change_that_cannot_be_saved_is_refused_and_undone(serve):
    server = serve()
    _, ada, ben = server.seated()
    with database(server.folder) as other:
        other.execute("begin immediate")
        assert "cannot save" in ada.tries("play", action="i+")
    assert ben.actions == ""
    ada.turn("h+")
    assert ben.actions == "h+"


def test_a_damaged_table_spoils_no_other(serve):
    server = serve()
    (spoilt, _), (sound, _) = server.table(), server.table()
    with database(server.folder) as other:
        other.execute("update tables set state = '[' where id = ?", [spoilt])
    with pytest.raises(ConnectionClosed, match=r"4410.*damaged"):
        server.sit(spoilt)
    assert server.sit(sound).state["turn"] == 1


def test_schema_1_opens(serve, tmp_path):
    (tmp_path / "data").mkdir()
    shutil.copy(DATA / "tables-1.sqlite3", tmp_path / "data" / "tables.sqlite3")
    server = serve()
    ben = server.sit("going-on", "bens-token")
    assert (ben.actions, ben.state["offer"]["kind"]) == ("18>i k+", "draw")
    assert ben.state["time"]["seconds"] == [600, 600]
    ben.turn("k-")
    watcher = server.sit("over")
    watcher.say("review")
    assert watcher.hear("review")["chances"][0][-1] == 0


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("pragma user_version = 3", "later release"),
        ("create table shopping (what)", "another program"),
        (None, "not a database"),
    ],
)
def test_a_database_that_is_not_ours_is_left_alone(tmp_path, script, cause):
    file = tmp_path / "tables.sqlite3"
    if script:
        with database(tmp_path) as other:
            other.execute(script)
    else:
        file.write_text("a list of things to buy\n" * 20)
    before, words = file.read_bytes(), [*COMMAND, "serve", "--port", "0", "--data", tmp_path]
    done = subprocess.run(words, capture_output=True, text=True, timeout=60)
    assert (done.returncode, cause in done.stderr, file.read_bytes()) == (2, True, before)


def test_a_second_server_is_refused_the_port_and_the_folder(serve, tmp_path):
    server = serve()
    for port, folder, cause in ((server.port, tmp_path, "in use"), (0, server.folder, "another")):
        words = [*COMMAND, "serve", "--port", str(port), "--data", folder]
        done = subprocess.run(words, capture_output=True, text=True, timeout=60)
        assert (done.returncode > 0, cause in done.stderr) == (True, True), done.stderr
