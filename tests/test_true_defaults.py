"""With no option set, no figure misleads."""

import re
import resource
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pyspiel
import pytest
import tactrics as tx
import tactrics.env.gymnasium
import tactrics.env.openspiel
from support import DATA, run, run_json
from tactrics import selfplay
from tactrics.env import BatchEnv, pettingzoo

HELD = "......./........./BB.B...A..A/AB....A..AB/.......AB/....... lh 102 0 off"


@pytest.mark.parametrize("bot", ["search:nodes=200", "strong", "level10"])
def test_no_bot_gives_up_unless_asked_to(bot):
    assert selfplay.run(4, bot, max_turns=90).yielded == 0


def test_games_won_after_a_bot_gave_up_are_counted_apart():
    flags = ["selfplay", "--games", 6, "--bots", "search:nodes=200,patience=10"]
    summary = run_json(*flags)
    assert sum(summary["yielded_wins"]) == summary["yielded"] > 0
    row = next(line for line in run(*flags).stdout.splitlines() if line.startswith("A "))
    given = summary["yielded_wins"][0]
    assert list(map(int, row.split()[2:4])) == [summary["wins"][0] - given, given]
    result = tx.match(["search:nodes=200,patience=5", "level10"], 4, standoff="off")
    assert result.standings[1].yielded_wins > 0 == result.standings[0].yielded_wins


def test_self_play_keeps_the_rulebook_and_says_first_when_most_games_were_unfinished():
    lines = run("selfplay", "--games", 20, "--bots", "level8", "--out", "run").stdout.splitlines()
    assert re.fullmatch(r"\d+ of 20 games were unfinished.*--standoff nearest:10.*", lines[0])
    assert any("of all turns went on unfinished games" in line for line in lines)
    assert lines[0] in run("report", "run").stdout.splitlines()[0]
    assert selfplay.Dataset("run").settings.standoff == "off"
    assert "unfinished at" not in run("selfplay", "--games", 20).stdout


def test_a_match_is_under_the_rule_of_the_ladder_and_says_so():
    assert tx.match(["club", "level6"], 40).standings[0].score.high < 0.3
    for bots in (["greedy", "random"], ["greedy", "random", "level5"]):
        printed = run("match", *bots, "--games", 4).stdout
        assert "nearest:10" in printed.splitlines()[0]
        assert not re.search(r"\binf\b|\bnan\b", printed)
    printed = run("match", "quick", "greedy", "--games", 2, "--standoff", "off").stdout
    assert "the rulebook" in printed.splitlines()[0]


@pytest.mark.parametrize("standoff", ["off", "draw:10"])
def test_a_review_shows_who_is_ahead_and_where_the_game_turned(standoff):
    game, bots = tx.Game(standoff=standoff), [tx.make_bot(n, 1) for n in ("level2", "level10")]
    while not game.outcome and game.turns_played < 26:
        for action in bots[game.position.mover].choose(game):
            game.play(action)
    game.save("game.tgn")
    (found,) = run_json("analyse", "game.tgn", "--bot", "search:nodes=2000")["games"]
    chances = [turn["played"]["chance"] for turn in found["turns"]]
    assert sum(abs(chance - 0.5) < 0.02 for chance in chances) < len(chances) / 3
    printed = run("analyse", "game.tgn", "--bot", "search:nodes=2000").stdout
    assert "B ahead" in printed
    assert f"The game turned in turn {found['turning_point']}, where A" in printed


def test_a_draw_by_holding_is_called_that():
    assert "only a draw by holding" in run("analyse", HELD, "--bot", "expert").stdout
    assert not tx.analyse(tx.Position.start(), "expert").is_held
    assert not tx.analyse(tx.Game(tx.Position(HELD), standoff="nearest:10"), "expert").is_held
    leads = [line.lead for line in tx.analyse(tx.Position.start(), "expert", lines=8).lines]
    assert max(leads) - min(leads) > 0.1


def broken(states):
    return 1 / 0


class Broken:
    choose = staticmethod(broken)


@pytest.mark.parametrize("bot", [broken, Broken()])
def test_a_fault_in_this_process_is_that_error(bot):
    for play in (lambda: tx.match([bot, "quick"], 40), lambda: selfplay.run(2, [bot, "quick"])):
        with pytest.raises(tx.BotError, match="ZeroDivisionError") as raised:
            play()
        assert isinstance(raised.value.__cause__, ZeroDivisionError)


def test_a_programs_forfeits_are_counted_apart_with_their_cause():
    bots = [f"ugi:{sys.executable} -c exit(3)", "quick"]
    result = tx.match(bots, 4)
    standing = result.standings[1]
    assert (standing.wins, standing.forfeited, standing.sets) == (0, 4, 0)
    printed = run("match", *bots, "--games", 4).stdout
    assert "and 3 more" in printed
    assert "ended" in printed
    assert "no score" in printed


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("match search:patience=5 quick", "patience has no effect"),
        ("selfplay --bots search:patience=5 --standoff draw:5", "patience has no effect"),
        ("analyse --bot search:patience=5", "patience has no effect"),
        ("play --seats human search:riders=off", "riders=off has no effect"),
        ("selfplay --threads 2 --scheduler tcp://127.0.0.1:1", "threads has no effect"),
    ],
)
def test_an_option_without_effect_is_refused(words, cause):
    done = run(*words.split())
    assert (done.returncode, cause in done.stderr) == (2, True)


def test_train_never_ignores_what_it_is_to_start_from():
    selfplay.run(4, out="run")
    tx.train("own.tnn", games=2)
    before = Path("own.tnn").read_bytes()
    for source in ({"network": DATA / "network-1.tnn"}, {"data": "run"}):
        with pytest.raises(tx.DataError, match="was not begun with this --"):
            tx.train("own.tnn", games=4, **source)
    assert Path("own.tnn").read_bytes() == before
    assert tx.train("studied.tnn", games=2, data="run").games == 2
    assert tx.train("studied.tnn", games=4, data="run").resumed == 2


@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("rules", [{"max_turns": 6}, {"standoff": "draw:1"}, {}])
def test_every_last_observation_is_the_learners_view(players, rules):
    def check(observation, seat, position):
        assert observation[74 * players + 4] == seat
        assert tuple(np.flatnonzero(observation[:54])) == position.routers(seat)

    for seat in range(players):
        env = gymnasium.make("tactrics/Crossing-v0", players=players, seat=seat, **rules).unwrapped
        info, is_over = env.reset(seed=0)[1], False
        while not is_over:
            seen, _, *ends, info = env.step(np.flatnonzero(info["action_mask"])[-1])
            is_over = any(ends)
        check(seen, seat, env._env.final_position(0))
        batch = BatchEnv(1, players, 0, opponent="quick", seat=seat, **rules)
        step = batch.reset()
        while not batch.outcome(0):
            step = batch.step(step.legal.argmax(1))
        check(step.final_observation[0], seat, batch.final_position(0))

    zoo = pettingzoo.env(players=players, **rules)
    zoo.reset(seed=0)
    for agent in zoo.agent_iter():
        seen, _, *ends, _ = zoo.last()
        if any(ends):
            check(seen["observation"], int(agent[-1]), zoo.unwrapped._env.final_position(0))
        zoo.step(None if any(ends) else seen["action_mask"].argmax())
    game = pyspiel.load_game("tactrics_crossing", {"players": players, **rules})
    state = pyspiel.load_game(str(game)).new_initial_state()
    while not state.is_terminal():
        state.apply_action(state.legal_actions()[0])
    for seat in range(players):
        check(np.array(state.observation_tensor(seat)), seat, state.position)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to this limit")
@pytest.mark.parametrize(
    "words",
    [
        "selfplay --games 100000 --bots greedy --threads 1000",
        "selfplay --games 400 --bots level10 --threads 100",
        "match quick greedy --games 2000 --threads 1000",
        "analyse --bot search:nodes=9000,threads=400",
        "analyse --bot search:nodes=9000,mb=4096",
        "balance --bots quick --threads 1000",
    ],
)
def test_what_the_system_refuses_is_an_error(words):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))

    done = run(*words.split(), preexec_fn=limit, env={"OPENBLAS_NUM_THREADS": "1"})
    assert (done.returncode, "the system refuses" in done.stderr) == (1, True), done.stderr
