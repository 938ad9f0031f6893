"""The engine answers every command, in whatever order they come."""

import queue
import subprocess
from collections import deque

import pytest
import tactrics as tx
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule
from support import COMMAND, run
from tactrics.engine.commands import Engine

MOVES = ["", "i+", "i+ k+,k+", "h+ l+", "h+ l+ h+", "18>i", "a+", "i+,i+"]
OPTIONS = [
    *(("players", n) for n in (2, 3, 9)),
    *(("max_turns", n) for n in (0, 2)),
    *(("standoff", text) for text in ("off", "draw:1", "soon")),
    *(("variant", text) for text in ("crossing", "advanced")),
]


def game_of(moves, players=2, max_turns=0, standoff="off", variant="crossing"):
    start = tx.Position.start(players, variant=variant)
    game = tx.Game(start, standoff=standoff, max_turns=max_turns or None)
    for move in moves.split():
        turn = game.position.turn
        for action in move.split(","):
            if game.position.turn != turn:
                raise tx.IllegalActionError
            game.play(action)
        if game.position.turn == turn and not game.outcome:
            game.play("end")
    return game


class Protocol(RuleBasedStateMachine):
    """The model is the last `position` under the last options that were accepted."""

    def __init__(self):
        super().__init__()
        self.answers = {"bestmove": queue.Queue(), "other": queue.Queue()}
        self.engine = Engine(tx.Position.start(), tx.Rules(), self.hear)
        self.moves, self.rules, self.asked = "", {}, deque()

    def hear(self, line):
        if not line.startswith("info"):
            self.answers["bestmove" if line.startswith("bestmove") else "other"].put(line)

    def ask(self, line):
        """It must be answered at once, whatever is being searched."""
        self.engine.obey(line)
        return self.answers["other"].get_nowait()

    @property
    def game(self):
        try:
            return game_of(self.moves, **self.rules)
        except tx.TactricsError:
            return None

    @rule(moves=st.sampled_from(MOVES))
    def position(self, moves):
        self.moves = moves
        self.engine.obey(f"position startpos moves {moves}")

    @rule()
    def new_game(self):
        self.moves = ""
        self.engine.obey("uginewgame")

    @rule(option=st.sampled_from(OPTIONS))
    def set_option(self, option):
        self.engine.obey(f"setoption name {option[0].replace('_', '')} value {option[1]}")
        if option[1] not in (9, "soon"):
            self.rules |= dict([option])

    @rule(limit=st.sampled_from(["nodes 50", "movetime 3600000", "infinite", "depth x"]))
    def go(self, limit):
        game = self.game
        self.asked.append(game if game and not game.outcome and limit != "depth x" else None)
        self.engine.obey(f"go {limit}")

    @rule()
    def stop(self):
        self.engine.obey("stop")
        while self.asked:
            game, move = self.asked.popleft(), self.answers["bestmove"].get_nowait().split()[1]
            assert (move == "none") == (game is None)
            if game:
                turn = game.turns_played
                for action in move.split(","):
                    game.play(action)
                assert game.turns_played == turn + 1
        assert self.answers["bestmove"].empty()

    @rule()
    def query(self):
        game = self.game
        assert self.ask("isready") == "readyok"
        assert self.ask("query gameover") == f"response {not game or bool(game.outcome)}".lower()
        is_first = bool(game) and game.position.mover == 0
        assert self.ask("query p1turn") == f"response {is_first}".lower()

    def teardown(self):
        self.stop()


TestProtocol = Protocol.TestCase
TestProtocol.settings = settings(max_examples=40, stateful_step_count=30)

WORDS = """ugi isready setoption name value Threads Hash Net Eval Patience Players MaxTurns position
startpos fen moves i+ k+,k+ , go nodes depth movetime p1time p2inc infinite stop query result 0 1 -1
99999999999999999999 ......./........./AAA.....BBB/AAA.....BBB/........./....... lh off""".split()  # noqa: SIM905


@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=7), max_size=8))
def test_any_line_is_obeyed_or_refused_and_each_go_is_answered_once(lines):
    heard = []
    engine = Engine(tx.Position.start(), tx.Rules(), heard.append)
    lines = [" ".join(words) for words in lines]
    for line in [*lines, "stop"]:
        engine.obey(line)
    searches = sum(line.lower().split()[:1] == ["go"] for line in lines)
    assert sum(line.startswith("bestmove") for line in heard) == searches
    assert all(line.isprintable() for line in heard)


@pytest.mark.parametrize("last", ["stop\nquit", "quit"])
def test_a_second_go_leaves_later_commands_read(last):
    script = f"go movetime 3600000\ngo movetime 3600000\nisready\n{last}\n"
    done = subprocess.run(
        [*COMMAND, "engine"], input=script, capture_output=True, text=True, timeout=20
    )
    answers = [line.split()[0] for line in done.stdout.splitlines() if not line.startswith("info")]
    assert answers == ["readyok", "bestmove", "bestmove"]


def test_an_option_keeps_the_position():
    script = "position startpos moves i+\nsetoption name MaxTurns value 0\nquery p2turn\n"
    assert run("engine", input=script).stdout == "response true\n"


def test_a_position_that_is_too_long_to_read_is_not_played_past():
    script = f"position startpos moves {'h+ ' * 1_400_000}\nquery gameover\ngo\n"
    assert run("engine", input=script).stdout.count("response true\n") == 1
