"""The analysis board, the editor, stand-ins and German in the terminal."""

import tactrics as tx
from driving import app_for, pick, sees, until
from support import middle
from tactrics.tui.app import TactricsApp

GIFT = "......./........./BBAA....AA./BBBB....AA./........./....... lh 5 0 off"


async def test_a_position_is_edited_branched_and_promoted():
    app = TactricsApp()
    async with app.run_test() as pilot:
        await pick(pilot, "Analysis board")
        await pilot.press("escape")
        await pick(pilot, "Edit the position")
        await pilot.press("a")
        await sees(pilot, "7 routers")
        await pilot.press("space", "plus", "plus", "enter")
        await sees(pilot, "Main line")
        await sees(pilot, "%")
        await pilot.press("i", "plus", "u", "h", "minus")
        await sees(pilot, "Variation")
        await pilot.press("circumflex_accent")
        await sees(pilot, "Main line")
        tree = tx.Game.parse(str(app.session.record()))
        assert (tree.start.turn, [n.action for n in tree.root.variations]) == (3, ["h-", "i+"])


async def test_a_turn_that_loses_at_once_is_questioned():
    app = app_for(middle("BB.BB..AAA./BB.....AAA.", "lh 5 0 off"), "human", "human")
    async with app.run_test() as pilot:
        await pilot.press("l", "plus", "enter")
        await sees(pilot, "win at once")
        await pick(pilot, "Think again")
        assert app.session.position.turn == 5


async def test_so_is_an_action_that_brings_the_opponent_home():
    app = app_for(tx.Position(GIFT), "human", "human")
    async with app.run_test() as pilot:
        await pilot.press("i", "plus")
        await pick(pilot, "Think again")
        assert app.session.game.actions == []
        await pilot.press("plus")
        await pick(pilot, "Do it anyway")
        assert app.session.game.winner == 1


async def test_the_others_play_on_after_a_resignation():
    app = app_for(tx.Position.start(3), "human", "human", "casual")
    async with app.run_test() as pilot:
        await pilot.press("escape")
        await pick(pilot, "Resign")
        await pilot.press("end", "enter")
        await pick(pilot, "Play on")
        await until(pilot, lambda: app.session.position.turn == 2)
        assert "level5" in app.session.game.tags["Replaced"]


async def test_the_terminals_language_is_spoken(monkeypatch):
    monkeypatch.setenv("LANGUAGE", "de_DE.UTF-8")
    async with app_for(tx.Position.start(), "human", "human").run_test() as pilot:
        await pilot.press("a", "plus")
        await sees(pilot, "keinen Router")
