"""A German owner of the box, on a small phone whose font is wide.

With SCREENSHOTS=FOLDER, each test leaves a picture of every screen that it checks.
"""

import json
import os
from pathlib import Path

import pytest
import tactrics as tx
from browsers import PROFILE, ChromiumTab, Visitor
from support import DATA, until
from tactrics.coach.profile_file import progress_in

SMALL = {"viewport": {"width": 390, "height": 664}, "has_touch": True, "is_mobile": True}
WIDE_FONT = """addEventListener("DOMContentLoaded", () =>
    document.body.style.setProperty("font-family", "DejaVu Sans, Verdana", "important"))"""
BROKEN_WORDS = """() => {
    const broken = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
        const node = walker.currentNode, holder = node.parentElement;
        if (!holder.checkVisibility() || holder.closest(".unseen, svg, select")) continue;
        for (const word of node.data.matchAll(/\\p{L}{2,}/gu)) {
            const range = new Range();
            range.setStart(node, word.index);
            range.setEnd(node, word.index + word[0].length);
            const pieces = [...range.getClientRects()];
            const box = holder.closest("button, .button, li, p, b") ?? holder;
            const edge = Math.min(box.getBoundingClientRect().right, innerWidth);
            const isClipped = pieces.some(({ right }) => right > edge + 1);
            if (pieces.length > 1 || isClipped) broken.push(word[0]);
        }
    }
    return broken;
}"""
IN_VIEW = """(selector) => [...document.querySelectorAll(selector)]
    .filter((part) => part.checkVisibility())
    .map((part) => {
        const { left, top, right, bottom, width, height } = part.getBoundingClientRect();
        const onTop = document.elementFromPoint(left + width / 2, top + height / 2);
        return left >= 0 && top >= 0 && right <= innerWidth + 1 && bottom <= innerHeight + 1
            && part.contains(onTop);
    })"""


class Phone(Visitor):
    def __init__(self, page, server):
        super().__init__(ChromiumTab(page), touches=True)
        self.page, self.server = page, server

    def reads_well(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=Path(folder, f"phone-{name}.png"))
        assert self.page.evaluate(BROKEN_WORDS) == []

    def fits(self, name, *parts):
        """The page does not scroll, and the board and those parts are wholly in view."""
        self.reads_well(name)
        assert self.read("document.documentElement.scrollHeight") <= SMALL["viewport"]["height"]
        for selector in ("#board", *parts):
            found = self.page.evaluate(IN_VIEW, selector)
            assert found
            assert all(found), selector

    def play_to_the_end(self, bots, name):
        """`bots` has the one that chooses for each person's seat."""
        while not (game := self.awaited_game(self.server, bots)).outcome:
            if game.turns_played in (10, 11):
                self.fits(name, "#controls button", "#moves li:last-child")
            self.finish_turn(self.server, bots[game.position.mover].choose(game))
        return game


@pytest.fixture
def phone(server, visit):
    page = visit(server.url, {"tactrics/1/careful": "false"}, locale="de-DE", **SMALL)
    page.add_init_script(WIDE_FONT)
    page.reload()
    found = Phone(page, server)
    found.sees("#welcome .router")
    return found


def test_two_people_share_the_screen(phone):
    phone.reads_well("home")
    phone.use("", "#play-shared")
    phone.use("2", "#sharing button")
    game = phone.play_to_the_end(
        {0: tx.make_bot("greedy", 1), 1: tx.make_bot("quick", 1)}, "shared"
    )
    assert game.outcome.reason == "home"
    assert "end" not in phone.read("document.querySelector('#moves').textContent")
    phone.fits("shared-over", "#question button")


def test_a_quick_game_is_reviewed_and_a_mistake_of_it_is_solved(phone):
    phone.use("", "#play-quick")
    game = phone.play_to_the_end({0: tx.make_bot("quick:slip=0.4", 1)}, "quick")
    assert (game.tags["EvenStart"], game.start.house) == ("yes", tx.Rules(house="tournament").house)
    phone.fits("quick-over", "#question button")
    phone.use("Auswertung")
    phone.sees("#review h2.complete, #review .graph")
    mistakes = f"{PROFILE}.mistakes"
    until(lambda: phone.read(f"{mistakes}.length"))
    phone.use("Nächster Fehler")
    phone.sees("#status", "Spielzug")
    phone.fits("review", "#steps button", "#review .row button", "#review .graph", "#status")

    phone.use("tactrics")
    phone.use("Fehler", "#to-puzzles")
    phone.sees("#task", "Fehler")
    phone.fits("mistake", "#controls button", "#task")
    better = phone.read(mistakes)[0]["better"].split()
    for action in better:
        phone.play(action)
    phone.sees("#status", "Gut gefunden")
    phone.fits("mistake-solved", "#status")
    assert phone.read(mistakes)[0]["solved"] == 1


def test_six_seats_lessons_puzzles_and_analysis_fit(phone, server):
    table, tokens = server.table(seats=["human", *["level2"] * 5], clock="600+5")
    for name, address, part, controls in [
        ("six", f"t/{table}#{tokens[0]}", "#board [data-way]", "#controls button"),
        ("lesson", "learn", "#task", "#controls button"),
        ("puzzle", "puzzles?series=solitaire", "#task", "#controls button"),
        ("analysis", "analysis", "#lines button", "#steps button, #controls button"),
    ]:
        phone.page.goto(server.url + address)
        phone.sees(part)
        phone.fits(name, controls)
    for address, part in [
        ("new", "#preview .router"),
        ("friend", "#local"),
        ("rating", "#text h1"),
    ]:
        phone.page.goto(server.url + address)
        phone.sees(part)
        phone.reads_well(address)


def test_an_invitation_names_the_host_and_the_rules(phone, server, visit):
    phone.use("", "#play-friend")
    phone.sees("#local", "--host")
    phone.type("Ada")
    phone.page.get_by_label("Zeit für einen Spielzug").select_option("3")
    phone.use("", "form button")
    link = phone.page.get_by_label("Einladung", exact=True).input_value()
    phone.reads_well("inviting")
    guest = Phone(visit(link, locale="de-DE", **SMALL), server)
    guest.sees("h1", "Ada")
    guest.sees("#invited-to", "3 Tage")
    guest.reads_well("invitation")
    guest.use("", "form button")
    guest.sees("#seats b", "Ada")
    phone.page.goto(server.url)
    phone.sees("#due a", "Ada")


def test_progress_goes_from_the_terminal_to_the_browser_and_back(phone, server):
    phone.page.goto(f"{server.url}rating")
    phone.page.locator("#progress-file").set_input_files(DATA / "profile-1.json")
    phone.sees("[role=status]", "Fortschritt")
    with phone.page.expect_download() as download:
        phone.use("speichern")
    with open(download.value.path(), "rb") as file:
        saved = progress_in(file)
    stored = json.loads((DATA / "profile-1.json").read_text("utf-8"))
    assert (saved.results, list(saved.rated)) == (stored["results"], stored["rated"])
    phone.use("tactrics")
    phone.use("", "#opponents summary")
    phone.sees("#opponents li:has(.beaten)", "Igel")
    phone.page.locator("#opponents li").nth(8).scroll_into_view_if_needed()
    phone.reads_well("opponents")
