"""Following the bots, hints, endings, progress, puzzles and the review."""

import shutil
import threading
import time

import pytest
import tactrics as tx
from driving import app_for, by_keyboard, pick, sees, shown, until
from support import DATA, middle, played_out
from tactrics.play import listing as _listing
from tactrics.play.storage import games_folder
from tactrics.session import Hint, ProfileFile
from tactrics.tui.app import TactricsApp
from tactrics.tui.dialogs import Result
from tactrics.tui.puzzle_screen import PuzzleScreen


async def test_bots_play_ahead_of_the_picture_which_can_skip_replay_and_look_back(monkeypatch):
    monkeypatch.setattr(TactricsApp, "pace", 60)
    app = app_for(tx.Position.start(6), "human", *["casual"] * 5)
    async with app.run_test() as pilot:
        screen = app.screen
        await pilot.press("i", "+", "enter")
        await until(pilot, lambda: app.session.position.turn == 7)
        assert screen.area.playback.shown == 1
        await pilot.press("x")
        await sees(pilot, "B to F have played")
        assert [turn.position.mover for turn in screen.area.board.scene.marked] == [1, 2, 3, 4, 5]
        assert "○" in shown(app).partition("\n")[2]
        played = app.session.game.actions
        await pilot.click(screen.area.board, screen.area.board.offset_of("i"))
        await pilot.press("w")
        assert screen.area.playback.shown == 1
        await pilot.press("pagedown", "]", "+")
        await pilot.click(screen.area.moves, (5, 1))
        assert screen.area.board.scene.position == app.session.game.turns()[2].position
        assert app.session.game.actions == played


async def test_a_hint_stays_and_follows_the_turn():
    app = app_for(middle("AAA.....BBB/AAA.....BBB", "lh 5 0 off"), "human", "human")
    async with app.run_test() as pilot:
        app.screen.hint._find = lambda game, tick: Hint(game.actions, turn(game), "is a test")

        def turn(game):
            return [game.position.legal_actions()[0]] * game.position.actions_left

        await pilot.press("t")
        await sees(pilot, "look at tower d")
        assert "d+ d+" not in shown(app)
        await pilot.press("t")
        await sees(pilot, "Hint: d+ d+ d+ d+")
        await pilot.press("space")
        await sees(pilot, "Hint: d+ d+ d+ ")
        await pilot.press("m", "+", "enter")
        await until(pilot, lambda: "Hint:" not in shown(app))


async def test_a_win_is_shown_counted_once_and_offers_the_next_level():
    game = played_out(tx.Position.start())
    whos = ["level3"] * 2
    whos[game.winner] = "human"
    last = game.undo()
    app = app_for(game, *whos)
    async with app.run_test() as pilot:
        await by_keyboard(pilot, last)
        await sees(pilot, "You win")
        await pilot.press("enter", "enter")
        assert isinstance(app.screen, Result)
        await pilot.press("escape", "u")
        await by_keyboard(pilot, last)
        await pick(pilot, "Next opponent: Squirrel")
        assert app.session.seats[whos.index("level3")].who == "level4"
    profile = ProfileFile().profile
    assert profile.results == {"level3": [1, 0, 0]}
    async with TactricsApp().run_test() as pilot:
        await sees(pilot, "Your rating")
        assert pilot.app.fitting_level != "level1"


async def test_an_open_menu_goes_when_a_bot_ends_the_game(monkeypatch):
    game, release = played_out(tx.Position.start()), threading.Event()
    whos = ["human"] * 2
    whos[game.winner] = "club"
    last = game.undo()
    monkeypatch.setattr("tactrics.play.thinking.ask", lambda *_: release.wait() and [last])
    async with app_for(game, *whos).run_test() as pilot:
        await pilot.press("escape")
        await sees(pilot, "Resign")
        release.set()
        await sees(pilot, "You lose")


async def test_theme_speed_name_and_set_up_are_remembered():
    async with TactricsApp().run_test() as pilot:
        await pick(pilot, "New game")
        await pilot.press("space")
        await until(pilot, lambda: pilot.app.focused.id != "players")
        await pilot.press("down", "enter")
        await sees(pilot, "3 Rabbit")
        await pilot.press("tab", "tab", "tab", *"Ada", "tab")
        await sees(pilot, "races carelessly")
        await pilot.press("enter")
        await sees(pilot, "Ada to move")
        await pilot.press("z", "escape")
        await pick(pilot, "Light")
    async with TactricsApp().run_test() as pilot:
        assert (pilot.app.theme, pilot.app.profile.speed) == ("textual-light", "fast")
        await pick(pilot, "New game")
        await pilot.press("enter")
        await sees(pilot, "Ada to move")
        assert len(pilot.app.session.seats) == 3


async def test_ten_thousand_games_are_listed_without_reading_them(monkeypatch):
    games_folder().mkdir(parents=True)
    for number in range(10_000):
        (games_folder() / f"{number}.tgn").write_text('[A "Me"] [B "club"] 1. i+')
    read, real = [], _listing.read_games
    monkeypatch.setattr(_listing, "read_games", lambda path: read.append(path) or real(path))
    async with TactricsApp().run_test() as pilot:
        await pick(pilot, "Open")
        await pilot.press("end")
        await sees(pilot, "10000 saved games")
        await sees(pilot, "v club")
    assert 20 < len(read) < 50


@pytest.mark.parametrize("series", ["The shortest way", "Mixed tactics"])
async def test_a_streak_of_puzzles(series):
    app = TactricsApp()
    async with app.run_test() as pilot:
        await pick(pilot, "Puzzles")
        await pick(pilot, series)
        for streak in (1, 2, 3):
            await until(pilot, lambda: isinstance(app.screen, PuzzleScreen))
            screen, puzzle = app.screen, app.screen.puzzle
            await sees(pilot, "?")
            for action in puzzle.solution or tx.solve(puzzle.start):
                await by_keyboard(pilot, action)
            if screen.session.unconfirmed:
                await pilot.press("enter")
            await sees(pilot, f"Streak: {streak} (best {streak})")
            await pick(pilot, "Next puzzle")


async def test_a_review_shows_the_better_turn_and_lets_me_try_it(monkeypatch):
    monkeypatch.setattr("tactrics.tui.demonstration._PACE", 0.001)
    game = played_out(tx.Position.start())
    async with TactricsApp(games=[game]).run_test() as pilot:
        await sees(pilot, "Accuracy")
        screen = pilot.app.screen
        await until(pilot, lambda: screen.review.is_complete)
        await pilot.press("m")
        place = screen.review.mistakes(0)[0]
        assert screen.played == game.turns()[place].first
        better = screen.review.turns[place].best.turns[0]
        await pilot.press("b")
        await until(pilot, lambda: list(screen.board.scene.marked[0].actions) == better)
        await pilot.press("t")
        for turn, verdict in ((game.turns()[place].actions, "Not yet"), (better, "Well found")):
            await pilot.press(*"uuuu")
            for action in turn:
                await by_keyboard(pilot, action)
            if pilot.app.screen.session.unconfirmed:
                await pilot.press("enter")
            await sees(pilot, verdict)
        await pilot.press("enter")
        assert pilot.app.screen is screen


async def test_a_review_says_why_and_the_worst_turn_comes_back_as_a_puzzle(monkeypatch):
    monkeypatch.setattr("tactrics.tui.demonstration._PACE", 0.001)
    game = played_out(tx.Position.start())
    game.tags["Seats"] = "human level3"
    async with TactricsApp(games=[game]).run_test() as pilot:
        await until(pilot, lambda: pilot.app.profile.mistakes)
        screen = pilot.app.screen
        place = next(p for p in screen.review.mistakes(0) if p in screen.review.explanations)
        await pilot.press(*"m" * (1 + screen.review.mistakes(0).index(place)))
        why = screen.review.explanations[place]
        await sees(pilot, str(why.cause)[:20])
        punished = game.turns()[place].position.play([*why.played[0], *why.reply])
        await until(pilot, lambda: screen.board.scene.position == punished)
    async with TactricsApp().run_test() as pilot:
        due = pilot.app.profile.due_mistakes(time.time())
        await pick(pilot, "Puzzles")
        await pick(pilot, f"Your own mistakes: {len(due)} due")
        for action in due[0].better.split():
            await by_keyboard(pilot, tx.Action(action))
        if pilot.app.screen.session.unconfirmed:
            await pilot.press("enter")
        await sees(pilot, "Well found")
    assert len(ProfileFile().profile.due_mistakes(time.time())) == len(due) - 1


async def test_a_quick_game_begins_at_an_even_start_under_the_tournament_rules():
    async with TactricsApp().run_test() as pilot:
        await pick(pilot, "Quick game (ours)")
        await until(pilot, lambda: pilot.app.session)
        assert pilot.app.session.game.start in tx.openings(2000, house="tournament")


async def test_progress_is_loaded_from_a_file_and_saved_to_one():
    shutil.copy(DATA / "profile-1.json", "tactrics-progress.json")
    async with TactricsApp().run_test() as pilot:
        await pick(pilot, "Opponents")
        await pilot.press("l", "enter")
        await sees(pilot, "✓ Hedgehog")
        await pilot.press("s", "enter")
        await pick(pilot, "Replace it")
    assert ProfileFile("tactrics-progress.json").profile == ProfileFile().profile
