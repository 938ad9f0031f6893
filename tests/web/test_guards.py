"""Who gets in, and how much the server takes."""

import json
import re
import socket
import subprocess

import pytest
from support import COMMAND
from websockets.exceptions import ConnectionClosed, InvalidStatus


def test_a_token_opens_one_seat_and_is_written_nowhere(server):
    table, ada, ben = server.seated()
    watcher = server.sit(table)
    ada.turn("i+")
    ben.sync(), watcher.sync()
    files = [*server.folder.iterdir(), server.log]
    seen = json.dumps(ben.heard + watcher.heard) + server.record(table)
    assert ada.token.encode() not in b"".join([seen.encode(), *(f.read_bytes() for f in files)])
    for token in ("", ada.token[:-1], "é", server.table()[1][0]):
        with pytest.raises(ConnectionClosed, match="4403"):
            server.sit(table, token)
    with pytest.raises(ConnectionClosed, match="4404"):
        server.sit("nowhere", ada.token)


@pytest.mark.parametrize("origin", ["http://elsewhere.invalid", "null", "http://127.0.0.1:1"])
def test_another_site_is_refused(server, origin):
    assert server.ask("tables", {}, Origin=origin)[0] == 403
    with pytest.raises(InvalidStatus, match="403"):
        server.socket(server.table()[0], origin=origin)


def test_the_server_answers_to_its_own_names_only(serve):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = serve("--url", f"https://Play.invalid:{port}", "--port", port)
    assert server.url == f"https://play.invalid:{port}/"
    for host, status in (("play.invalid", 200), ("localhost:1", 200), ("localhost.invalid", 403)):
        assert server.ask("options", Host=host)[0] == status
    assert server.ask("tables", {}, Origin=server.url.rstrip("/"))[0] == 201


@pytest.mark.parametrize(
    "who", ["py:mine:Bot", "ugi:true", "search:net=x.tnn", "master:threads=9", "search", " casual"]
)
def test_only_levels_are_seated(server, who):
    status, answer = server.ask("tables", {"seats": ["human", who]})
    assert (status, "or a level" in answer["error"]) == (400, True)
    _, made = server.ask("records", f'[Seats "human {who}"] [B "{who}"] 1. i+'.encode())
    assert [seat["who"] for seat in server.sit(made["table"]).state["seats"]] == ["human"] * 2


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("tables", b"[", 400, "object"),
        ("tables", b"[" * 4000, 400, "object"),
        ("tables", b"\xff\xfe\xff", 400, "JSON"),
        ("tables", {"seats": "human"}, 400, "array"),
        ("tables", {"seats": [None, []]}, 400, "seats[0]"),
        ("tables", {"seats": ["human"] * 7}, 400, "6"),
        ("tables", {"names": ["x" * 41, ""]}, 400, "40 characters"),
        ("tables", {"colours": ["red", "red"]}, 400, "colours"),
        ("tables", {"clock": "soon"}, 400, "soon"),
        ("tables", {"clock": "99999+0"}, 400, "at most"),
        ("tables", {"clock": "60", "seats": ["casual"] * 2}, 400, "only people"),
        ("tables", {"max_turns": True}, 400, "max_turns"),
        ("tables", {"max_turns": 1001}, 400, "<= 1000"),
        ("tables", {"preset": "fair2", "starts": "hl"}, 400, "one of"),
        ("tables", {"starts": "\ud800"}, 400, "cannot be read"),
        ("tables", {"standof": "off"}, 400, "standof"),
        ("tables", b" " * 5000, 413, "4 kB"),
        ("records", b" " * (256 * 1024 + 1), 413, "256 kB"),
        ("records", b"1. l+", 400, "line 1"),
        ("records", b"\n", 400, "no game"),
        ("records?game=2", b"1. i+", 400, "no game 2"),
        ("records?game=x", b"1. i+", 400, "number"),
        ("tables/x'--/record", None, 404, "no such table"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_its_cause(server, path, body, status, cause):
    got, answer = server.ask(path, body)
    assert (got, cause in answer["error"]) == (status, True), answer


def test_a_bad_message_is_refused_and_the_game_goes_on(server):
    _, ada, _ = server.seated()
    for text in ("", "[]", b"\xff", '{"n": 1}', '{"type": [], "n": 1}', '{"type": "undo", "n": 0}'):
        ada.socket.send(text)
        assert ada.hear("refused", "done")["why"]
    for action in (3, None, "\ud800", "\0", "99>99"):
        assert ada.tries("play", action=action)
    ada.does("rename", name='"] [Result "B"]\n\x1b')
    ada.turn("i+")
    ada.socket.send("x" * 1025)
    with pytest.raises(ConnectionClosed, match="1009"):
        ada.sync()


def test_the_page_is_small_and_under_a_strict_policy(server):
    _, headers, page = server.fetch("")
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert all(url.startswith(b"/") for url in re.findall(rb'(?:src|href)="([^"]*)', page))
    assert server.fetch("page/..%2Froutes.py")[0] == 404


def test_each_limit_refuses_and_frees_its_room(serve):
    limits = ["tables=2", "bot_tables=1", "watchers=1", "connections=4", "messages=5", "reviews=0"]
    server = serve(*(f"--limit={limit}" for limit in limits))
    table, ada = server.seated(seats=["human", "casual"])
    server.sit(table)
    with pytest.raises(ConnectionClosed, match=r"4503.*1 watchers"):
        server.sit(table)
    _, ben, _ = server.seated()
    assert "2 tables" in server.ask("tables", {})[1]["error"]
    with pytest.raises(ConnectionClosed, match=r"4503.*4 connections"):
        server.sit(table, ada.token)
    assert server.ask("records", b"1. i+")[0] == 503
    with pytest.raises(ConnectionClosed, match="4429"):
        [ben.sync() for _ in range(1000)]
    ada.turn("i+")


def test_requests_and_the_database_have_limits(serve):
    server = serve("--limit", "requests=1", "--limit", "megabytes=1")
    long = b"1. i+ {" + b"x" * 9_000 + b"} 2. k+ {" + b"y" * 9_000 + b"}"
    long = b"".join(b'[Note%d "%s"]\n' % (n, b"z" * 2000) for n in range(90)) + long
    answers = [server.ask("records", long) for _ in range(7)]
    assert (answers[0][0], answers[-1][0], "1 MB" in answers[-1][1]["error"]) == (201, 503, True)
    assert 429 in {server.ask("options")[0] for _ in range(60)}


def test_a_seats_oldest_window_makes_way(server):
    table, ada, _ = server.seated()
    newest = [server.sit(table, ada.token) for _ in range(4)][-1]
    with pytest.raises(ConnectionClosed, match="4409"):
        ada.hear("never")
    newest.turn("i+")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("serve --port 70000", "--port"),
        ("serve --limit chairs=3", "chairs"),
        ("serve --limit tables=0", "nobody"),
        ("serve --url https://play.invalid/games", "no path"),
        ("join tomorrow", "link"),
        ("join {url}t/nowhere", "no such table"),
        ("join {url}t/{table}#wrong", "no seat"),
        ("join {url}t/{table} --name Ada", "watch"),
        ("join {url}t/{table}", "terminal"),
    ],
)
def test_a_bad_command_line_gets_its_cause(server, words, cause):
    words = words.format(url=server.url, table=server.table()[0]).split()
    done = subprocess.run([*COMMAND, *words], capture_output=True, text=True, timeout=60)
    assert done.returncode in (1, 2)
    assert re.fullmatch(f"tactrics: .*{cause}.*\n", done.stderr)
