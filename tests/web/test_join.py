"""The terminal game at a served table. test_browser.py plays a whole game with it."""

import pytest
from support import PATIENCE
from tactrics.client.connection import Link
from tactrics.client.mirror import Mirror
from tactrics.tui.app import TactricsApp
from tactrics.tui.dialogs import Result
from tactrics.tui.joined import JoinedScreen


@pytest.mark.parametrize(
    "typed", ["http://host:1/t/ab#cd", " <HTTP://host:1/t/ab/?from=chat#cd>.\n", "host:1/t/ab#cd"]
)
def test_a_link_reads_as_it_is_pasted(typed):
    assert Link.parse(typed) == ("http://host:1", "ab", "cd")


async def test_a_take_back_and_a_rematch(server):
    table, tokens = server.table(clock="600+1")
    ada = server.sit(table, tokens[0])
    session = await Mirror.of(Link(server.url.rstrip("/"), table, tokens[1]))
    app = TactricsApp(opening=lambda: JoinedScreen(session))
    async with app.run_test() as pilot:

        async def until(check):
            for _ in range(50 * PATIENCE):
                await pilot.pause(0.02)
                if check():
                    return
            pytest.fail("it never happened")

        ada.turn("i+")
        await until(lambda: session.awaits_person)
        await pilot.press("x", "k", "plus", "enter")
        await until(lambda: ada.actions == "i+ k+ end")
        ada.does("offer-take-back")
        await until(lambda: isinstance(app.screen, Result))
        await pilot.press("down", "down", "enter")
        await until(lambda: not session.game.actions)
        assert ada.actions == ""

        ada.does("resign")
        ada.does("rematch")
        await until(lambda: isinstance(app.screen, Result))
        await pilot.press("down", "enter")
        await until(lambda: app.session is not session)
        assert app.session.connection.link.table == ada.sync()["next"]
        assert (app.session.people, app.session.is_over) == ([1], False)
