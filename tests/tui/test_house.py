"""House rules in the terminal."""

import tactrics as tx
from driving import app_for, by_keyboard, pick, play_to_the_end, sees
from support import middle
from tactrics.tui.app import TactricsApp


async def test_a_tournament_game_is_chosen_and_played_to_its_end():
    async with (app := TactricsApp()).run_test() as pilot:
        await pick(pilot, "New game")
        (house := app.screen.query_one("#house")).focus()
        house.value = "tournament"
        await sees(pilot, "routers on the target's ring are enough")
        await pilot.press("enter")
        await sees(pilot, "House: goal=")
        await play_to_the_end(pilot, by_keyboard)
        game = app.session.game
        assert (game.start, game.outcome.reason) == (tx.Position.start(house="tournament"), "home")


async def test_towers_and_the_rules_page_explain_the_rule():
    start = middle("BAA......../BAAAA..BBBB", "lh 5 0 off safe=on")
    async with app_for(start, "human", "human").run_test() as pilot:
        await pilot.press("h")
        await sees(pilot, "locked: B has a safe router at h")
        await pilot.press("i")
        await sees(pilot, "i is free: A has 4 routers")
        await pilot.press("?")
        await sees(pilot, "House rules in this game")
