"""Crossing Advanced in the terminal."""

import tactrics as tx
from driving import app_for, pick, sees, shown
from support import middle
from tactrics.tui.app import TactricsApp
from tactrics.tui.painting import rider_mark

LOCKED = middle("..AAAA.BBB./...AA..BBB.", "lh 5 0 off 18,21,a/25,j")


def played(app):
    return " ".join(map(str, app.session.game.actions))


async def test_riders_are_picked_by_keys():
    async with (app := app_for(LOCKED, "human", "human")).run_test() as pilot:
        await sees(pilot, "B* j")
        await pilot.press("*")
        await sees(pilot, ">i<")
        await pilot.press("escape")
        assert ">i<" not in shown(app)
        assert "Back to the game" not in shown(app)
        await pilot.press("*", "*", "j")
        await sees(pilot, "ousted")
        await pilot.press("1", "*", "2", "j", "+")
        assert played(app) == "21>j>23 18>20 j+"
        await pilot.press("u", "u", "u", "*", "*", "*", "1")
        assert (played(app), app.session.unconfirmed) == ("a>19", True)


async def test_riders_are_picked_by_mouse():
    async with (app := app_for(LOCKED, "human", "human")).run_test() as pilot:
        board = app.screen.area.board
        (left, top), raster = board._corner(), board.raster
        spots = [rider_mark(raster, 21), raster.tower("j"), raster.centre(36)]
        for x, y in [*spots, rider_mark(raster, 18), raster.centre(30)]:
            await pilot.click(board, (left + x, top + y))
        assert played(app) == "21>j>36 18>30"


async def test_the_lessons_can_be_done_as_their_hints_say():
    async with (app := TactricsApp()).run_test() as pilot:
        await pick(pilot, "More lessons")
        await pick(pilot, "Riders")
        for keys in ("*i", "*2*j1"):
            await pilot.press(*keys)
            await sees(pilot, "Well done")
            await pilot.press("enter")
        assert app.session.position == tx.Position.start(variant="advanced")


def test_the_board_with_a_rider_in_hand(snap_compare):
    assert snap_compare(app_for(LOCKED, "human", "human"), press=["*", "*"])
