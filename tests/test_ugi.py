"""`tactrics engine`, other programs as bots, and time controls."""

import os
import pickle
import re
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import tactrics as tx
from support import COMMAND, after, launch, played_out, program, run, run_json, unix_only, until
from tactrics import selfplay
from tactrics.bots import TimeLeft, _program
from tactrics.engine.commands import Engine

ENGINE = program(*COMMAND, "engine")
SLEEPER = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(999)'])"


def talk(script):
    """The engine's lines after these commands, which semicolons separate."""
    said = []
    engine = Engine(tx.Position.start(), tx.Rules(), said.append)
    for line in script.split(";"):
        engine.obey(line)
    engine.finish()
    return said


def fake(on_go, on_ugi="print('ugiok')"):
    """A program that runs one line of Python for each of these commands."""
    Path("fake.py").write_text(
        "import os, subprocess, sys, time\n"
        "open('pids', 'a').write(f'{os.getpid()} ')\n"
        "for line in sys.stdin:\n"
        "    open('heard', 'a').write(line)\n"
        f"    if line == 'ugi\\n': {on_ugi}\n"
        "    if line == 'isready\\n': print('readyok')\n"
        f"    if line.startswith('go'): {on_go}\n"
    )
    return program(sys.executable, "-u", "fake.py")


def survivors():
    def is_running(pid):
        with suppress(psutil.NoSuchProcess):
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        return False

    return [pid for pid in Path("pids").read_text().split() if is_running(pid)]


def test_a_conversation_through_pipes():
    script = "\ufeffugi\r\nisready\nposition startpos moves i+ k+,k+\nquery p1turn\ngo depth 3\n"
    done = run("engine", input=script)
    lines = done.stdout.splitlines()
    assert lines[lines.index("ugiok") :][:3] == ["ugiok", "readyok", "response true"]
    infos = [
        re.fullmatch(r"info depth (\d) score cp -?\d+ wdl( \d+){3} time.* nps \d+ pv (\S+).*", line)
        for line in lines
    ]
    assert sorted({int(info[1]) for info in infos if info}) == [1, 2, 3]
    assert lines[-1] == f"bestmove {infos[-2][3]}"
    assert after(tx.Position.start(), ["i+", "k+", "k+", *infos[-2][3].split(",")]).turn == 4
    assert done.returncode == 0


def test_queries_follow_the_rules_in_force():
    won = played_out(tx.Position.start())
    moves = " ".join(",".join(map(str, turn.actions)) for turn in won.turns())
    asked = "query gameover; query result"
    for script, answers in [
        ("position startpos moves i+ k+", "false none"),
        (f"position startpos moves {moves}", f"true p{won.winner + 1}win"),
        ("setoption name Standoff value draw:1; position startpos moves h+ l+", "true draw"),
        (
            "setoption name standoff value nearest:1; position startpos moves i+ l+ h+,h-",
            "true p1win",
        ),
        ("setoption name MaxTurns value 1; position startpos moves i+", "true draw"),
        (f"position fen {won.position}", f"true p{won.winner + 1}win"),
    ]:
        assert talk(f"{script}; {asked}") == [f"response {word}" for word in answers.split()]
    assert talk("setoption name Players value 3; position startpos moves h+ c+; query p3turn") == [
        "response true"
    ]


@pytest.mark.parametrize("players", [1, 2, 4])
def test_an_endless_search_answers_isready_and_moves_only_when_stopped(players):
    said = []
    engine = Engine(start := tx.Position.start(players), tx.Rules(), said.append)
    engine.obey("go infinite")
    until(lambda: said)
    engine.obey("isready")
    assert ("readyok" in said, any("bestmove" in line for line in said)) == (True, False)
    for _ in range(2):
        engine.obey("stop")
    (move,) = (line.split()[1] for line in said if line.startswith("bestmove"))
    assert after(start, move.split(",")).turn == 2


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("dance", "no command"),
        ("query weather", "no query"),
        ("setoption name Colour value red", "no option"),
        ("setoption name Threads value 0", "threads must be"),
        ("setoption name Standoff value soon", "draw:N"),
        ("setoption Hash", "write setoption"),
        ("position", "write position"),
        ("position fen nonsense", "field"),
        ("position startpos moves i+,k+", "more actions than its turn"),
        ("position startpos moves a+; go depth 1", "no router"),
        ("go depth", "whole number"),
        ("go fast 1", "no limit"),
        ("setoption name MaxTurns value 1; position startpos moves i+; go", "over"),
    ],
)
def test_a_bad_command_gets_its_cause_and_the_engine_goes_on(script, cause):
    said = talk(f"{script}; isready")
    assert re.match(f"info string error: .*{cause}", said[0])
    assert said[-1] == "readyok"
    assert [line for line in said if "bestmove" in line] == (
        ["bestmove none"] if "go" in script else []
    )


def test_the_engine_plays_a_match_as_a_bot():
    flags = ["--games", 2, "--standoff", "nearest:3", "--clock", "5+0.01"]
    result = run_json("match", ENGINE, "quick", *flags)
    assert (result["forfeits"], result["standings"][0]["wins"]) == ([], 2)


def test_a_program_plays_any_set_up_from_mid_turn_and_can_be_copied():
    start = tx.Position.start(3, "turn")
    summary = selfplay.run(1, [ENGINE, "quick", "quick"], start=start, max_turns=7, epsilon=0.5)
    assert summary.turns == 7
    bot = tx.make_bot(ENGINE)
    for twin in (bot, pickle.loads(pickle.dumps(bot))):
        assert after(start, twin.choose(start)).turn == 2


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        (["time.sleep(1000)"], "no bestmove within"),
        (["[print('info ' * 99) for _ in iter(int, 1)]"], "no bestmove within"),
        (["[sys.stdout.write('x' * 9999) for _ in iter(int, 1)]"], "no bestmove within"),
        (["os._exit(3)"], "before it sent bestmove"),
        (["print('bestmove e2e4')"], "bestmove e2e4"),
        (["print('bestmove')"], "not an action"),
        (["sys.stdout.buffer.write(b'bestmove \\xff\\n')"], "not an action"),
        (["print('bestmove end')"], "must turn a tower"),
        (["pass", "exit()"], "before it sent ugiok"),
        ([f"open('pids', 'a').write(str({SLEEPER}.pid) + ' '); exit()"], "bestmove"),
    ],
)
def test_a_faulty_program_forfeits_and_is_cleaned_up(faults, cause, monkeypatch):
    monkeypatch.setattr(_program, "_GRACE_SECONDS", 0.3)
    result = tx.match([fake(*faults), "quick"], 2)
    assert (result.standings[1].wins, len(result.forfeits)) == (0, 2)
    assert cause in result.forfeits[0].reason
    until(lambda: not survivors())


@unix_only
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_leaves_no_program_behind_and_blames_none(threads):
    flags = ["--clock", 500, "--threads", threads, "--out", "games.tgn"]
    process = launch("match", fake("time.sleep(1000)"), "quick", *flags)
    until(lambda: Path("heard").exists() and "go p1time" in Path("heard").read_text())
    process.send_signal(signal.SIGINT)
    process.communicate(timeout=30)
    assert (process.returncode, survivors(), os.path.getsize("games.tgn")) == (130, [], 0)


@unix_only
def test_ctrl_c_stops_a_match_whichever_thread_the_system_gives_it_to():
    released, returned = threading.Event(), []

    class Interrupter:
        once = threading.Lock()

        def choose(self, game):
            if self.once.acquire(blocking=False):
                time.sleep(0.3)
                signal.pthread_kill(threading.get_ident(), signal.SIGINT)
            returned.append(released.wait(20))
            return tx.make_bot("quick").choose(game)

    with pytest.raises(KeyboardInterrupt):
        tx.match([Interrupter(), "quick"], 2, threads=2)
    released.set()
    assert False not in returned


@pytest.mark.parametrize("name", ["ugi:", "ugi:no-such-program", 'ugi:"open'])
def test_a_command_that_cannot_run_is_refused_before_the_match(name):
    with pytest.raises(tx.NotationError, match="ugi:"):
        tx.match([name, "quick"], 2)


class Slow:
    version = 1

    def __init__(self):
        self.seen = []

    def choose(self, game, time_left):
        self.seen.append(time_left.seconds[game.position.mover])
        time.sleep(0.4)
        return tx.make_bot("quick").choose(game)


@pytest.mark.parametrize("kind", ["object", "program"])
def test_a_bot_that_runs_out_of_time_loses(kind):
    bot = Slow() if kind == "object" else fake("time.sleep(1000)")
    result = tx.match([bot, "quick"], 2, clock="0.5+0.1", out="games.tgn")
    assert [(lost.reason, result.standings[1].wins) for lost in result.forfeits] == [
        ("it ran out of time", 2)
    ] * 2
    assert {game.outcome.reason for game in tx.read_games("games.tgn")} == {"time"}
    if kind == "object":
        assert bot.seen[0] == 0.5
        assert all(left == 0.5 or left <= 0.2 for left in bot.seen)
        with pytest.raises(tx.DataError, match=r"clock 0\.5\+0\.1"):
            tx.match([bot, "quick"], 2, clock="1", out="games.tgn")


def test_a_search_with_no_time_left_does_not_take_its_own_limit():
    start = tx.Position.start()
    assert tx.make_bot("search:ms=86400000").choose(start, time_left=TimeLeft((0.0, 9e9)))


@pytest.mark.parametrize("clock", ["", "0", "1:30", "10+", "-1", "nan", "1e9", "99999+1"])
def test_a_clock_that_is_none_is_refused(clock):
    with pytest.raises(tx.TactricsError, match="clock"):
        tx.match(["quick"] * 2, 2, clock=clock)


def test_a_pondering_search_answers_only_after_the_hit():
    said = []
    engine = Engine(tx.Position.start(), tx.Rules(), said.append)
    for line in ("setoption name Ponder value true", "position startpos", "go ponder depth 2"):
        engine.obey(line)
    until(lambda: any(line.startswith("info depth 2") for line in said))
    assert not any(line.startswith("bestmove") for line in said)
    engine.obey("ponderhit")
    engine.finish()
    _, move, _, reply = said[-1].split()
    assert tx.Position.start().play(f"{move},{reply}".split(",")).turn == 3
