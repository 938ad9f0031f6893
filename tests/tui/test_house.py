"""House rules and even starts in the terminal."""

import tactrics as tx
from driving import app_for, by_keyboard, pick, play_to_the_end, sees
from support import middle
from tactrics.play.storage import games_folder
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
        assert game.start in tx.openings(2000, house="tournament")
        assert game.outcome.reason == "home"


async def test_a_game_from_an_even_start_is_played_saved_reviewed_and_played_from_the_other_side():
    async with (app := TactricsApp()).run_test() as pilot:
        await pick(pilot, "New game")
        (opening := app.screen.query_one("#opening")).focus()
        opening.value = "even start"
        await sees(pilot, "where no seat is ahead")
        await pilot.press("enter")
        await sees(pilot, "Even start (ours)")
        await play_to_the_end(pilot, by_keyboard)
        first = app.session
        assert first.game.start in tx.openings(2000)
        await pick(pilot, "Review")
        await sees(pilot, "ccuracy")
        (saved,) = map(tx.Game.load, games_folder().glob("*.tgn"))
        assert (saved.start, saved.actions) == (first.game.start, first.game.actions)
        assert saved.tags["EvenStart"] == "yes"
    second = first.rematch()
    assert (second.game.start, second.game.tags["EvenStart"]) == (first.game.start, "yes")
    assert [seat.who for seat in second.seats] == [seat.who for seat in first.seats][::-1]


async def test_towers_and_the_rules_page_explain_the_rule():
    start = middle("BAA......../BAAAA..BBBB", "lh 5 0 off safe=on")
    async with app_for(start, "human", "human").run_test() as pilot:
        await pilot.press("h")
        await sees(pilot, "locked: B has a safe router at h")
        await pilot.press("i")
        await sees(pilot, "i is free: A has 4 routers")
        await pilot.press("?")
        await sees(pilot, "House rules in this game")
