"""Every page in both languages and at every size, the analysis board, and what a browser keeps."""

import json
import os
import re
from pathlib import Path

import pytest
import tactrics as tx
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support import DATA, middle, played_out

SIZES = [(360, 640), (390, 760), (768, 1024), (1366, 768), (2560, 1440)]
CLIPPED = """() => [...document.querySelectorAll("main :is(button, a, input, p, h1, svg)")]
    .filter((part) => part.checkVisibility() && !part.matches(".unseen"))
    .filter((part) => {
        const { left, right } = part.getBoundingClientRect();
        const overflows = part.matches(".button, button")
            && part.scrollWidth > part.clientWidth + 1;
        return left < -1 || right > innerWidth + 1 || overflows;
    }).map((part) => part.outerHTML.slice(0, 80))"""


def addresses(server):
    """Each page, with a part of it that comes last."""
    table, tokens = server.table(seats=["human", "level2"])
    _, made = server.ask("tables", {"seats": ["human"] * 6, "invite": True, "clock": "600+5"})
    record = str(played_out(tx.Position.start(), "quick:slip=0.2", turns=10)).encode()
    _, opened = server.ask("records", record)
    return {
        "home": ("", "#welcome .router"),
        "new": ("new", "#preview .router"),
        "learn": ("learn", "#task"),
        "friend": ("friend", "#text form"),
        "rules": ("rules", "#text .router"),
        "puzzles": ("puzzles", "#task"),
        "rating": ("rating", "#text svg"),
        "analysis": ("analysis", "#lines button"),
        "editor": ("editor", "#side a"),
        "game": (f"t/{table}#{tokens[0]}", "#board [data-way]"),
        "invitation": (f"t/{made['table']}#join-{made['invitation']}", "#text form"),
        "friends": (f"t/{made['table']}#{made['tokens'][0]}", ".code path"),
        "review": (
            f"t/{opened['table']}",
            "#review h2:text-is('Review'), #review h2:text-is('Auswertung')",
        ),
    }, made


@pytest.mark.parametrize(("locale", "scheme"), [("en-GB", "light"), ("de-DE", "dark")])
def test_every_page_is_accessible_and_fits(server, visit, locale, scheme):
    """With SCREENSHOTS=FOLDER, it leaves a picture of each."""
    pages, made = addresses(server)
    rated = [
        {"at": 1.7e12 + 1e8 * n, "level": "level1", "score": 2, "value": 700 + 60 * n}
        for n in range(5)
    ]
    kept = {"rating": [game | {"deviation": 150, "volatility": 0.06} for game in rated]}
    kept[f"table/{made['table']}"] = {"invitation": made["invitation"], "title": "x", "at": 1}
    kept = {f"tactrics/1/{name}": json.dumps(value) for name, value in kept.items()}
    page, faults = visit(server.url, kept, locale=locale, color_scheme=scheme), []
    for name, (address, part) in pages.items():
        page.goto("about:blank")
        page.goto(server.url + address)
        expect(page.locator(part).first).to_be_visible()
        assert page.evaluate("document.documentElement.lang") == locale[:2]
        for width, height in SIZES:
            page.set_viewport_size({"width": width, "height": height})
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                faults.append((name, width, "scrolls sideways"))
            faults += [(name, width, clipped) for clipped in page.evaluate(CLIPPED)]
            if (folder := os.environ.get("SCREENSHOTS")) and width in (390, 1366):
                page.screenshot(path=Path(folder, f"{name}-{locale[:2]}-{width}.png"))
        page.set_viewport_size({"width": 1366, "height": 768})
        for found in Axe().run(page).response["violations"]:
            if found["impact"] in ("serious", "critical"):
                faults.append((name, found["id"], [node["target"] for node in found["nodes"]][:3]))
    assert faults == []


def test_a_position_is_edited_branched_saved_and_opened_again(server, visit):
    page = visit(f"{server.url}editor")

    def click_cell(cell):
        box = page.locator("#board polygon.cell").nth(cell).bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    expect(page.locator("#status")).to_contain_text("can be played")
    click_cell(18)
    expect(page.locator("#status.refused")).to_contain_text("5 routers")
    click_cell(20)
    page.get_by_label("Turn", exact=True).fill("5")
    expect(page.locator("#side a").first).to_have_attribute("href", re.compile(r"\+5\+0"))
    page.get_by_role("link", name="Analyse").click()
    expect(page.locator("#lines button")).to_have_count(3)
    for keys, count in (("h+h+", 2), ("ui-", 3)):
        page.keyboard.type(keys)
        expect(page.locator("#tree button")).to_have_count(count)
    page.get_by_label("Comment").fill("<b>better</b>")
    page.get_by_role("button", name="Promote").click()
    expect(page.locator("#tree button")).to_have_text(["h+", "i-", "h+"])
    page.reload()
    expect(page.locator("#tree .note")).to_have_text("<b>better</b>")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as .tgn").click()
    game = tx.Game.load(download.value.path())
    assert game.start.routers(0) == (16, 17, 20, 27, 28, 29)
    assert [(str(n.action), n.comment) for n in game.root.next.variations] == [
        ("i-", "<b>better</b>"),
        ("h+", ""),
    ]
    other = visit(f"{server.url}analysis")
    expect(other.locator("#lines button")).to_have_count(3)
    other.locator("#side").get_by_label("Open a record").set_input_files(download.value.path())
    expect(other.locator("#tree button")).to_have_text(["h+", "i-", "h+"])


def test_what_an_earlier_page_stored_still_opens(server, visit):
    table, tokens = server.table(names=["Ada", "Ben"])
    text = (DATA / "browser-1.json").read_text().replace("TABLE", table)
    kept = json.loads(text.replace("FIRST", tokens[0]).replace("SECOND", tokens[1]))
    page = visit(server.url, {name: json.dumps(value) for name, value in kept.items()})
    assert page.evaluate("document.documentElement.dataset.theme") == "dark"
    page.get_by_role("link", name="Ada – Ben").click()
    expect(page.locator("#status")).to_contain_text("Your turn")
    assert page.get_by_label("Invite a friend to seat B").input_value().endswith(tokens[1])


def test_the_rating_puzzles_and_lessons_that_an_earlier_page_stored_open_whole(server, visit):
    kept = json.loads((DATA / "browser-progress-1.json").read_text())
    page = visit(server.url, {name: json.dumps(value) for name, value in kept.items()})
    for _ in range(2):
        expect(page.locator("#to-learn")).to_contain_text("3 lessons done")
        expect(page.locator("#to-puzzles")).to_contain_text("Streak: 2")
        profile = page.evaluate("JSON.parse(localStorage['tactrics/1/progress']).profile")
        assert profile["results"] == {"level2": [1, 1, 0], "level3": [0, 0, 1]}
        assert [value for value, *_ in profile["history"]] == [905, 790, 842]
        assert (profile["best_streak"], profile["ranks"]) == (5, {"tactics": 4})
        page.reload()


def test_a_hint_has_two_steps_and_the_language_is_a_setting(server, visit):
    page = visit(server.url)
    page.get_by_role("button", name="Play the computer").click()
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#status")).to_contain_text("look at tower")
    page.get_by_role("button", name="Hint").click()
    expect(page.locator("#status")).not_to_contain_text("look at tower")
    page.get_by_role("button", name="Settings").click()
    page.get_by_label("Language").select_option("de")
    expect(page.locator("#status")).to_contain_text("Aktion")
    page.keyboard.type("a+")
    expect(page.locator("#status.refused")).to_contain_text("keinen Router")


def test_a_turn_that_loses_at_once_is_questioned(server, visit):
    start = middle("BB.BB..AAA./BB.....AAA.", "lh 5 0 off")
    table, tokens = server.table(position=str(start))
    page = visit(f"{server.url}t/{table}#{tokens[0]}")
    expect(page.locator("#status")).to_contain_text("Your turn")
    page.keyboard.type("l+\n")
    expect(page.locator("#question")).to_contain_text("B can win at once")
    assert tx.Game.parse(server.record(table)).turns_played == 0
    page.get_by_role("button", name="Do it anyway").click()
    expect(page.locator("#status")).to_contain_text("Waiting for")
