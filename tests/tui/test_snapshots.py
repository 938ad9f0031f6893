"""The main screens, as pictures. `pytest --snapshot-update` accepts a change."""

import pytest
import tactrics as tx
from driving import app_for, pick, sees, until
from support import played_out
from tactrics.tui.app import TactricsApp


@pytest.mark.parametrize(
    ("option", "text"),
    [(None, "Quit"), ("New game", "Targets"), ("Learn", "1 of 4"), ("Rules", "Aim")],
    ids=["home", "new-game", "tutorial", "rules"],
)
def test_menus(snap_compare, option, text):
    async def go(pilot):
        if option:
            await pick(pilot, option)
        await sees(pilot, text)

    assert snap_compare(TactricsApp(), run_before=go)


@pytest.mark.parametrize(
    ("players", "theme", "size", "colour"),
    [
        (2, "textual-dark", (80, 24), True),
        (6, "textual-light", (80, 24), True),
        (2, "textual-dark", (120, 36), True),
        (3, "textual-dark", (80, 24), False),
    ],
    ids=["two", "six-light", "large", "no-colour"],
)
def test_game(snap_compare, monkeypatch, players, theme, size, colour):
    if not colour:
        monkeypatch.setenv("NO_COLOR", "1")
    game = played_out(tx.Position.start(players, "turn"), seed=2, turns=3 * players + 2)

    async def go(pilot):
        pilot.app.theme = theme
        await pilot.press(game.position.legal_actions()[2].tower)

    assert snap_compare(app_for(game, *["human"] * players), terminal_size=size, run_before=go)


def test_result(snap_compare):
    app = app_for(played_out(tx.Position.start()), "human", "human")
    assert snap_compare(app, run_before=lambda pilot: sees(pilot, "Rematch"))


def test_review(snap_compare):
    game = played_out(tx.Position.start())

    async def go(pilot):
        await until(
            pilot, lambda: len(getattr(pilot.app.screen, "reviews", ())) == len(game.turns())
        )
        await pilot.press("m")

    assert snap_compare(TactricsApp(games=[game]), run_before=go)
