"""A newcomer's way through the page, in both browsers, by touch and by keyboard alone."""

from urllib.parse import urlencode

import pytest
import tactrics as tx
from browsers import LAPTOP, PHONE, PROFILE, ChromiumTab, Firefox, FirefoxTab, Visitor
from support import until
from tactrics.coach.lessons import LESSONS
from tactrics.coach.puzzles import book

NAME = "<i>Bo</i>"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    started = Firefox(tmp_path_factory.mktemp("firefox"))
    yield started
    started.close()


@pytest.fixture(params=["chromium-touch", "chromium-keys", "firefox-touch", "firefox-keys"])
def come(request):
    """Gives a new visitor at an address."""
    touches, tabs = request.param.endswith("touch"), []
    size, is_firefox = PHONE if touches else LAPTOP, request.param.startswith("firefox")
    opener = request.getfixturevalue("firefox" if is_firefox else "visit")

    def visitor(url):
        if is_firefox:
            tabs.append(tab := FirefoxTab(opener, size))
            tab.go(url)
            return Visitor(tab, touches)
        viewport = {"width": size[0], "height": size[1]}
        return Visitor(ChromiumTab(opener(url, viewport=viewport, has_touch=touches)), touches)

    yield visitor
    for tab in tabs:
        tab.close()
    assert not is_firefox or opener.faults == []


def test_a_lesson_and_a_puzzle(server, come):
    visitor = come(server.url)
    visitor.use("Learn")
    visitor.sees("#task", LESSONS[0].title)
    for action in LESSONS[0].solution.split():
        visitor.play(action)
    visitor.use("Next lesson")
    visitor.sees("#task", LESSONS[1].title)
    visitor.use("tactrics")
    visitor.sees("#to-learn", "1 lesson done")
    visitor.use("Puzzles")
    visitor.sees("#task", "Win in this turn")
    shown = "[...document.querySelectorAll('.router')].map((r) => r.dataset.cell + r.textContent)"
    routers = set(visitor.read(shown))
    (action,) = next(
        puzzle.solution
        for puzzle in book()
        if routers == {f"{cell}{'AB'[s]}" for s in (0, 1) for cell in puzzle.start.routers(s)}
        and (puzzle.kind, puzzle.grade) == ("win", 1)
        and visitor.has("#task", f"You are {'AB'[puzzle.start.mover]}.")
    )
    visitor.play(str(action))
    visitor.sees("#status", "Solved!")
    visitor.sees("#streak", "Streak: 1")


def test_a_hint_fails_a_puzzle_at_once(server, visit):
    visitor = Visitor(ChromiumTab(visit(f"{server.url}puzzles")), False)
    visitor.use("The puzzle of the day")
    visitor.sees("#task", "The puzzle of the day")
    visitor.use("Hint")
    until(lambda: visitor.read("localStorage['tactrics/1/progress'] ?? null"))
    kept = visitor.read(PROFILE)
    assert (kept["streak"], len(kept["spoilt"]), bool(kept["daily"])) == (0, 1, True)


@pytest.mark.parametrize(("house", "held"), [("controllers=3", "33"), ("controllers=each", "11")])
def test_the_editor_keeps_the_house_and_standoff_rules(server, visit, house, held):
    start = tx.Position.start(minority="action", house=house)
    page = visit(f"{server.url}analysis?{urlencode({'position': start, 'standoff': 'draw:7'})}")
    page.get_by_role("link", name="Edit the position").click()
    page.locator("#side").get_by_label("Minority rule").select_option("turn")
    page.wait_for_url(f"**turn%3A{held}**")
    page.get_by_role("link", name="Play", exact=True).click()
    until(lambda: page.locator("#setup [name=standoff]").input_value() == "draw")
    assert page.locator("#setup [name=rounds]").input_value() == "7"


@pytest.mark.parametrize(
    ("system", "chosen", "cell"),
    [
        ("light", "", "#f1e5cc"),
        ("dark", "", "#626b7a"),
        ("dark", "light", "#f1e5cc"),
        ("light", "dark", "#626b7a"),
    ],
)
def test_both_themes_do_without_what_older_safaris_lack(server, visit, system, chosen, cell):
    page = visit(f"{server.url}analysis", color_scheme=system)
    page.wait_for_selector("#board .router")
    page.evaluate(f"document.documentElement.dataset.theme = '{chosen}'")
    colour = "getComputedStyle(document.getElementById('board')).getPropertyValue('--cell')"
    assert page.evaluate(colour).strip() == cell


def test_sound_is_started_within_a_gesture(server, visit):
    page = visit(f"{server.url}learn")
    page.wait_for_selector("#task")
    page.evaluate("""() => {
        Object.defineProperty(AudioContext.prototype, "state", { get: () => "suspended" });
        AudioContext.prototype.resume = async () => (window.resumedIn = window.event?.type);
    }""")
    page.click("#task")
    assert page.evaluate("window.resumedIn") == "click"


def test_a_rated_game_and_its_review(server, come):
    visitor = come(server.url)
    visitor.use("Play the computer")
    visitor.sees("#status", "Your turn")
    assert visitor.read("document.title").startswith("Your turn")
    if visitor.touches:
        visitor.use("", "#board [data-way='1']")
        visitor.sees("#moves button")
        assert visitor.taps == 2
        visitor.use("Undo")
        visitor.sees("#status", "Your turn")
    while not (game := visitor.game(server)).outcome:
        # Two turns go the wrong way, so that the review has a fault to find.
        legal = game.position.legal_actions()
        worst = max(legal, key=lambda action: tx.distance(game.position.play(action), 0))
        is_careless = game.turns_played in (2, 4)
        turn = [worst] if is_careless else tx.make_bot("greedy", 1).choose(game)
        visitor.finish_turn(server, turn)
        visitor.awaited_game(server)
    visitor.sees("#rated", "(+" if game.winner == 0 else "(-")
    visitor.use("Review")
    visitor.sees("#review h3", "Turning points")
    until(lambda: not visitor.has("#review h2", "Reviewing"))
    visitor.use("gave away")
    visitor.use("Try it")
    visitor.sees("#task", "In the game")
    for action in visitor.read(
        "JSON.parse(sessionStorage['tactrics/1/retry']).mistake.better"
    ).split():
        visitor.play(action)
    visitor.sees("#status", "Well found!")
    visitor.use("Back to the review")
    visitor.sees("#review .graph")
    assert len(visitor.read(f"{PROFILE}.history")) == 1


def test_three_friends_by_invitation_play_on_after_a_resignation(server, come):
    _, made = server.ask("tables", {"seats": ["human"] * 3, "invite": True})
    host = come(f"{server.url}t/{made['table']}#{made['tokens'][0]}")
    guests = []
    for name in (NAME, "Cy"):
        guests.append(guest := come(f"{server.url}t/{made['table']}#join-{made['invitation']}"))
        guest.sees("h1", "invite")
        guest.type(name)
        guest.use("Take a seat")
        guest.sees("#seats b", name)
    host.sees("#seats b", NAME)
    host.sees("#status", "Your turn")
    host.finish_turn(server, [tx.Action("h+")])
    guests[0].sees("#status", "Your turn")
    guests[0].use_extra("Resign")
    guests[0].use("Yes, resign")
    for person in (host, guests[1]):
        person.sees("#question", f"{NAME} (B) has left")
        person.use("Play on")
    guests[1].sees("#status", "Your turn")
    game = host.game(server)
    assert not game.outcome
    assert NAME in game.tags["Replaced"]


def test_a_game_from_an_even_start_is_played_saved_reviewed_and_played_from_the_other_side(
    server, visit
):
    page = visit(f"{server.url}new")
    page.get_by_label("Player of seat B").select_option("level3")
    page.locator("#setup [name=rules]").select_option("tournament")
    assert page.locator("#setup [name=opening]").input_value() == "even"
    page.get_by_role("button", name="Create the table").click()
    visitor = Visitor(ChromiumTab(page), False)
    visitor.sees("#rules", "Even start (ours)")
    visitor.awaited_game(server)
    while not (game := visitor.game(server)).outcome:
        visitor.finish_turn(server, tx.make_bot("greedy", 1).choose(game))
        visitor.awaited_game(server)
    assert game.start in tx.openings(2000, house="tournament")
    assert game.tags["EvenStart"] == "yes"
    first = page.url
    visitor.use("Review")
    visitor.sees("#review .graph")
    visitor.use("Rematch")
    page.wait_for_url(lambda url: url != first)
    second = visitor.game(server)
    assert (second.start, second.names) == (game.start, game.names[::-1])
