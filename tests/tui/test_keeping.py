"""Autosave, and files."""

import os
from pathlib import Path

import tactrics as tx
from driving import app_for, pick, sees, until
from support import DATA
from tactrics.play.storage import games_folder, kept_games, listed_games
from tactrics.tui.app import TactricsApp

START = tx.Position.start()


async def test_ctrl_q_saves_from_any_screen_and_an_unconfirmed_turn_stays_so():
    async with app_for(START, "human", "casual", names=["Ada", ""]).run_test() as pilot:
        await pilot.press("i", "+", "?", "ctrl+q")
    app = TactricsApp()
    async with app.run_test() as pilot:
        await pick(pilot, "Resume")
        await sees(pilot, "Ada to move")
        await pilot.press("enter")
        await until(pilot, lambda: app.session.position.turn == 3)
        assert tx.Game.load(kept_games()[0]) == app.session.game
    assert len(kept_games()) == 1


async def test_a_damaged_save_gets_a_message_and_is_left_alone():
    games_folder().mkdir(parents=True)
    (games_folder() / "last.tgn").write_text("1. [/]")
    async with TactricsApp().run_test(notifications=True) as pilot:
        await sees(pilot, "cannot be resumed")
        await pick(pilot, "Play the computer")
        await pilot.press("i", "+", "ctrl+q")
    assert (games_folder() / "last.tgn").read_text() == "1. [/]"


async def test_a_full_disk_gets_a_message_and_the_game_goes_on(monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    app = app_for(START, "human", "human")
    async with app.run_test(notifications=True) as pilot:
        await pilot.press("i", "+", "enter", "k", "+")
        await sees(pilot, "cannot be saved")
        assert len(app.session.game.actions) == 2
        assert "No space left" in app.session.save_error


async def test_save_as_asks_before_replacing_and_open_leaves_the_file_alone():
    Path("x.tgn").write_text("old")
    app = app_for(START, "human", "human")
    async with app.run_test() as pilot:
        await pilot.press("i", "+", "enter", "ctrl+s")
        await sees(pilot, "Save the game as")
        await pilot.press("x", "enter")
        await sees(pilot, "exists")
        assert Path("x.tgn").read_text() == "old"
        await pick(pilot, "Replace")
        saved, first = Path("x.tgn").read_text(), app.session
        await pilot.press("escape")
        await pick(pilot, "Main menu")
        await pick(pilot, "Open")
        await sees(pilot, "x.tgn")
        await pilot.press("enter")
        await until(pilot, lambda: app.session is not first)
        await sees(pilot, "Black to move")
        await pilot.press("k", "+", "ctrl+q")
    assert (len(app.session.game.actions), Path("x.tgn").read_text()) == (2, saved)


async def test_a_file_of_several_games_offers_each():
    async with TactricsApp(games=listed_games(DATA / "format-1.tgn")).run_test() as pilot:
        await pick(pilot, "1. Zoë")
        await pilot.press("up")
        await sees(pilot, "a comment")


async def test_a_record_cannot_make_the_game_import_code():
    Path("trap.py").write_text("open('sprung', 'w')")
    app = TactricsApp(games=[tx.Game(START, ["py:trap:x", "search:depth=1"])])
    async with app.run_test() as pilot:
        await sees(pilot, "Review")
        assert app.session is None
    assert not Path("sprung").exists()
