"""Games, by keyboard and by mouse."""

import asyncio
import threading

import pytest
import tactrics as tx
from driving import app_for, by_keyboard, by_mouse, pick, play_to_the_end, sees, shown, until
from hypothesis import given, settings
from hypothesis import strategies as st
from support import after, middle, shuffling
from tactrics.play import thinking
from tactrics.play.storage import kept_games
from tactrics.tui.app import TactricsApp

START = tx.Position.start()


def moves(app):
    return " ".join(map(str, app.session.game.actions))


@pytest.mark.parametrize("act", [by_keyboard, by_mouse])
@pytest.mark.parametrize(
    ("minority", "whos"),
    [
        ("off", ["human", "human"]),
        ("turn", ["human", "club"]),
        ("action", ["human", "human"]),
        ("off", ["casual", "human", "club", "beginner", "casual", "casual"]),
    ],
)
async def test_a_whole_game(act, minority, whos):
    app = app_for(tx.Position.start(len(whos), minority), *whos)
    async with app.run_test() as pilot:
        await play_to_the_end(pilot, act)
        first = app.session
        await sees(pilot, f"wins in turn {first.position.turn}")
        assert tx.Game.load(kept_games()[0]) == first.record()
        assert minority != "action" or sum(first.position.controllers) < 4
        await pick(pilot, "Rematch")
        assert (app.session.game.start, app.session.seats[0]) == (first.game.start, first.seats[1])


async def test_the_picture_follows_however_late_its_timers_start(monkeypatch):
    monkeypatch.setattr(TactricsApp, "pace", 1e-9)
    async with app_for(tx.Position.start(), "casual", "human").run_test() as pilot:
        await sees(pilot, "Turn 2")


async def test_enter_starts_a_game_at_once():
    app = TactricsApp()
    async with app.run_test() as pilot:
        await pick(pilot, "")
        await pilot.press("left", "left", "tab", "space", "enter")
        await until(pilot, lambda: app.session.position.turn == 3)
        assert moves(app).startswith("i- ")


async def test_a_full_turn_waits_to_be_confirmed_and_can_be_taken_back():
    app = app_for(middle("AAA.....BBB/AAA.....BBB", "lh 5 0 off"), "human", "casual")
    async with app.run_test() as pilot:
        await pilot.press("i", "+", "+", "+", "+", "+")
        await sees(pilot, "No actions left")
        await pilot.press("u", "-")
        assert moves(app) == "i+ i+ i+ i-"
        await pilot.press("enter")
        await until(
            pilot, lambda: app.session.position.turn == 7 and not app.screen.area.playback.lag
        )
        answered = moves(app)
        await pilot.press("u", "u")
        assert moves(app) == "i+ i+"
        await pilot.press("y", "y")
        assert moves(app) == answered


async def test_a_refusal_says_why_and_a_controller_is_asked_for():
    app = app_for(middle("....AAABBBB/....AAA.BB.", "lh 5 0 action:10"), "human", "human")
    async with app.run_test() as pilot:
        await sees(pilot, "[k]")
        assert ("(j)" in shown(app), "(l)" in shown(app), "[l]" in shown(app)) == (
            True,
            False,
            False,
        )
        await pilot.press("enter")
        await sees(pilot, "must turn a tower")
        await pilot.press("k", "+")
        await pick(pilot, "Keep it")
        assert moves(app) == ""
        await by_keyboard(pilot, tx.Action("k+"))
        await pilot.press("+")
        await sees(pilot, "B has 3 routers at k, A has 2 and no controller left")


async def test_a_late_answer_of_a_bot_is_never_played(monkeypatch):
    release, answered = threading.Event(), threading.Semaphore(0)

    def stubborn(player, game, tick):
        release.wait()
        answered.release()
        return player.choose(game)

    monkeypatch.setattr(thinking, "ask", stubborn)
    app = app_for(START, "human", "casual")
    async with app.run_test() as pilot:
        await pilot.press("i", "+", "enter", "k", "+", "enter")
        await sees(pilot, "It is casual's turn")
        await pilot.press("u", "h", "+", "enter", "escape")
        left = app.session
        await pick(pilot, "New game")
        await pilot.press("enter")
        await until(pilot, lambda: app.session is not left)
        release.set()
        assert all([answered.acquire(timeout=20), answered.acquire(timeout=20)])
        await pilot.pause(0.2)
        assert (moves(app), left.game.actions) == ("", [tx.Action("h+")])


async def test_a_hint_solves_a_puzzle_at_par():
    app = TactricsApp()
    async with app.run_test() as pilot:
        await pick(pilot, "Puzzles")
        await pick(pilot, "Choose a par")
        await pick(pilot, "A puzzle of par 5")
        for used in range(5):
            await sees(pilot, f"Get home in 5 actions  {used} used")
            await pilot.press("t", "t")
            await sees(pilot, "Space plays")
            await pilot.press("space")
        await sees(pilot, "That is par")


async def test_the_tutorial_can_be_finished_by_its_own_hints():
    app = TactricsApp()
    async with app.run_test() as pilot:
        await pick(pilot, "Learn")
        lessons = ["k+ k+", "i+ i+ j+", "i+ end k+ k+ end h+ end", "j+", "k+ k+"]
        for number, actions in enumerate(lessons, 1):
            await sees(pilot, f"{number} of 5")
            for action in actions.split():
                await by_keyboard(pilot, tx.Action(action))
            await sees(pilot, "Well done")
            await pilot.press("enter")
        await sees(pilot, "Hedgehog")


async def test_the_new_game_form():
    app = TactricsApp()
    async with app.run_test() as pilot:
        await pick(pilot, "New game")
        fields = {
            "players": "3",
            "first": "seat 2",
            "direction": "anticlockwise",
            "minority": "turn",
            "standoff": "nearest:10",
        }
        for name, value in (fields | {"who2": "human", "name2": "Ada", "starts": "hij"}).items():
            app.screen.query_one(f"#{name}").value = value
        await sees(pilot, "overlap")
        await sees(pilot, "3 Rabbit")
        await pilot.press("enter")
        assert app.session is None
        app.screen.query_one("#starts").value = "hcr"
        await pilot.click("#start")
        await sees(pilot, "Ada to move")
        assert app.session.game.start == tx.Position.start(minority="turn", starts="chr")
        assert app.session.game.standoff == "nearest:10"
        assert [seat.colour for seat in app.session.seats] == ["black", "red", "yellow"]


async def test_resigning_and_reviewing_and_playing_on():
    app = app_for(tx.Game.parse("1. i+ 2. k+ k+ 3. h+ end"), "human", "human")
    async with app.run_test() as pilot:
        await pilot.press("v")
        await sees(pilot, "%")
        await pilot.press("escape")
        await pick(pilot, "Resign")
        await pick(pilot, "Resign")
        await sees(pilot, "Black resigned: Red (A) wins")
        await pick(pilot, "Review")
        await until(pilot, lambda: len(app.screen.review.turns) == 3)
        await pilot.press("home", "down", "right", "c")
        assert app.clipboard == str(after(START, ["i+", "k+"]))
        await pilot.press("enter")
        await sees(pilot, "1 action left")
        assert (moves(app), app.session.is_over) == ("i+ k+", False)
        assert tx.Game.load(kept_games()[0]).winner in (None, 0)
        assert len(kept_games()) == 2


@pytest.mark.parametrize("name", ["[/", "[bold]x", "名前名前名前名前名前", "\x1b[2J\x07x"])
async def test_names_are_harmless_text(name):
    app = app_for(START, "human", "human", names=[name, name])
    async with app.run_test() as pilot:
        await sees(pilot, name[:5].replace("\x1b", "?").replace("\x07", "?"))
        await pilot.press("escape")
        await pick(pilot, "Resign")
        await pick(pilot, "Resign")
        await sees(pilot, "resigned")
        assert "\x1b" not in shown(app)


async def test_any_window_size():
    app = app_for(tx.Position.start(6), *["human"] * 6)
    async with app.run_test(size=(1, 1)) as pilot:
        for keys in (["i", "+"], ["escape"], ["down", "down", "down", "enter"], ["?"]):
            for size in [(1, 1), (3, 200), (250, 2), (79, 24), (80, 22), (220, 70), (40, 10)]:
                await pilot.resize_terminal(*size)
            await sees(pilot, "too small")
            await pilot.press("h", "+", "enter", "escape")
            await pilot.resize_terminal(80, 24)
            await pilot.press(*keys)
        await sees(pilot, "Hans Beeftink")
        assert moves(app) == "i+"


KEYS = [
    *"hijkldmu+-+-ytvwxzb ?",
    "enter",
    "enter",
    "enter",
    "escape",
    "tab",
    "pageup",
    "up",
    "down",
    "down",
    "left",
    "end",
    "ctrl+s",
]


@settings(max_examples=15)
@given(
    st.sampled_from([None, "off", "turn"]),
    st.lists(st.sampled_from(KEYS), min_size=60, max_size=60),
)
def test_mashing_keys(minority, keys):
    async def mash():
        app = (
            app_for(tx.Position.start(3, minority), "human", "club", "human")
            if minority
            else TactricsApp()
        )
        app.animation_level = "full"
        async with app.run_test() as pilot:
            for key in keys:
                app.simulate_key(
                    {"+": "plus", "-": "minus", " ": "space", "?": "question_mark"}.get(key, key)
                )
                await asyncio.sleep(0.004)
            await pilot.pause()
            await pilot.press("ctrl+q")
        assert app.return_code == 0
        if app.session and app.session.game.actions:
            assert tx.Game.load(app.session.storage.path).position == after(
                app.session.game.start, app.session.game.actions
            )

    asyncio.run(mash())


async def test_the_standoff_clock_shows_and_ends_the_game():
    app = app_for(shuffling(1, "i+ end", standoff="nearest:1"), "human", "human")
    async with app.run_test() as pilot:
        await sees(pilot, "Clock 1, then A wins")
        assert "to go pips best" in shown(app)
        await pilot.press("h", "+", "-", "+", "-")
        await sees(pilot, "This turn ends the game")
        await pilot.press("enter")
        await sees(pilot, "Red (A) wins by the standoff rule")
        await pick(pilot, "Rematch")
        assert app.session.game.standoff == "nearest:1"


async def test_a_stalled_game_says_so_and_can_be_drawn_at_once_or_later():
    app = app_for(shuffling(20), "human", "master")
    async with app.run_test(notifications=True) as pilot:
        await sees(pilot, "Nobody has")
        await pick(pilot, "Play on")
        await pilot.press("escape")
        await pick(pilot, "End as a draw")
        await sees(pilot, "Drawn by agreement")
        await pick(pilot, "Look")
        await pilot.press("escape")
        await sees(pilot, "Back to the game")
        assert "Resign" not in shown(app)
    assert tx.Game.load(kept_games()[0]).outcome.is_draw


@pytest.mark.parametrize("rival", ["human", "casual"])
async def test_a_declined_draw(rival):
    app = app_for(START, "human", rival)
    async with app.run_test() as pilot:
        await pilot.press("escape")
        await pick(pilot, "Offer a draw")
        if rival == "human":
            await sees(pilot, "offers a draw")
            await pilot.press("escape")
        await sees(pilot, "declines the draw")
        await pilot.press("i", "+")
        assert moves(app) == "i+"
