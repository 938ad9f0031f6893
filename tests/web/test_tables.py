"""What people can do at a served table."""

from pathlib import Path

import pytest
import tactrics as tx

DATA = Path(__file__).parents[1] / "data"


def test_everybody_sees_an_action_and_its_undoing(server):
    table, ada, ben = server.seated(names=["Ada", "Ben"])
    watcher = server.sit(table)
    assert set(ada.state["legal"]) == set(map(str, tx.Position.start().legal_actions()))
    ada.does("play", action="i+")
    assert (ben.actions, watcher.actions, ben.state["in_hand"]) == ("i+", "i+", 0)
    ada.does("undo")
    ada.turn("h-")
    assert (watcher.actions, watcher.state["in_hand"], watcher.state["watchers"]) == ("h-", 1, 1)
    assert tx.Game.parse(server.record(table)).names == ["Ada", "Ben"]


def test_a_seat_acts_only_in_its_turn_and_within_the_rules(server):
    table, ada, ben = server.seated()
    assert "turn" in ben.tries("play", action="l+")
    assert "router" in ada.tries("play", action="l+")
    assert ada.tries("play", action="z?")
    assert "watching" in server.sit(table).tries("play", action="h+")
    ada.turn("i+")
    assert "take-back" in ben.tries("undo")
    assert ada.tries("undo")
    assert ada.actions == "i+"


def test_a_command_sent_twice_is_played_once(server):
    table, ada, ben = server.seated()
    ada.turn("i+")
    ben.does("play", action="k+", n=1)
    ben.does("play", action="k+", n=1)
    server.sit(table, ben.token).does("play", action="k+", n=1)
    assert ada.actions == "i+ k+"
    assert "number 2" in ben.tries("play", action="k+", n=5)


def test_a_draw_needs_every_seat(server):
    table, ada, ben, cy = server.seated(seats=["human"] * 3)
    ada.does("offer-draw")
    assert ada.tries("answer-draw", accept=True)
    ben.does("answer-draw", accept=False)
    assert "declines" in ada.sync()["notice"]
    assert "already" in ada.tries("offer-draw")
    ben.does("offer-draw")
    ada.does("answer-draw", accept=True)
    assert ada.state["outcome"] is None
    cy.does("answer-draw", accept=True)
    assert tx.Game.parse(server.record(table)).outcome.is_draw


def test_a_take_back_returns_to_the_askers_last_turn(server):
    _, ada, ben = server.seated()
    assert "no turn" in ada.tries("offer-take-back")
    ada.turn("i+")
    ben.turn("k+ k+")
    ada.does("play", action="h+")
    ben.does("offer-take-back")
    ada.does("answer-take-back", accept=True)
    assert (ben.actions, ben.state["in_hand"]) == ("i+", 1)


def test_an_offer_lapses_when_the_other_plays_on(server):
    _, ada, ben = server.seated()
    ada.does("offer-draw")
    ada.turn("i+")
    assert ben.sync()["offer"] == {"kind": "draw", "seat": 0, "undecided": [1]}
    ben.turn("k+")
    assert "No such offer" in ben.tries("answer-draw", accept=True)


def test_the_loser_starts_the_rematch(server):
    _, ada, ben = server.seated(names=["Ada", "Ben"], standoff="draw:7", clock="60+1")
    assert ada.tries("rematch")
    ben.does("resign")
    ada.does("rematch")
    assert (ada.state["outcome"]["winner"], ada.state["next"]) == (0, None)
    ben.does("rematch")
    again = server.sit(ben.state["next"], ben.token)
    assert [again.welcome[key] for key in ("seat", "standoff", "clock")] == [0, "draw:7", "60+1"]
    assert [seat["name"] for seat in again.state["seats"]] == ["Ben", "Ada"]


def test_a_clock_runs_from_the_second_round_and_ends_the_game(server):
    table, ada, ben = server.seated(clock="0.3+0")
    ada.turn("i+")
    assert ada.state["time"] == {"seconds": [0.3, 0.3], "increment": 0, "ticking": None}
    ben.turn("k+")
    outcome = ben.wait(lambda state: state["outcome"])["outcome"]
    assert (outcome["winner"], ben.state["time"]["seconds"]) == (1, [0, 0.3])
    assert "on time" in tx.Game.parse(server.record(table)).tags["Termination"]


def test_only_a_confirmed_turn_earns_the_increment(server):
    _, ada, ben = server.seated(clock="1000+500")
    ada.turn("i+")
    ben.turn("k+")
    for _ in range(2):
        for _ in range(3):
            ada.does("play", action="h+")
        for _ in range(3):
            ada.does("undo")
    assert ada.state["time"]["seconds"][0] < 1000
    ada.turn("h+")
    assert 1400 < ada.state["time"]["seconds"][0] < 1500


@pytest.mark.parametrize("variant", ["crossing", "advanced"])
def test_a_level_replies_agrees_to_a_take_back_and_answers_a_draw(server, variant):
    _, ada = server.seated(seats=["human", "level5"], variant=variant)
    ada.turn("i+")
    ada.wait(lambda state: state["turn"] == 3)
    ada.does("offer-take-back")
    assert ada.actions == ""
    ada.does("offer-draw")
    assert "declines" in ada.wait(lambda state: not state["offer"])["notice"]


def test_levels_play_each_other_while_somebody_watches(server):
    table, _ = server.table(seats=["casual", "club"], max_turns=2)
    assert server.sit(table).wait(lambda state: state["outcome"])["outcome"]["reason"] == "cap"


def test_a_game_is_reviewed_only_once_it_is_over(server):
    table, ada, ben = server.seated()
    ada.turn("i+")
    ben.turn("k+ k+")
    ada.say("review")
    assert "over" in ada.hear("refused")["why"]
    ada.does("resign")
    ada.say("review")
    while not (review := ada.hear("review"))["is_complete"]:
        pass
    assert [chances[-1] for chances in review["chances"]] == [0, 1]
    later = server.sit(table)
    later.say("review")
    assert later.hear("review") == review


@pytest.mark.parametrize("name", ["format-1.tgn", "format-2.tgn", "advanced.tgn"])
def test_a_record_opens_whole_and_never_goes_on(server, name):
    games = list(tx.read_games(DATA / name))
    typed = (DATA / name).read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig")
    if len(games) > 1:
        assert len(server.ask("records", typed)[1]["games"]) == len(games)
    _, made = server.ask(f"records?game={len(games)}", typed)
    watcher = server.sit(made["table"])
    assert watcher.actions == " ".join(map(str, games[-1].actions))
    assert (watcher.state["in_hand"], server.record(made["table"])) == (None, str(games[-1]))


@pytest.mark.parametrize(
    ("setup", "start"),
    [
        ({"preset": "fair3", "minority": "turn"}, tx.preset("fair3", "turn")),
        ({"starts": "bd", "targets": "rp"}, tx.Position.start(starts="bd", targets="rp")),
        ({"seats": ["human"] * 6, "variant": "advanced"}, tx.Position.start(6, variant="advanced")),
        ({"position": str(after := tx.Position.start().play("i+"))}, after),
    ],
)
def test_any_set_up(server, setup, start):
    assert server.seated(**setup)[1].welcome["start"] == str(start)
