"""Batched policies as bots, and many starts."""

import pickle
from pathlib import Path

import numpy as np
import pytest
import tactrics as tx
from tactrics import selfplay
from tactrics.cli import main
from tactrics.env import BatchEnv

STARTS = [tx.Position.start(), tx.Position.start(starts="hc"), tx.Position.start(2, "turn")]


class Racer:
    """Prefers the actions that bring it nearer to home."""

    name, version = "racer", 1

    def __init__(self):
        self.sizes = []

    def __call__(self, states):
        self.sizes.append(len(states))
        parents, actions, children = states.children()
        seat = (states.mover[parents] - children.mover) % states.players
        gain = states.distances[parents, 0] - children.distances[np.arange(len(seat)), seat] * 1.0
        weights = np.zeros((len(states), 39))
        weights[parents, actions] = 100.0**gain
        return weights


def first_legal(states):
    return states.legal.argmax(axis=1)


def actions(folder):
    return [game.actions for game in selfplay.Dataset(folder)]


@pytest.mark.parametrize("other", ["quick", "random", first_legal])
def test_a_policys_games_are_stored_and_do_not_depend_on_the_flight(other):
    wide, options = Racer(), {"max_turns": 40, "epsilon": 0.05, "random_turns": 1, "start": STARTS}
    summary = selfplay.run(30, [wide, other], out="wide", **options)
    selfplay.run(11, [narrow := Racer(), other], out="narrow", in_flight=4, **options)
    selfplay.run(30, [narrow, other], out="narrow", in_flight=4, **options)
    assert (max(wide.sizes), max(narrow.sizes)) == (30, 4)
    assert actions("wide") == actions("narrow")
    assert selfplay.run(30, [wide, other], **options).actions == summary.actions
    assert summary.settings.bots[0] == "racer@1"


def test_a_policy_plays_beside_a_bot_with_choose():
    summary = selfplay.run(3, [Racer(), tx.make_bot("random", 1)])
    assert summary.wins[0] >= 2


def test_a_match_asks_a_policy_about_many_games_at_once():
    result = tx.match([racer := Racer(), "random"], 40, out="games.tgn")
    assert result.standings[0].wins > 30
    assert max(racer.sizes) >= 20
    alone = tx.match([Racer(), "random"], 6, clock="100+1", out="alone.tgn")
    assert not alone.forfeits
    pairs = zip(tx.read_games("games.tgn"), tx.read_games("alone.tgn"), strict=False)
    assert all(ours.actions == theirs.actions for ours, theirs in pairs)


def test_a_policy_is_an_opponent():
    env = BatchEnv(16, seed=0, opponent=first_legal, seat=1, max_turns=9)
    step = env.reset()
    for _ in range(40):
        step = env.step(step.legal.argmax(axis=1))
        assert set(step.mover) == {1}
    assert pickle.loads(pickle.dumps(env)).position(3) == env.position(3)


def test_a_policy_is_found_by_name(capsys):
    Path("mine.py").write_text(
        "def plain(states): return states.legal\n"
        "def made(seed): return plain\n"
        "class Net:\n    def __call__(self, states): return states.legal\n"
    )
    for name in ("py:mine:plain", "py:mine:made", "py:mine:Net"):
        assert main(["selfplay", "--games", "5", "--bots", name, "--in-flight", "2"]) == 0
        assert "5 distinct" in capsys.readouterr().out
        assert len(tx.make_bot(name, 0).choose(tx.Position.start())) == 1


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (lambda s: 1 / 0, "ZeroDivisionError"),
        (lambda s: np.zeros(len(s), int), "a\\+"),
        (lambda s: np.full(len(s), -1), "not -1"),
        (lambda s: np.zeros(len(s)), "float64"),
        (lambda s: None, "action ids"),
        (lambda s: s.legal[:, :5], "shape"),
        (lambda s: s.legal * np.nan, "finite"),
        (lambda s: ~s.legal, "above 0"),
    ],
)
def test_a_policys_fault_is_named_wherever_it_plays(policy, cause):
    with pytest.raises(tx.BotError, match=cause):
        selfplay.run(3, policy, out="run")
    with pytest.raises(tx.BotError, match=cause):
        BatchEnv(3, opponent=policy, seat=1).reset()
    with pytest.raises(tx.BotError, match=cause):
        tx.match([policy, "quick"], 4, opening_turns=0)


def test_runs_matches_and_environments_take_many_starts():
    Path("starts.txt").write_text("# three set-ups\n" + "\n".join(map(str, STARTS)))
    assert main(["selfplay", "--games", "4", "--position", "starts.txt", "--out", "run"]) == 0
    selfplay.run(7, start=STARTS, out="run")
    assert [game.start for game in selfplay.Dataset("run")] == (STARTS * 3)[:7]
    with pytest.raises(tx.DataError, match="starts"):
        selfplay.run(8, start=[*STARTS[:2], STARTS[0]], out="run")
    tx.match(["quick", "greedy"], 8, start="starts.txt", out="games.tgn")
    assert [game.start for game in tx.read_games("games.tgn")][::2] == [*STARTS, STARTS[0]]
    env = BatchEnv(50, seed=0, start=Path("starts.txt"))
    env.reset()
    assert {env.position(row) for row in range(50)} == set(STARTS)


@pytest.mark.parametrize("bot", ["random", "quick", "greedy", "search:nodes=50"])
def test_a_game_from_a_list_is_the_game_from_its_start_alone(bot):
    selfplay.run(6, bot, start=STARTS, out="all", max_turns=30)
    for place, start in enumerate(STARTS):
        selfplay.run(6, bot, start=start, out=str(place), max_turns=30)
        assert actions(str(place))[place::3] == actions("all")[place::3]


@pytest.mark.parametrize(
    ("starts", "cause"),
    [
        ([], "from 1 to"),
        ([STARTS[0], tx.Position.start(3)], "start 2"),
        (STARTS * 40000, "100,000"),
    ],
)
def test_bad_starts_are_refused(starts, cause):
    with pytest.raises(tx.SettingError, match=cause):
        selfplay.run(1, start=starts)
