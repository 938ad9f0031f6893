"""Who sits at a table: people at one device, a friend with days to think, the owner's own bots."""

from pathlib import Path

import pytest
import tactrics as tx
from support import middle, run

AGENT = """
class Agent:
    def choose(self, game):
        return [game.position.legal_actions()[0], "end"]
"""


def test_people_at_one_device_play_all_seats_with_one_token(server):
    table, tokens = server.table(seats=["human"] * 3, shared=True)
    client = server.sit(table, tokens[0])
    for seat in (0, 1):
        assert client.sync()["acting"] == seat
        action = tx.Game.parse(server.record(table)).position.legal_actions()[0]
        client.turn(str(action))
    assert client.sync()["acting"] == 2
    assert tx.Game.parse(server.record(table)).turns_played == 2


def test_a_table_can_give_days_for_each_turn(server):
    table, ada, ben = server.seated(days=3, names=["Ada", "Ben"], house="tournament")
    ada.turn("i+")
    ben.turn("k+ k+")
    (summary,) = server.ask("summaries", {"tables": [table]})[1]["tables"]
    assert (summary["host"], summary["in_hand"]) == ("Ada", 0)
    assert summary["time_left"] in ("3 days", "2 days")
    assert "safe" in summary["rules"]
    status, refusal = server.ask("tables", {"days": 3, "clock": "60+1"})
    assert (status, "clock" in refusal["error"]) == (400, True)


def test_a_stalled_game_against_the_computer_is_ended_in_one_step(server):
    rows = "......./........./BB.B...A..A/AB....A..AB/.......AB/......."
    table, you = server.seated(seats=["human", "level10"], position=f"{rows} lh 101 0 off")
    assert "stalled" in you.tries("end-stall")
    holder = tx.make_bot("level10", 1)
    while not you.wait(lambda state: state["in_hand"] == 0)["stall"]:
        game = tx.Game.parse(server.record(table))
        you.turn(" ".join(str(action) for action in holder.choose(game) if action.tower))
        you.sync()
    leader = tx.Game.parse(server.record(table)).leader
    you.does("end-stall", by_nearest=True)
    assert tx.Game.parse(server.record(table)).winner == leader


def test_between_people_a_stall_is_not_ended_by_one_of_them(server):
    start = middle("AAA.....BBB/AAA.....BBB", "lh 5 0 off")
    _, *people = server.seated(position=str(start))
    for turn in range(30):
        people[turn % 2].sync()
        people[turn % 2].turn("hl"[turn % 2] + "+")
    people[0].sync()
    assert "against the computer" in people[0].tries("end-stall", by_nearest=True)


def test_the_owners_bot_plays_and_visitors_see_only_its_name(serve, monkeypatch):
    Path("agent.py").write_text(AGENT)
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    server = serve("--bot", "Ada=py:agent:Agent")
    assert [bot["name"] for bot in server.ask("options")[1]["hosted"]] == ["Ada"]
    table, you = server.seated(seats=["human", "bot:Ada"])
    you.turn("i+")
    you.wait(lambda state: state["in_hand"] == 0 and len(you.steps) > 2)
    assert "agent" not in server.record(table) + str(you.heard) + str(server.ask("options"))
    for who in ("py:agent:Agent", "bot:py:agent:Agent", "bot:Bob", "search:eval=agent.py"):
        assert server.ask("tables", {"seats": ["human", who]})[0] == 400


@pytest.mark.parametrize(
    ("bots", "cause"),
    [
        (["Ada"], "NAME=BOT"),
        (["<b>=quick"], "NAME=BOT"),
        (["Ada=nobody"], "nobody"),
        (["Ada=quick", "Ada=greedy"], "twice"),
    ],
)
def test_a_bot_that_cannot_be_seated_stops_the_server_from_starting(bots, cause):
    done = run("serve", "--port", 0, *(word for bot in bots for word in ("--bot", bot)))
    assert (done.returncode, cause in done.stderr) == (2, True)
