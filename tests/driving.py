"""Driving the terminal game as a person would."""

import asyncio
import re

import tactrics as tx
from tactrics.session import Session, make_seats
from tactrics.tui.app import TactricsApp
from tactrics.tui.dialogs import Choice, Menu


def app_for(start, *whos, names=()):
    game = start if isinstance(start, tx.Game) else tx.Game(start)
    return TactricsApp(Session(game, make_seats(game.start.players, whos, names)))


async def until(pilot, condition):
    for _ in range(4000):
        await pilot.pause(0)
        if condition():
            return
        await asyncio.sleep(0.005)
    raise AssertionError(f"it never happened; the screen shows:\n{shown(pilot.app)}")


def shown(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def sees(pilot, text):
    await until(pilot, lambda: text in shown(pilot.app))


async def pick(pilot, label):
    """Chooses the option that starts with `label`, by keyboard."""

    def labels():
        return [
            str(option.prompt) for menu in pilot.app.screen.query(Menu) for option in menu.options
        ]

    await until(pilot, lambda: any(text.startswith(label) for text in labels()))
    place = next(i for i, text in enumerate(labels()) if text.startswith(label))
    await pilot.press("home", *["down"] * place, "enter")
    await pilot.pause()


async def despite_a_warning(pilot):
    screen = pilot.app.screen
    if isinstance(screen, Choice) and re.search(
        "can win at once|brings the routers", screen.question
    ):
        await sees(pilot, "Think again")
        await pilot.press("end", "enter")


async def by_keyboard(pilot, action):
    await pilot.press(*(str(action) if action.tower else ["enter"]))
    if isinstance(pilot.app.screen, Choice) and "controller" in pilot.app.screen.question:
        await pick(pilot, "Spend it")
    await despite_a_warning(pilot)


async def by_mouse(pilot, action):
    screen = pilot.app.screen
    if not action.tower:
        await pilot.click("#confirm")
        await despite_a_warning(pilot)
        return
    x, y = screen.area.board.offset_of(action.tower)
    if screen.area.hand.chosen.tower != action.tower:
        await pilot.click(screen.area.board, (x, y))
    await pilot.click(screen.area.board, (x + (2 if action.clockwise else -2), y))
    if isinstance(pilot.app.screen, Choice) and "controller" in pilot.app.screen.question:
        await sees(pilot, "Spend it")
        await pilot.click(Menu, (2, 0))
    await despite_a_warning(pilot)


async def play_to_the_end(pilot, act):
    """Plays every person's turns as `quick` would."""
    session, adviser = pilot.app.session, tx.make_bot("quick", 4)
    screen = pilot.app.screen
    while True:
        await until(pilot, lambda: not session.awaits_bot and not screen.area.playback.lag)
        if session.is_over:
            return
        expected = session.game.actions
        for action in adviser.choose(session.game):
            await act(pilot, action)
            expected.append(action)
            await until(pilot, lambda: session.game.actions[: len(expected)] == expected)  # noqa: B023
        if session.unconfirmed:
            await act(pilot, tx.Action("end"))
            await until(pilot, lambda: not session.unconfirmed or session.game.actions != expected)  # noqa: B023
