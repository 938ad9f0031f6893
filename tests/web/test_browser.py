"""The page in a real browser, and the terminal game as its opponent."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import threading
from contextlib import suppress
from pathlib import Path

import pytest
import tactrics as tx
from playwright.sync_api import expect
from support import COMMAND, until

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
MARKUP = "<img src=x onerror=alert(1)>[b]"
expect.set_options(timeout=30_000)


def link(server, table, token=None):
    return f"{server.url}t/{table}" + (f"#{token}" if token else "")


def accept(visit, host, **options):
    guest = visit(host.get_by_label("Invitation", exact=True).input_value(), **options)
    guest.get_by_role("button", name="Take a seat").click()
    return guest


def race(house=None):
    """The turns of a whole game, without their `end`s."""
    game, bots = tx.Game(house=house), [tx.make_bot("greedy", 1), tx.make_bot("quick", 1)]
    while not game.outcome:
        for action in bots[game.position.mover].choose(game):
            game.play(action)
    return game, [[str(a) for a in turn.actions if a.tower] for turn in game.turns()]


def tower(page, name):
    return page.locator(f"#board [data-tower={name}]")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def wait_for_turn(page):
    expect(page.locator("#status")).to_contain_text("Your turn")
    page.evaluate("localStorage['tactrics/1/careful'] = false")  # The racers walk into losses.


def by_keys(page, actions):
    wait_for_turn(page)
    page.keyboard.type("".join(actions) + "\n")
    expect(page.locator("#status")).not_to_contain_text(re.compile("Your turn|No action"))


def by_touch(page, actions):
    wait_for_turn(page)
    for name, sign in actions:
        if tower(page, name).get_attribute("aria-pressed") != "true":
            page.touchscreen.tap(*centre(tower(page, name)))
        played = page.locator("#moves button").count()
        page.locator(f'#board [data-way="{int(sign + "1")}"]').tap()
        expect(page.locator("#moves button")).to_have_count(played + 1)
    if page.locator("#controls").is_visible():
        page.get_by_role("button", name="End turn").tap()
    expect(page.locator("#status")).not_to_contain_text(re.compile("Your turn|No action"))


def shows(page, position):
    for seat, letter in enumerate("AB"):
        for cell in position.routers(seat):
            expect(page.locator(f'#board .router[data-cell="{cell}"]')).to_have_text(letter)


def test_two_browsers_play_a_whole_game_through_a_killed_server(serve, visit):
    server, (game, turns) = serve("--limit", "messages=200"), race()
    ada = visit(f"{server.url}new")
    ada.get_by_label("Name of seat A").fill(MARKUP)
    ada.get_by_role("button", name="Create the table").click()
    ben = accept(visit, ada, **PHONE)
    watcher = visit(ada.url)
    expect(watcher.locator("#seats b").first).to_have_text(MARKUP)
    expect(watcher.locator("#controls")).to_be_hidden()
    for number, actions in enumerate(turns):
        if number == 6:
            wait_for_turn(ada)
            server.kill()
            expect(ada.locator("#banner")).to_contain_text("Trying again")
            ada.keyboard.type("".join(actions) + "\n")
            server.start()
            ben.reload()
        elif number % 2:
            by_touch(ben, actions)
        else:
            by_keys(ada, actions)
    expect((ada, ben)[game.winner].locator("#question h2")).to_have_text("You win")
    shows(watcher, game.position)
    assert ben.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    with ada.expect_download() as download:
        ada.get_by_role("link", name="Download").click()
    assert tx.Game.parse(download.value.path().read_text()).actions == game.actions

    ben.get_by_role("button", name="Review").tap()
    expect(watcher.locator("#review h2")).to_have_text("Review")
    expect(watcher.locator("#review .graph")).to_be_visible()
    ben.get_by_role("button", name="More").tap()
    for page in (ada, ben):
        page.get_by_role("button", name="Rematch").click()
    wait_for_turn((ben, ada)[game.winner])


def test_a_tournament_game_is_explained_and_played_to_its_end(serve, visit):
    server, (game, turns) = serve("--limit", "messages=200"), race("tournament")
    first = visit(f"{server.url}new")
    first.locator("[name=rules]").select_option("mix")
    first.locator("[name=house]").fill("goal=9")
    expect(first.locator("#setup-error")).to_contain_text("goal must be 3, 4, 5 or 6")
    first.locator("[name=rules]").select_option("tournament")
    expect(first.locator("#house-help")).to_contain_text("are enough to win")
    first.locator("[name=opening]").select_option("")
    first.get_by_role("button", name="Create the table").click()
    pages = first, accept(visit, first)
    expect(pages[1].locator("#rules")).to_contain_text("is safe")
    wait_for_turn(first)
    for name, why in [("j", "locked: A has no router at j"), ("h", "free: A has 6 routers")]:
        first.keyboard.type(name)
        expect(first.locator("#status")).to_contain_text(why)
    for number, actions in enumerate(turns):
        by_keys(pages[number % 2], actions)
    expect(pages[game.winner].locator("#question h2")).to_have_text("You win")


class Terminal:
    """`tactrics join` on a terminal of its own."""

    def __init__(self, *words):
        self._keys, its_end = pty.openpty()
        fcntl.ioctl(its_end, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
        ends = dict.fromkeys(("stdin", "stdout", "stderr"), its_end)
        self.process, self._shown = subprocess.Popen([*COMMAND, "join", *words], **ends), b""
        os.close(its_end)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with suppress(OSError), open(self._keys, "rb", 0) as screen:
            while more := screen.read(65536):
                self._shown += more

    def wait_for(self, text):
        until(lambda: text.encode() in self._shown)
        self._shown = b""

    def type(self, keys):
        os.write(self._keys, keys.encode())


def test_a_browser_plays_a_whole_game_against_join_through_a_killed_server(serve, visit):
    server, (game, turns) = serve("--limit", "messages=200"), race()
    table, tokens = server.table()
    Path("home").mkdir()
    Path("home/profile.json").write_text('{"tactrics-profile": 1, "is_careful": false}')
    ada, ben = (
        visit(link(server, table, tokens[0])),
        Terminal(link(server, table, tokens[1]), "--name", "Ben"),
    )
    try:
        expect(ada.locator("#seats b").last).to_have_text("Ben")
        for number, actions in enumerate(turns):
            if number % 2 == 0:
                by_keys(ada, actions)
                continue
            ben.wait_for(f"Turn {number + 1} ")
            if number == 5:
                server.kill()
                ben.wait_for("connection is lost")
            ben.type("".join(actions) + "\r")
            if number == 5:
                server.start()
        expect(ada.locator("#question")).to_be_visible()
        assert tx.Game.parse(server.record(table)).actions == game.actions
        ben.wait_for("Rematch")
        ben.type("\x11")
        assert ben.process.wait(30) == 0
    finally:
        ben.process.kill()


@pytest.mark.parametrize(("rise", "action"), [(-1, "h+"), (1, "h-")])
def test_a_ring_follows_a_drag(server, visit, rise, action):
    table, tokens = server.table()
    page = visit(link(server, table, tokens[0]), reduced_motion="no-preference")
    wait_for_turn(page)
    (x, y), side = (
        centre(tower(page, "h")),
        centre(tower(page, "i"))[0] - centre(tower(page, "h"))[0],
    )
    page.mouse.move(x - 0.6 * side, y + 0.1 * side)
    page.mouse.down()
    page.mouse.move(x - 0.5 * side, y + (0.1 + 0.4 * rise) * side, steps=5)
    expect(page.locator('#board .routers > [transform^="rotate"] .router')).to_have_count(6)
    page.mouse.up()
    expect(page.locator("#moves button")).to_have_text([action])
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#moves button")).to_have_count(0)
    expect(page.locator("#board .turntable")).to_have_count(0)


def test_riders_offers_and_looking_back(server, visit):
    table, tokens = server.table(variant="advanced", clock="600+5")
    ada, ben = (visit(link(server, table, token)) for token in tokens)
    wait_for_turn(ada)
    ada.mouse.click(*centre(ada.locator('#board [data-cell="18"] .face')))
    ada.get_by_label("Put the rider on tower i").click()
    ada.get_by_role("button", name="End turn").click()
    expect(ben.locator("#spoken")).to_have_text("Red (A): rider from 18 to i.")
    expect(tower(ben, "i")).to_have_attribute("aria-label", re.compile("claimed by A"))
    ben.keyboard.type("h+")
    expect(ben.locator("#status.refused")).to_contain_text("h+ is illegal")
    ben.keyboard.press("Escape")
    by_keys(ben, ["*k", "k+"])
    expect(ada.locator("#moves button")).to_have_text(["18>i", "24>k", "k+"])
    expect(ada.locator(".clock.ticking")).to_have_attribute("data-seat", "0")
    ada.keyboard.press("Home")
    shows(ada, tx.Position.start())
    ben.get_by_role("button", name="Take back").click()
    ada.get_by_role("button", name="Accept").click()
    wait_for_turn(ben)
    for text in ("Resign", "Yes, resign"):
        ben.get_by_role("button", name=text).click()
    expect(ada.locator("#question h2")).to_have_text("You win")


def test_a_record_opens_for_review(server, visit, tmp_path):
    page, blunder = visit(f"{server.url}new"), tmp_path / "two.tgn"
    # Playwright would fill the input while it is still hidden, and nothing listens to it.
    expect(page.get_by_label("Open a record")).to_be_visible()
    page.get_by_label("Open a record").set_input_files(Path(__file__))
    expect(page.locator("#record-error")).to_contain_text("is not an action")
    game = tx.Game()
    while game.turns_played < 9:
        for action in tx.make_bot("greedy" if game.position.mover else "random", 1).choose(game):
            game.play(action)
    blunder.write_text(f'[A "First"]\n\n1. i+\n\n{game}')
    page.get_by_label("Open a record").set_input_files(blunder)
    page.locator("#record-games button").last.click()
    expect(page.locator("#review h2")).to_have_text("Review")
    page.get_by_role("button", name="Next mistake").click()
    page.get_by_role("button", name="Better turn").click()
    expect(page.locator("#status")).to_contain_text("Better was")


def test_a_seat_outlives_the_pages_storage(server, visit):
    table, (token, _) = server.table()
    page = visit(f"{server.url}t/{table}#{token}")
    until(page.context.cookies)
    page.evaluate("localStorage.clear(); sessionStorage.clear()")
    page.reload()
    expect(page.locator("#status")).to_contain_text("Your turn")
