"""A result is true, or says why it may not be."""

import copy
import json
import pickle
import shutil
import sys
import warnings
from pathlib import Path

import gymnasium
import pyarrow.parquet as pq
import pyspiel
import pytest
import tactrics as tx
import tactrics.env.gymnasium
import tactrics.env.openspiel
from support import DATA, files_of, played_out, run, run_json
from tactrics import arena, reference, report, selfplay, session
from tactrics.env import BatchEnv, pettingzoo


class Agent:
    def __init__(self, **stated):
        vars(self).update(stated)

    def choose(self, game):
        return tx.make_bot("quick", 0).choose(game)


def self_play(bot, games=4):
    return selfplay.run(games, [bot, "quick"], out="run")


def match(bot, games=4):
    return tx.match([bot, "quick"], games, out="games.tgn")


def metadata(path):
    return json.loads(pq.read_table(path).schema.metadata[b"tactrics"])


@pytest.mark.parametrize("play", [self_play, match])
def test_a_bot_is_known_by_the_name_and_version_that_it_states(play):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        play(Agent(name="net", version=1))
        assert play(Agent(name="net", version=1), 6).resumed == 4
    for other in (Agent(name="net", version=2), Agent(name="other", version=1), Agent()):
        with pytest.raises(tx.DataError, match="net@1"):
            play(other, 6)


def test_a_users_bot_cannot_pass_for_a_built_in_one():
    assert self_play(Agent(name="quick")).settings.bots == ("py:quick", "quick")


@pytest.mark.parametrize(
    "fixture",
    ["selfplay-format-1", "selfplay-format-1-search", "selfplay-format-2", "selfplay-format-3"],
)
def test_a_stored_run_opens_whole_and_is_not_mixed_with_new_games(fixture):
    shutil.copytree(DATA / fixture, "run")
    data, stored = selfplay.Dataset("run"), pq.read_table("run").to_pydict()
    assert [list(map(int, game.actions)) for game in data] == stored["actions"]
    assert [game.winner for game in data] == stored["winner"]
    assert report.measure("run").games == len(data)
    given = {k: v for k, v in vars(data.settings).items() if k not in ("starts", "rules")}
    with pytest.raises(tx.DataError, match=f"release {data.releases[0]}"):
        selfplay.run(len(data) + 70, **given, out="run")
    assert files_of("run") == files_of(DATA / fixture)


def test_games_of_format_1_do_not_claim_that_nobody_gave_up():
    shutil.copytree(DATA / "selfplay-format-1-search", "run")
    assert "not known" in run("report", "run").stdout
    assert report.measure("run").unmarked == 3


@pytest.mark.parametrize("lost", [0, 64])
def test_a_missing_shard_is_reported(lost):
    selfplay.run(200, max_turns=100_000, out="run")
    whole = files_of("run")
    Path(f"run/games-{lost:012}.parquet").unlink()
    for command in (["report", "run"], ["export", "run", "games.tgn"]):
        done = run(*command, "--json")
        assert f"missing 64 games (numbers {lost} to {lost + 63})" in done.stderr
        assert (done.returncode, json.loads(done.stdout)["missing"]) == (0, 64)
    selfplay.run(200, max_turns=100_000, out="run")
    assert files_of("run") == whole


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: selfplay.run(1, "greedy", values=True), "none of these bots searches"),
        (lambda: selfplay.run(1, Agent(), values=True), "none of these bots searches"),
        (lambda: selfplay.run(1, "expert", values=True, random_turns=200), "no turn"),
        (lambda: tx.match(["quick"] * 2, 2, max_turns=3, opening_turns=5), "opening_turns"),
        (lambda: BatchEnv(1, seat=1), "needs an opponent"),
        (lambda: BatchEnv(1, clock=True), "needs a standoff rule"),
        (lambda: pettingzoo.env(render_mode="window"), "render_mode"),
        (lambda: tactrics.env.gymnasium.CrossingEnv().reset(options={"players": 3}), "no options"),
    ],
)
def test_an_option_that_cannot_take_effect_is_refused(call, cause):
    with pytest.raises(tx.SettingError, match=cause):
        call()


def test_threads_that_a_users_bot_cannot_use_are_refused():
    with pytest.raises(tx.SettingError, match="threads has no effect"):
        selfplay.run(1, Agent(), threads=2)


def test_gymnasium_takes_a_seed_when_it_is_made():
    def starts(made=None, reset=None):
        env = gymnasium.make("tactrics/Crossing-v0", start_distance=9, seed=made)
        return [env.reset(seed=seed)[0].tolist() for seed in (reset, None)]

    assert starts(5) == starts(5) == starts(None, 5) != starts(6)
    assert starts(5)[0] != starts(5)[1]


@pytest.mark.parametrize(
    "command",
    [
        "selfplay --games 100000000000 --html nodir/x.html",
        "selfplay --games 100000000000 --html folder",
        "selfplay --games 100000000000 --html new --out new",
        "selfplay --games 100000000000 --out file/run",
        "match master master --out nodir/x.tgn",
        "match master master --out folder",
        "report absent --html nodir/x.html",
        "export absent nodir/x.tgn",
    ],
)
def test_every_output_is_checked_before_the_work(command):
    Path("folder").mkdir()
    Path("file").touch()
    done = run(*command.split())
    assert (done.returncode, done.stderr.count("\n"), "absent" in done.stderr) == (2, 1, False)


def test_no_output_replaces_a_shard():
    selfplay.run(5, out="run")
    before, (shard,) = files_of("run"), Path("run").glob("*.parquet")
    for command in (["export", "run"], ["report", "run", "--html"]):
        assert "name of self-play data" in run(*command, shard).stderr
    assert files_of("run") == before


def test_the_page_may_lie_in_the_runs_new_folder():
    run_json("selfplay", "--games", 5, "--out", "new/run", "--html", "new/run/page.html")
    assert Path("new/run/page.html").exists()


def twins(thing):
    return [pickle.loads(pickle.dumps(thing)), copy.deepcopy(thing)]


def test_public_values_survive_pickle_and_deepcopy():
    game = played_out(tx.Position.start(), "random", standoff="nearest:2", max_turns=50)
    result, summary = tx.match(["quick"] * 2, 2), selfplay.run(5, out="run")
    values = [
        *(game, game.outcome, game.outcome.reason, game.position, game.actions[0], game.turns()),
        *(tx.LEVELS, result, arena.Sprt(), summary, report.measure("run")),
        *(tx.analyse(game.start, "expert"), next(tx.review(game, "expert"))),
        *(reference.Position.start(), session.Play("i+"), session.make_seats(2)),
    ]
    for value in values:
        assert twins(value) == [value, value]
    for error in (arena.MatchInterrupted(result), arena.MatchFailed("why", result)):
        assert [(twin.result, str(twin)) for twin in twins(error)] == [(result, str(error))] * 2
    assert [list(twin) for twin in twins(selfplay.Dataset("run"))] == [
        list(selfplay.Dataset("run"))
    ] * 2


@pytest.mark.parametrize("name", ["random", "py:test_true_results:Agent"])
def test_a_copied_bot_goes_on_alike(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "test_true_results", sys.modules[__name__])
    bot, start = tx.make_bot(name), tx.Position.start().play("i+")
    bot.choose(start)
    assert [twin.choose(start) for twin in twins(bot)] == [bot.choose(start)] * 2


def test_copied_adapters_go_on_alike():
    options = {"standoff": "nearest:5", "clock": True}
    single = gymnasium.make("tactrics/Crossing-v0", **options)
    single.reset(seed=1)
    assert len({env.step(16)[0].tobytes() for env in [*twins(single), single]}) == 1
    several = pettingzoo.env(**options)
    assert len(twins(several)) == 2
    several.reset(seed=1)
    for env in (envs := [*twins(several), several]):
        env.step(16)
    assert len({env.last()[0]["observation"].tobytes() for env in envs}) == 1
    game = pyspiel.load_game("tactrics_crossing", options)
    states = [twin.new_initial_state().child(16) for twin in twins(game)]
    states += twins(game.new_initial_state().child(16))
    assert (
        len({(str(state.child(20)), tuple(state.observation_tensor(0))) for state in states}) == 1
    )
