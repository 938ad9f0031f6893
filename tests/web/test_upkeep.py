"""What the server keeps, what it lets go, and what a long game costs it."""

import asyncio
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import tactrics as tx
from hosting import Server
from support import DATA, run, run_json, until


def sql(folder, query):
    with closing(sqlite3.connect(folder / "tables.sqlite3", isolation_level=None)) as database:
        return database.execute(query).fetchall()


def three_tables(server):
    (unplayed, _), (playing, ada, _), (finished, ben, _) = (
        server.table(),
        *(server.seated() for _ in "12"),
    )
    ada.turn("i+")
    ben.turn("h+")
    ben.does("resign")
    return unplayed, playing, finished


def test_only_unplayed_tables_expire(serve):
    server = serve()
    unplayed, *kept = three_tables(server)
    server.kill()
    sql(server.folder, "update tables set changed = changed - 8 * 86400")
    server.start()
    until(lambda: server.fetch(f"api/v1/tables/{unplayed}/record")[0] == 404)
    assert [len(tx.Game.parse(server.record(table)).actions) for table in kept] == [1, 1]


def test_one_command_exports_and_removes_the_finished_games_while_it_serves(serve):
    server = serve()
    _, playing, finished = three_tables(server)
    record, command = server.record(finished), ["tables", "--data", server.folder]
    assert run_json(*command, "--remove", "--older-than", 1)["removed"] == 0
    done = run_json(*command, "--export", "games.tgn", "--remove")
    assert done == {"exported": 1, "removed": 1, "finished": 0, "playing": 1, "unplayed": 1}
    assert Path("games.tgn").read_text() == record
    assert "1. i+" in server.record(playing)
    for flags, cause in [
        (["--export", "games.tgn"], "exists"),
        (["--remove", "--unfinished"], "stop it"),
        (["--older-than", 3], "--export or --remove"),
        (["--backup", server.folder / "tables.sqlite3"], "own database"),
    ]:
        assert cause in run(*command, *flags).stderr
    assert "no server's database" in run("tables", "--data", "nowhere").stderr


def test_removing_games_makes_room_again(serve):
    server, record = serve("--limit", "megabytes=1"), b"{" + b"x" * 200_000 + b"} 1. i+"
    statuses = [server.ask("records", record)[0] for _ in range(6)]
    assert (statuses[0], statuses[-1]) == (201, 503)
    run_json("tables", "--data", server.folder, "--remove")
    assert server.ask("records", record)[0] == 201
    assert (server.folder / "tables.sqlite3").stat().st_size < 400_000


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_backup_is_one_whole_file(serve, tmp_path, is_killed):
    server = serve()
    records = {table: server.record(table) for table in three_tables(server)}
    if is_killed:
        server.kill()
    (tmp_path / "copy").mkdir()
    run_json("tables", "--data", server.folder, "--backup", "copy/tables.sqlite3")
    assert [path.name for path in Path("copy").iterdir()] == ["tables.sqlite3"]
    with closing(Server(tmp_path / "copy")) as restored:
        assert {table: restored.record(table) for table in records} == records


@pytest.mark.parametrize("version", [1, 2])
def test_each_schema_exports_the_same_games(tmp_path, version):
    shutil.copy(DATA / f"tables-{version}.sqlite3", tmp_path / "tables.sqlite3")
    run_json("tables", "--data", tmp_path, "--export", "games.tgn", "--unfinished")
    going, over = sorted(tx.read_games("games.tgn"), key=lambda game: bool(game.outcome))
    assert (going.names, going.standoff, len(going.actions)) == (["Ada", "Ben"], "nearest:10", 2)
    assert (over.outcome, over.loser) == (tx.Outcome(1, "resignation"), 0)


def test_commits_reach_the_disk_on_macos_too(tmp_path):
    from tactrics.server import store

    with store.opened(tmp_path) as kept:
        assert kept._writer.execute("pragma fullfsync").fetchone() == (1,)


async def long_game(lobby, turns):
    """Gives the table, and for its last turn the bytes that were written."""
    from tactrics.server.seating import seating_of
    from tactrics.session import Confirm, Play

    made, written = await lobby.make(seating_of(b'{"clock": "9000+1"}', {})), []
    lobby.store._writer.set_trace_callback(written.append)
    lobby.store._writer.execute("pragma synchronous = off")
    with lobby.visiting(made["table"]) as table:
        await table.see_off(await table.admit(None))
        for turn in range(turns):
            written.clear()
            for command in (Play("hl"[turn % 2] + "+"), Confirm()):
                await table.obey(turn % 2, table.sitting.commands[turn % 2] + 1, command)
    return made["table"], sum(map(len, written))


async def test_a_long_game_costs_no_more_to_save_and_lets_other_tables_run(tmp_path, monkeypatch):
    from tactrics.server import pacing, store
    from tactrics.server.limits import Limits
    from tactrics.server.lobby import Lobby

    with store.opened(tmp_path) as kept:
        lobby = Lobby(kept, Limits())
        (_, early), (id, late) = await long_game(lobby, 5), await long_game(lobby, 501)
        assert late < 1.1 * early
        monkeypatch.setattr(pacing, "_SLICE_SECONDS", 0)
        with lobby.visiting(id) as table:
            admitting, slices = asyncio.create_task(table.admit(None)), 0
            while not admitting.done():
                slices += await asyncio.sleep(0, 1)
        _, state = (json.loads(admitting.result().outbox.get_nowait()) for _ in range(2))
        assert slices > len(state["steps"]) > 1000


def test_a_bot_is_told_only_what_is_new(monkeypatch):
    from tactrics.server import thinking
    from tactrics.server.stored import Head

    head, played, play = Head.of(tx.Game(), {}), [], tx.Game.play
    monkeypatch.setattr(tx.Game, "play", lambda game, a: (played.append(a), play(game, a)))
    for moves in ("i+ ", "i+ k+ k+ h+ end ", "h+ "):
        assert next(thinking.think("table", head, moves, 1, "casual", None)).commands
    assert played == ["i+", "k+", "k+", "h+", "end", "h+"]


def test_a_seat_is_kept_in_a_cookie_that_only_its_table_gets(server):
    table, (token, _) = server.table()
    path = f"api/v1/tables/{table}/seat"
    assert server.fetch(path, {"token": "wrong"})[0] == 403
    cookie = server.fetch(path, {"token": token})[1]["set-cookie"]
    assert {f"Path=/{path}", "HttpOnly", "SameSite=strict"} < set(cookie.split("; "))
    assert server.ask(f"tables/{table}/seat", Cookie=cookie.split(";")[0])[1] == {"token": token}


def test_join_goes_straight_to_this_machine(server):
    table, (token, _) = server.table()
    proxies = dict.fromkeys(["http_proxy", "https_proxy"], "http://127.0.0.1:1")
    clear = dict.fromkeys(["no_proxy", "NO_PROXY"], "")
    for host in ("127.0.0.1", "localhost"):
        done = run("join", f"http://{host}:{server.port}/t/{table}#{token}", env=proxies | clear)
        assert "needs a terminal" in done.stderr


def test_a_socks_proxy_gets_its_install_command(monkeypatch):
    from tactrics.client.connection import Link
    from tactrics.client.mirror import Mirror

    monkeypatch.setattr(Link, "is_local", False, raising=False)
    for name, value in [("ws_proxy", "socks5h://127.0.0.1:1"), ("no_proxy", ""), ("NO_PROXY", "")]:
        monkeypatch.setenv(name, value)
    with pytest.raises(tx.MissingExtraError, match="python-socks"):
        Mirror.fetched(Link.parse("http://127.0.0.1:2/t/table"))
