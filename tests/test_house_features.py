"""Everything plays house rules, and everything stored keeps them."""

import json
from pathlib import Path

import numpy as np
import pytest
import tactrics as tx
from support import COMMAND, DATA, after, played_out, run, run_json
from tactrics import reference, report, selfplay
from tactrics.env import BatchEnv, States

MIXES = [
    (2, "off", "tournament"),
    (2, "action", "goal=5,majority=strict,actions=2,controllers=each"),
    (3, "turn", "goal=4,majority=none,safe=on,opening=4,controllers=3"),
    (1, "off", "goal=4,actions=1"),
]
BOTS = ["random", "quick", "greedy", "level3", "search:nodes=200", "search:depth=1,eval=rulebook"]
each_mix = pytest.mark.parametrize(("players", "minority", "house"), MIXES)


@each_mix
@pytest.mark.parametrize("bot", BOTS)
def test_stored_self_play_is_legal_in_the_reference(players, minority, house, bot):
    start = tx.Position.start(players, minority, house=house)
    selfplay.run(3, bot, start=start, max_turns=40, out="run")
    for game in selfplay.Dataset("run"):
        end = after(reference.Position.parse(str(start)), map(str, game.actions))
        assert (game.start.house, str(end)) == (start.house, str(game.position))
        assert end.winner == game.winner


def test_random_games_in_lanes_are_those_played_one_by_one():
    for standoff in ("off", "draw:1000"):
        selfplay.run(40, "random", house="goal=3,safe=on", standoff=standoff, out=standoff[:3])
    lanes, single = ([game.actions for game in selfplay.Dataset(name)] for name in ("off", "dra"))
    assert lanes == single
    assert any(game.winner is not None for game in selfplay.Dataset("off"))


def test_a_report_names_the_house_rules():
    start = tx.Position.start(minority="action", house="goal=4,controllers=each")
    selfplay.run(20, "greedy", start=start, out="run")
    assert "house rules goal=4,controllers=each" in run("report", "run").stdout
    assert sum(count["games"] for count in report.measure("run").controllers[0]) == 20
    with pytest.raises(tx.DataError):
        selfplay.run(20, "greedy", start=tx.Position.start(minority="action"), out="run")


@each_mix
def test_environments_step_as_positions_do(players, minority, house):
    env, rng = BatchEnv(4, players, 0, minority=minority, house=house), np.random.default_rng(0)
    step = env.reset()
    for _ in range(60):
        before, actions = env.position(0), (rng.random(step.legal.shape) + step.legal).argmax(1)
        step = env.step(actions)
        assert env.final_position(0) == before.play(actions[0])
        again = States.from_observations(step.observation, house=house)
        assert (again.legal == step.legal).all()


def test_openspiel_can_read_its_own_string():
    import pyspiel
    import tactrics.env.openspiel

    game = pyspiel.load_game("tactrics_crossing", {"house": "goal=4,safe=on"})
    assert pyspiel.load_game(str(game)).start == tactrics.Position.start(house="goal=4,safe=on")


def test_records_spell_the_rules_out():
    game = played_out(tx.Position.start(house="tournament"), "greedy")
    assert f'[House "{reference.TOURNAMENT}"]' in str(game)
    assert "Position" not in str(game)
    assert tx.Game.parse(str(game)).position == game.position
    assert tx.Game.parse('[house "Tournament"]\n1. i+').start == game.start


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ('[House "goal=9"]', "line 1: house rules: goal must be"),
        ('[House "komi=2"]', "line 1: house rules: komi needs"),
        (f'[House "goal=4"]\n[Position "{tx.Position.start()}"]', "Position has no house rules"),
    ],
)
def test_a_record_with_bad_house_rules_is_refused(tags, cause):
    with pytest.raises(tx.NotationError, match=cause):
        tx.Game.parse(f"{tags}\n1. i+")


@pytest.mark.parametrize("value", ["Lister", "tempo=5", ""])
def test_an_older_record_keeps_a_house_tag_of_its_own(value):
    game = tx.Game.parse(str(tx.Game.parse(f'[Format "2"]\n[House "{value}"]\n1. i+')))
    assert (game.start.house, game.tags["House"]) == ("", value)


def test_commands_take_the_flag():
    start = tx.Position.start(1, house="goal=4")
    assert len(run_json("solve", "--house", "goal=4")["actions"]) == tx.distance(start) < 24
    assert run_json("perft", "1", "--house", "majority=strict", "--preset", "fair2")["count"] > 0
    assert "House rules: komi=2" in run("show", "--house", "komi=2").stdout
    assert run_json("match", "greedy", "quick", "--games", "2", "--house", "komi=2")
    for words in (["selfplay", "--house", "komi=2"], ["show", start, "--house", "goal=5"]):
        assert run(*words).returncode == 2


def test_the_engine_has_an_option():
    script = "ugi\nsetoption name House value goal=4,opening=3\nposition startpos\ngo nodes 300\n"
    lines = run("engine", input=script).stdout.splitlines()
    assert "option name House type string default <empty>" in lines
    assert len(lines[-1].split()[1].split(",")) == 3
    program = f"ugi:{' '.join(COMMAND)} engine"
    played = tx.match([program, "quick"], 2, house="goal=4,safe=on,komi=1", clock="2+0.02")
    assert played.standings[0].forfeited == 0


def test_a_network_plays_only_the_rules_that_it_was_made_for():
    tx.train("old.tnn", games=20)
    tx.train("new.tnn", games=20, house="goal=5", network="old.tnn")
    assert tx.make_bot("search:nodes=50,net=new.tnn").choose(tx.Position.start(house="goal=5"))
    for file, house, cause in [
        ("new.tnn", "", "trained for the house rules goal=5, not for the rulebook"),
        ("new.tnn", "goal=4", "not for the house rules goal=4"),
        ("old.tnn", "goal=5", "trained for the rulebook"),
    ]:
        with pytest.raises(tx.TactricsError, match=cause):
            tx.make_bot(f"search:nodes=50,net={file}").choose(tx.Position.start(house=house))


def test_a_network_of_version_3_opens():
    assert (DATA / "network-3.tnn").read_bytes()[8] == 3
    bot = tx.make_bot(f"search:nodes=50,net={DATA / 'network-3.tnn'}")
    assert bot.choose(tx.Position.start(house="goal=5"))


@pytest.mark.parametrize(
    ("house", "players"),
    [
        ("goal=5", 2),
        ("goal=4", 2),
        ("goal=4,majority=strict", 2),
        ("goal=4,majority=none", 2),
        ("goal=3", 3),
    ],
)
def test_the_search_gains_by_knowing_the_house_rules(house, players):
    start = tx.Position.start(players, house=house)
    scores = [
        tx.match(["search:nodes=200", f"search:nodes=200,eval={other}"], 60, start=start)
        .standings[0]
        .score
        for other in ("hand", "rulebook")
    ]
    assert all(score.high > 1 / players for score in scores)
    assert any(score.low > 1 / players for score in scores)


def test_house_rules_leave_the_levels_in_order():
    assert tx.match(["expert", "strong"], 20, house="goal=5").standings[0].score.low > 0.5


VARY = {"goal": [4, 6], "safe": ["off", "on"]}


def test_balance_compares_rules_and_resumes():
    asked = {"bots": "search:nodes=30,eval=rulebook", "vary": VARY, "games": 16, "out": "b.json"}
    found = tx.balance(**asked)
    homes = {setup.house: setup.trials[-1].home for setup in found.setups}
    assert homes.keys() == {"", "goal=4", "safe=on", "goal=4,safe=on"}
    assert homes["goal=4,safe=on"].low > homes[""].high
    assert found.setups[0].house.startswith("goal=4")
    for setup in found.setups:
        for figure in (setup.skill, setup.trials[-1].length, setup.trials[-1].lead_changes):
            assert figure.low <= figure.value <= figure.high > figure.low
    again = tx.balance(**asked)
    assert (again.setups, again.resumed) == (found.setups, found.games)
    with pytest.raises(tx.DataError, match="vary"):
        tx.balance(**asked | {"vary": {"goal": [4]}})


def test_the_command_races_candidates_and_draws_them():
    words = "--vary goal=4,6 --vary actions=1,2,3 opening=1,2 --games 30 --bots quick --plot b.png"
    found = run_json("balance", *words.split(), timeout=600)["setups"]
    assert len(found) == 10  # An opening of 2 needs two actions.
    assert [setup["is_confirmed"] for setup in found] == [True] * 8 + [False] * 2
    assert {"home", "length", "lead_changes", "skill", "shares", "house"} <= found[-1].keys()
    assert json.dumps(found, allow_nan=False)
    assert Path("b.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--vary goal=4,7", "goal must be 3, 4, 5 or 6"),
        ("--vary tempo=1", "vary takes goal"),
        ("--vary goal", "as in goal=4,5,6"),
        ("--vary controllers=1,2", "needs a minority rule"),
        ("--vary minority=off,turn --minority turn", "both set and varied"),
        ("--vary goal=4,5 --house goal=3", "both set and varied"),
        ("--plot b.png", "needs --vary"),
        ("--vary goal=4 --plot b.doc", "ends in .png"),
        ("--vary goal=4 --plot nowhere/b.png", "nowhere"),
    ],
)
def test_balance_refuses_at_once_what_it_cannot_compare(words, cause):
    done = run("balance", *words.split())
    assert (done.returncode, done.stdout, cause in done.stderr) == (2, "", True), done.stderr
