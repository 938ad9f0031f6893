"""A resumed run never pools different players."""

import json
import shutil
import sys
from pathlib import Path

import pytest
import tactrics as tx
from support import DATA, files_of, run
from tactrics import _native, selfplay

COMMANDS = {
    "selfplay": "selfplay --max-turns 4 --out run --bots {bot} --games {games}",
    "match": "match {bot} quick --max-turns 6 --out run --games {games}",
    "balance": "balance --starts hl --max-turns 2 --out run --games 1 --bots {bot}",
}
each_command = pytest.mark.parametrize("command", COMMANDS)

BOT = """
import helper
weights = open("weights").read()
class Bot:
    {attributes}
    def choose(self, game):
        assert weights
        return helper.turn(game)
"""
HELPER = "import tactrics as tx\ndef turn(game):\n    return tx.make_bot('{}', 0).choose(game)\n"


def play(command, bot, games):
    words = COMMANDS[command].format(bot="BOT", games=games).split()
    done = run(
        *(bot if word == "BOT" else word for word in words), env={"PYTHONDONTWRITEBYTECODE": "1"}
    )
    return done.returncode, done.stderr


def refused(found, cause):
    return found[0] == 2 and cause in found[1] and "another place" in found[1]


@each_command
def test_another_network_is_refused(command):
    shutil.copy(DATA.parents[1] / "rust/core/nets/duel.tnn", "own.tnn")
    bot = "search:nodes=50,net=own.tnn"
    assert (
        play(command, bot, 2)
        == play(command, bot.upper().replace("OWN.TNN", "own.tnn"), 4)
        == (0, "")
    )
    shutil.copy(DATA.parents[1] / "rust/core/nets/improvised.tnn", "own.tnn")
    assert refused(play(command, bot, 6), "another network")


@each_command
def test_other_code_or_weights_are_refused(command):
    Path("mine.py").write_text(BOT.format(attributes=""))
    Path("helper.py").write_text(HELPER.format("quick"))
    Path("weights").write_text("1")
    assert play(command, "py:mine:Bot", 2) == play(command, "py:mine:Bot", 4) == (0, "")
    Path("weights").write_text("2")
    assert refused(play(command, "py:mine:Bot", 6), "other data")
    Path("helper.py").write_text(HELPER.format("greedy"))
    assert refused(play(command, "py:mine:Bot", 6), "other code")


def test_a_version_stands_for_the_data_but_not_for_the_code():
    Path("mine.py").write_text(BOT.format(attributes="name, version = 'mine', 1"))
    Path("helper.py").write_text(HELPER.format("quick"))
    for games in (2, 4):
        Path("weights").write_text(str(games))
        assert play("selfplay", "py:mine:Bot", games) == (0, "")
    Path("helper.py").write_text(HELPER.format("greedy"))
    assert refused(play("selfplay", "py:mine:Bot", 6), "other code")


def test_data_that_cannot_be_compared_needs_a_version():
    class Open:
        file = sys.stdin.__class__, (line for line in "")

        def choose(self, game):
            return tx.make_bot("quick").choose(game)

    selfplay.run(1, Open(), out="run")
    with pytest.raises(tx.DataError, match="name and version"):
        selfplay.run(2, Open(), out="run")


def test_another_program_is_refused():
    script = "from tactrics.cli import main; main(['engine'])"
    Path("engine.py").write_text(script)
    assert play("match", bot := f"ugi:{sys.executable} engine.py", 2) == (0, "")
    Path("engine.py").write_text(f"{script} # faster")
    assert refused(play("match", bot, 4), "another program")


def test_another_releases_games_open_but_get_no_more(monkeypatch):
    def calls(games):
        yield lambda: selfplay.run(games, out="run")
        yield lambda: tx.match(["quick", "greedy"], games, out="match.tgn")
        yield lambda: tx.balance(starts="hl", bots=["quick", "greedy"], games=1, out="found.json")

    for call in calls(4):
        call()
    before = files_of("run"), Path("match.tgn").read_bytes()
    monkeypatch.setattr(_native, "VERSION", "9.9.9")
    assert [call().resumed for call in calls(4)] == [4, 4, 20]
    stored = json.loads(Path("found.json").read_text())
    stored["trials"].popitem()
    Path("found.json").write_text(json.dumps(stored))
    for call in calls(6):
        with pytest.raises(tx.DataError, match=f"release {tx.__version__} played them"):
            call()
    assert (files_of("run"), Path("match.tgn").read_bytes()) == before
