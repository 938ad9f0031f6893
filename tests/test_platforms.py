"""What must be the same on every system, and what Windows does in its own way."""

import hashlib
import json
import sys
import threading
from pathlib import Path

import psutil
import pytest
import tactrics as tx
from support import DATA, IS_WINDOWS, launch, program, run, until
from tactrics import selfplay
from tactrics._util import language
from tactrics.play.storage import FileStorage
from tactrics.session import Play, Session, make_seats

windows_only = pytest.mark.skipif(not IS_WINDOWS, reason="it is about Windows")
SEEDED = json.loads((DATA / "seeded-games.json").read_text())
"""Made on x86 Linux. A change of a bot changes them: take the new ones from this test's failure."""


def digest_of(bot):
    digest = hashlib.sha256()
    for start in [
        tx.Position.start(2),
        tx.Position.start(3, "turn"),
        tx.Position.start(5, variant="advanced"),
        tx.Position.start(4, house="tournament"),
    ]:
        game, player = tx.Game(start, standoff="nearest:3", max_turns=16), tx.make_bot(bot, 7)
        while not game.outcome:
            for action in player.choose(game):
                game.play(action)
        summary = selfplay.run(2, bot, start=start, max_turns=10, seed=7)
        digest.update(f"{game.actions} {summary.actions}".encode())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize("bot", SEEDED)
def test_a_seed_gives_the_same_games_everywhere(bot):
    assert digest_of(bot) == SEEDED[bot]


def test_every_kind_of_bot_is_among_them():
    kinds = {tx.BotSpec(bot).family for bot in SEEDED}
    assert kinds >= {"random", "quick", "greedy", "amateur", "sprint", "alphabeta", "search"}


def test_a_stored_run_goes_on_and_reads_back():
    selfplay.run(20, out="run")
    assert selfplay.run(40, out="run").wins == selfplay.run(40).wins
    assert len(list(selfplay.Dataset("run"))) == 40


def test_a_programs_path_may_have_spaces_and_the_systems_own_separators():
    (script := Path("my bots", "new.py").absolute()).parent.mkdir()
    script.write_text("from tactrics.cli import main; main(['engine'])")
    bot = tx.make_bot(program(sys.executable, str(script)))
    assert len(bot.choose(tx.Position.start())) == 1


@windows_only
def test_a_program_ends_when_the_match_is_killed():
    Path("slow.py").write_text(
        "import os, time; open('pid', 'w').write(str(os.getpid())); time.sleep(999)"
    )
    match = launch("match", program(sys.executable, "slow.py"), "quick", "--threads", 1)
    until(lambda: Path("pid").exists() and Path("pid").read_text())
    match.kill()
    match.communicate()
    until(lambda: not psutil.pid_exists(int(Path("pid").read_text())))


def test_a_save_waits_for_a_program_that_has_the_file_open():
    tx.Game().save("game.tgn")
    with open("game.tgn") as reader:
        threading.Timer(0.3, reader.close).start()
        tx.Game.parse("1. i+").save("game.tgn")
    assert tx.Game.load("game.tgn").actions == ["i+"]


@windows_only
def test_a_file_that_stays_open_is_named_and_left_whole():
    tx.Game.parse("1. h+").save("game.tgn")
    with open("game.tgn"), pytest.raises(OSError, match=r"game\.tgn is open in another program"):
        tx.Game.parse("1. i+").save("game.tgn")
    assert tx.Game.load("game.tgn").actions == ["h+"]
    assert not list(Path().glob(".tactrics-*"))


def test_redirected_output_is_utf_8_whatever_the_locale():
    (game := tx.Game.parse("1. i+")).tags["A"] = "Jürgen 李"
    game.save("game.tgn")
    legacy = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert "Jürgen 李" in run("show", "game.tgn", env=legacy).stdout


@windows_only
def test_the_systems_language_is_found(monkeypatch):
    from tactrics._util import windows

    for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    assert windows.language()
    monkeypatch.setattr(windows._kernel, "GetUserDefaultUILanguage", lambda: 0x0407)
    assert language.of_the_terminal() == "de"


def test_closing_the_window_in_mid_turn_loses_no_action():
    session = Session(tx.Game.parse("1. i+"), make_seats(2, ["human"] * 2), FileStorage("kept.tgn"))
    session.apply(1, Play("k+"))
    assert tx.Game.load("kept.tgn").actions == ["i+", "k+"]
