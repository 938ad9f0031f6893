"""`tactrics train`, and networks as files."""

import json
import shutil
import signal
import struct
import zlib
from pathlib import Path
from types import SimpleNamespace

import pytest
import tactrics as tx
from hypothesis import given, settings
from support import DATA, ROOT, after, launch, open_positions, run, run_json, until
from tactrics import selfplay
from tactrics.env import BatchEnv
from tactrics.training import _gate, _plan

EDGES = tx.Position.start(starts="hl", targets="gm")
FIXTURE = DATA / "network-1.tnn"
"""Trained for EDGES."""


def trained(name="net.tnn", games=100, **options):
    tx.train(name, games=games, **options)
    return Path(name).read_bytes()


def test_a_short_run_from_nothing_beats_the_hand_made_evaluation():
    flags = ["--targets", "gm", "--standoff", "nearest:10", "--games", 3000]
    result = run_json("train", "--out", "edges.tnn", *flags)
    assert (result["games"], result["accepted"]) == (3000, True)
    bots = ["search:nodes=500,net=edges.tnn", "search:nodes=500,eval=hand"]
    assert tx.match(bots, 60, start=EDGES, standoff="nearest:10").standings[0].score.low > 0.6
    assert sorted(path.name for path in Path().iterdir()) == ["edges.tnn"]


def test_the_seed_alone_decides_the_file():
    first = trained("a", threads=1)
    assert first == trained("b", threads=3) != trained("c", seed=1)
    assert run("train", "--out", "d", "--games", 100, env={"TACTRICS_CPU": "portable"}).stdout
    assert Path("d").read_bytes() == first


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_ends_as_an_unbroken_one(stop):
    flags = ["--games", 900, "--threads", 1]
    process = launch("train", "--out", "broken", *flags)
    until(Path("broken.checkpoint").exists)
    process.send_signal(stop)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    assert not Path("broken").exists()
    assert "its seed is 0" in run("train", "--out", "broken", "--seed", 1, *flags).stderr
    assert run_json("train", "--out", "broken", *flags)["resumed"] > 0
    assert Path("broken").read_bytes() == trained("whole", 900)
    assert sorted(path.name for path in Path().iterdir()) == ["broken", "whole"]


def test_a_finished_run_is_kept_or_extended():
    first = trained()
    again = tx.train("net.tnn", games=100)
    assert (again.gate, again.resumed, Path("net.tnn").read_bytes()) == (None, 100, first)
    more = tx.train("net.tnn", games=1000)
    assert (more.resumed, more.games) == (100, 1000)
    assert more.gate.against == ["the default search"]
    assert (Path("net.tnn").read_bytes() != first) == more.accepted


def test_a_network_that_loses_the_gating_match_is_not_written(monkeypatch):
    monkeypatch.setattr("tactrics.training._plan._RATE", 0.5)  # far too high
    duel = ROOT / "rust" / "core" / "nets" / "duel.tnn"
    result = tx.train("net.tnn", games=200, network=duel, standoff="nearest:10")
    assert not result.accepted
    assert Path("net.tnn").read_bytes() == duel.read_bytes()


@pytest.mark.parametrize(("scores", "is_worse"), [((0.7, 0.6), False), ((0.6, 0.7), True)])
def test_a_network_that_is_to_beat_an_opponent_is_judged_against_it(monkeypatch, scores, is_worse):
    def standing(job, network, rival, games, threads):
        assert rival == "greedy"
        return SimpleNamespace(score=SimpleNamespace(value=scores[network == "old"]))

    monkeypatch.setattr(_gate, "_standing", standing)
    job = _plan.job(EDGES, tx.Rules(), (), 0, against="greedy")
    assert _gate.does_worse(job, "new", "old", 10, 1) == is_worse


def test_stored_games_teach_and_give_the_set_up():
    selfplay.run(40, "greedy", start=tx.Position.start(3), standoff="nearest:5", out="run")
    studied = trained("a", data="run")
    assert studied != trained("b", start=tx.Position.start(3), standoff="nearest:5")
    assert tx.make_bot("search:depth=2,net=a").choose(tx.Position.start(3))
    with pytest.raises(tx.SettingError, match="trained for 2 players, not for 3"):
        tx.train("c", games=100, data="run", start=tx.Position.start(2))


def test_minutes_limit_a_run_and_progress_is_told():
    told = []
    assert tx.train("net.tnn", 0.01, progress=told.append).games == told[-1].games > 0
    assert list(dict.fromkeys(now.step for now in told)) == ["learning", "calibrating", "gating"]


def test_mixed_targets_and_varied_set_ups():
    mixed = tx.Position.start(starts="hcs", targets="jql", minority="turn")
    trained("mixed", 30, start=mixed)
    trained("any", 30, vary=["targets", "rules"])
    for name, start in [("mixed", mixed), ("any", mixed), ("any", tx.Position.start(6))]:
        assert selfplay.run(1, f"search:depth=1,net={name}", start=start, max_turns=9).turns == 9


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--players", 1], "one player needs no network"),
        (["--minutes", 0], "minutes must be from"),
        (["--minutes", "nan"], "minutes must be from"),
        (["--games", 0], "games must be from"),
        (["--vary", "colours"], "vary takes"),
        (["--vary", "house", "--house", "goal=4"], "none can be set"),
        (["--vary", "variant", "--variant", "advanced"], "none can be set"),
        (["--width", 100], "128"),
        (["--width", 128, "--from", "duel"], "256"),
        (["--against", "py:math:pi"], "built-in bot"),
        (["--vary", "rules", "--standoff", "draw:3"], "no minority or standoff rule"),
        (["--vary", "targets", "--players", 3], "only the rules can be set"),
        (["--from", "missing.tnn"], "cannot use the network missing.tnn"),
        (["--from", FIXTURE], "trained for an edge as the target, not for a corner"),
        (["--data", "nowhere"], "nowhere"),
        (["--out", "nowhere/net.tnn"], "nowhere/net.tnn"),
        (["--out", "/dev/null"], "no ordinary file"),
    ],
)
def test_bad_input_is_refused_before_any_work(flags, cause):
    done = run("train", "--out", "net.tnn", *flags)
    assert (done.returncode, cause in done.stderr, list(Path().iterdir())) == (2, True, [])


@pytest.mark.parametrize("name", ["net.tnn", "net.tnn.checkpoint"])
@pytest.mark.parametrize("content", [b"my notes", FIXTURE.read_bytes()], ids=["text", "network"])
def test_other_files_are_left_alone(name, content):
    Path(name).write_bytes(content)
    with pytest.raises(tx.DataError, match=name):
        tx.train("net.tnn", games=10)
    assert Path(name).read_bytes() == content


def test_version_1_still_plays_as_it_did():
    data = FIXTURE.read_bytes()
    assert json.loads(data[152:664].rstrip(b"\0"))["job"]["start"] == str(EDGES)
    line = tx.analyse(EDGES, f"search:depth=1,net={FIXTURE}").lines[0]
    assert (line.value, round(line.chance, 2)) == (-13, 0.49)


def resealed(data, place, value):
    changed = data[:place] + value + data[place + len(value) :]
    return changed[:12] + struct.pack("<I", zlib.crc32(changed[16:])) + changed[16:]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"", "not a network's file"),
        (lambda data: data[:100], "cut short"),
        (lambda data: data[:-1], "cut short"),
        (lambda data: data + b"\n", "checksum is wrong"),
        (lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:], "checksum is wrong"),
        (lambda data: resealed(data, 8, b"\7"), "version 7"),
        (lambda data: resealed(data, 20, b"\1"), "does not describe"),
        (lambda data: resealed(data, 24, b"\3"), "does not describe"),
        (lambda data: resealed(data, 32, struct.pack("<f", float("nan"))), "does not describe"),
    ],
)
def test_a_damaged_network_is_refused_even_after_it_was_read_whole(damage, cause):
    Path("net.tnn").write_bytes(FIXTURE.read_bytes())
    tx.make_bot("search:net=net.tnn")
    Path("net.tnn").unlink()
    Path("net.tnn").write_bytes(damage(FIXTURE.read_bytes()))
    with pytest.raises(tx.TactricsError, match=f"cannot use the network net.tnn: .*{cause}"):
        tx.make_bot("search:net=net.tnn")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("net=", "needs the path"),
        ("net=.", "not a file"),
        ("net=missing", "No such file"),
        (f"net={FIXTURE},eval=hand", "cannot go with"),
    ],
)
def test_other_faults_of_the_option(options, cause):
    with pytest.raises(tx.NotationError, match=cause):
        tx.make_bot(f"search:{options}")


def test_a_path_keeps_its_case_and_its_letters():
    Path(name := "My Nets \u2013 a=b:c.TNN").write_bytes(FIXTURE.read_bytes())
    assert tx.make_bot(f"Search: depth=1, NET = '{name}'").choose(EDGES)


def test_an_unsuitable_network_is_refused_wherever_a_bot_is_named():
    from tactrics.session import Session, make_seats

    bot, start = f"search:net={FIXTURE}", tx.Position.start()
    for use in (
        lambda: tx.make_bot(bot).choose(start),
        lambda: tx.analyse(start, bot),
        lambda: tx.review(tx.Game(), bot),
        lambda: tx.match([bot, "quick"], 2, out="match.tgn"),
        lambda: selfplay.run(2, bot, out="run"),
        lambda: BatchEnv(2, opponent=bot),
        lambda: Session(tx.Game(), make_seats(2, ["human", bot])),
    ):
        with pytest.raises(tx.SettingError, match="for an edge as the target, not for a corner"):
            use()
    assert list(Path().iterdir()) == []


def test_the_engine_takes_a_network():
    Path("A net").write_bytes(FIXTURE.read_bytes())
    lines = ["setoption name Net value A net", "go depth 1", f"position fen {EDGES}", "go depth 1"]
    lines += ["setoption name Net value <empty>", "position startpos", "go depth 1"]
    said = run("engine", input="\n".join(lines)).stdout
    moves = [line.split()[1] for line in said.splitlines() if line.startswith("bestmove")]
    assert [move == "none" for move in moves] == [True, False, False]
    assert said.count("not for a corner") == said.count("error") == 1


def test_the_shipped_networks_are_small():
    files = list((ROOT / "rust" / "core" / "nets").iterdir())
    assert sum(path.stat().st_size for path in files) < 12_000_000


@pytest.mark.parametrize("targets", ["lh", "ca", "gm", "ki", "jj", "kj", "lqa", "bkj"])
def test_the_shipped_networks_know_every_kind_of_target(targets):
    """No start here is so lopsided that the seat decides the game, whoever plays it."""
    bots, start = (
        ["search:nodes=300", "search:nodes=300,eval=hand"],
        tx.Position.start(targets=targets),
    )
    # Some of these set-ups have only a few even starts, which would make the interval wide.
    result = tx.match(bots, 180, start=start, standoff="nearest:5", opening_turns=4)
    found = result.standings[0]
    assert found.score.low > 1 / start.players


@settings(max_examples=60)
@given(open_positions())
def test_the_three_chances_make_up_the_whole_and_the_share(position):
    for line in tx.analyse(position, "search:nodes=300").lines:
        assert min(line.win, line.draw, line.loss) >= 0
        assert line.win + line.draw + line.loss == pytest.approx(1)
        assert line.chance == pytest.approx(line.win + line.draw / position.players)
        assert after(position, line.turns[0]) != position


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_checkpoint_of_each_format_is_finished(version):
    shutil.copy(DATA / f"checkpoint-{version}.zip", "net.tnn.checkpoint")
    assert tx.train("net.tnn", games=2, seed=1).resumed == 2
    assert len(tx.make_bot("search:nodes=9,net=net.tnn").choose(tx.Position.start())) == 1


@pytest.mark.parametrize("version", [2, 3])
def test_a_checkpoint_gives_the_network_that_its_own_release_did(version):
    """But for the rounding of its weights."""
    shutil.copy(DATA / f"checkpoint-{version}.zip", "net.tnn.checkpoint")
    tx.train("net.tnn", games=2, seed=1)
    found = tx.analyse(tx.Position.start().play("i+"), "search:depth=1,net=net.tnn", lines=3)
    assert [line.value for line in found.lines] == pytest.approx([187, 181, 179], abs=8)


def test_version_6_still_plays_as_it_did():
    position = after(tx.Position.start(3), ["i+", "f+", "f+"])
    found = tx.analyse(position, f"search:depth=1,net={DATA / 'network-6.tnn'}", lines=3)
    assert [line.value for line in found.lines] == [6, 5, 4]


@pytest.mark.parametrize("version", [4, 5])
def test_versions_4_and_5_still_play_as_they_did(version):
    line = tx.analyse(EDGES, f"search:depth=1,net={DATA / f'network-{version}.tnn'}").lines[0]
    assert (line.value, round(line.chance, 2)) == (-28, 0.5)


@pytest.mark.parametrize("place", [872, 5000, -1])
def test_damaged_compression_is_refused(place):
    data = (DATA / "network-5.tnn").read_bytes()
    Path("net.tnn").write_bytes(resealed(data, place % len(data), bytes([data[place] ^ 1])))
    with pytest.raises(tx.TactricsError, match="does not describe"):
        tx.make_bot("search:net=net.tnn")


def test_one_network_learns_both_games_and_all_house_rules_at_any_width():
    trained("all", 30, vary=["house", "variant"], width=256)
    trained("plain", 30)
    for start in (tx.Position.start(house="tournament"), tx.Position.start(variant="advanced")):
        assert tx.make_bot("search:nodes=100,net=all").choose(start)
        with pytest.raises(tx.SettingError, match="trained for"):
            tx.make_bot("search:nodes=100,net=plain").choose(start)


def test_an_opponent_changes_what_is_learned():
    assert trained("a", 30, against="greedy") != trained("b", 30, against="quick")
    with pytest.raises(tx.DataError):
        tx.train("a", games=60, against="quick")


def test_a_network_that_is_no_better_than_the_default_is_said_to_be():
    done = run("train", "--out", "net.tnn", "--games", 30, "--house", "goal=4")
    assert "Against the default search" in done.stdout
    assert "weaker than the default" in done.stdout
    assert "Play it" not in done.stdout


def test_training_starts_from_a_shipped_network_by_its_name():
    trained = tx.train("net.tnn", games=4, network="duo")
    assert trained.gate.score.high > 0.5
    assert not trained.is_better
    with pytest.raises(tx.DataError, match="the shipped ones are duo, trio"):
        tx.train("other.tnn", games=4, network="dual")
