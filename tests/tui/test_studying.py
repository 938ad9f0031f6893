"""The analysis board, the editor, stand-ins and German in the terminal."""

import pytest
import tactrics as tx
from driving import app_for, by_keyboard, pick, sees, until
from support import middle
from tactrics.play.study import Study
from tactrics.tui.app import TactricsApp
from tactrics.tui.puzzle_screen import PuzzleScreen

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
    monkeypatch.setenv("LC_ALL", "en_GB.UTF-8")
    monkeypatch.setenv("LANGUAGE", "de_DE.UTF-8")
    async with app_for(tx.Position.start(), "human", "human").run_test() as pilot:
        await pilot.press("a", "plus")
        await sees(pilot, "keinen Router")


async def test_the_editor_keeps_the_standoff_rule():
    app = TactricsApp(Study(tx.Game(standoff="draw:7", max_turns=90)))
    async with app.run_test() as pilot:
        await pilot.press("escape")
        await pick(pilot, "Edit the position")
        await pilot.press("plus", "enter")
        await until(pilot, lambda: app.session.game.start.turn == 2)
        assert (app.session.game.standoff, app.session.game.max_turns) == ("draw:7", 90)


@pytest.mark.parametrize("key", ["t", "v"])
async def test_help_that_was_seen_before_leaving_lengthens_no_streak(key):
    for has_seen_help in (False, True):
        app = TactricsApp()
        async with app.run_test() as pilot:
            await pick(pilot, "Puzzles")
            await pick(pilot, "The puzzle of the day")
            await until(pilot, lambda: isinstance(app.screen, PuzzleScreen))  # noqa: B023
            if not has_seen_help:
                await pilot.press(key, key)
                continue
            # On some days the last action solves it at once, and a dialog covers the screen.
            screen = app.screen
            for action in screen.puzzle.solution:
                await by_keyboard(pilot, action)
            if screen.session.unconfirmed:
                await pilot.press("enter")
            await sees(pilot, "Solved")
            assert app.profile.streak == 0
