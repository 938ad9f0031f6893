"""The main screens, as pictures. `pytest --snapshot-update` accepts a change."""

import os

import pytest
import tactrics as tx
from driving import app_for, pick, sees, shown, until
from support import played_out
from tactrics.session import Session, make_puzzle, make_seats
from tactrics.tui.app import TactricsApp
from tactrics.tui.puzzle_screen import PuzzleScreen


@pytest.mark.parametrize(
    ("option", "text"),
    [
        (None, "Quit"),
        ("New game", "Targets"),
        ("Learn", "1 of 5"),
        ("Rules", "Aim"),
        ("Opponents", "Hedgehog (level2"),
        ("Puzzles", "of the day"),
    ],
    ids=["home", "new-game", "tutorial", "rules", "progress", "puzzles"],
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


@pytest.mark.parametrize("keys", ["", "m"], ids=["summary", "mistake"])
def test_review(snap_compare, keys, monkeypatch):
    monkeypatch.setattr("tactrics.tui.demonstration._PACE", 600)

    async def go(pilot):
        await until(pilot, lambda: hasattr(pilot.app.screen, "review"))
        await until(pilot, lambda: "analysed" not in shown(pilot.app))
        await pilot.press(*keys)

    assert snap_compare(TactricsApp(games=[played_out(tx.Position.start())]), run_before=go)


def test_tactic(snap_compare):
    async def go(pilot):
        pilot.app.go(PuzzleScreen(make_puzzle("tactics", 3, seed=1)))
        await sees(pilot, "Win in this turn")
        await pilot.press("t")

    assert snap_compare(TactricsApp(), run_before=go)


def test_library(snap_compare):
    for seed, whos in enumerate([["human", "level3"], ["human"] * 3, ["human", *["casual"] * 5]]):
        game = played_out(tx.Position.start(len(whos)), seed=seed, turns=40)
        Session(game, make_seats(len(whos), whos)).game.tags["Date"] = "2026-01-02"
        game.save(f"{seed}.tgn")
        os.utime(f"{seed}.tgn", (seed, seed))
    assert snap_compare(TactricsApp(), run_before=lambda pilot: pick(pilot, "Open"))
