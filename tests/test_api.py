"""What the Python API accepts, refuses and shows."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest
import tactrics as tx
from support import python
from tactrics import reference, selfplay
from tactrics.env import BatchEnv

START = tx.Position.start()
TAKES_AN_INTEGER = {
    "play": START.play,
    "Action": tx.Action,
    "players": tx.Position.start,
    "first": lambda n: tx.Position.start(first=n),
    "routers": START.routers,
    "symmetry": START.transformed,
    "depth": lambda n: tx.perft(START, n),
    "seat": lambda n: tx.distance(START, n),
    "par": tx.puzzle,
    "games": selfplay.run,
    "run's seed": lambda n: selfplay.run(1, seed=n),
    "match": lambda n: tx.match(["quick", "quick"], n),
    "lines": lambda n: tx.analyse(START, "search:depth=1", lines=n),
    "batch": BatchEnv,
    "reference's play": reference.Position.start().play,
    "reference's depth": lambda n: reference.perft(reference.Position.start(), n),
}


@pytest.mark.parametrize("call", TAKES_AN_INTEGER.values(), ids=TAKES_AN_INTEGER)
def test_bad_integers(call):
    for value in (-1, 2**64, 10**5000):
        with pytest.raises(tx.TactricsError) as caught:
            call(value)
        assert isinstance(caught.value, ValueError)
    for value in (1.0, True, np.True_, None, b"1", [1.0]):
        with pytest.raises(TypeError):
            call(value)


@pytest.mark.parametrize("engine", [tx, reference])
def test_both_engines_refuse_the_wrong_type(engine):
    for call in (engine.Position.parse, engine.Position.start):
        for value in (True, 2.0, b"2"):
            with pytest.raises(TypeError):
                call(value)


def test_numpy_integers_are_integers():
    assert START.play(np.uint8(16)) == START.play("i+")
    assert tx.perft(tx.Position.start(np.int64(2)), np.int32(1)) == 8
    assert selfplay.run(np.int16(3), seed=np.uint64(2**63), threads=np.int8(1)).games == 3


@pytest.mark.parametrize(
    "option", [{"games": 0}, {"threads": 0}, {"max_turns": 0}, {"epsilon": float("nan")}]
)
def test_settings_out_of_range_are_named(option):
    with pytest.raises(tx.SettingError, match=next(iter(option))):
        selfplay.run(**{"games": 1} | option)


@pytest.mark.parametrize("typed", ["I-", " i - ", "i−", "i–", "“i-”", "\ufeffi-\r\n"])
def test_actions_as_people_type_them(typed):
    action = tx.Action(typed)
    assert (int(action), str(action), action.tower, action.clockwise) == (17, "i-", "i", False)


def test_positions_as_people_type_them():
    start = tx.Position.start(2, "turn")
    typed = str(start).swapcase().replace(" ", " \t ").replace("/", " / ").replace("...", "…")
    assert tx.Position.parse(f"\ufeff“{typed}”\r\n") == start


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("AAA", "AA.", "board: A has 5 routers"),
        ("AAA", "AAAA", "board: row 3 has 12 cells"),
        ("lh", "lz", "targets: 'z'"),
        ("lh", "l", "targets: 1 given"),
        (" 1 0", " 0 0", "turn: 0"),
        (" 1 0", " 99999999999999999999999 0", "turn"),
        (" 1 0", " 5 4", "actions used: 4"),
        ("off", "turn:12!", "minority rule: '!'"),
        ("off", "turn:3", "minority rule"),
        ("off", "", "5 fields"),
        ("off", "\udc80", "minority rule"),
        ("off", "x" * 5000, "limit is 4096"),
    ],
)
def test_a_bad_position_names_the_field(old, new, cause):
    with pytest.raises(tx.NotationError, match=cause):
        tx.Position.parse(str(START).replace(old, new, 1))


def test_the_last_turn_that_can_be_counted():
    last = tx.Position(str(START).replace(" 1 0", " 1000000000 1"))
    with pytest.raises(tx.IllegalActionError, match="last that can be counted"):
        last.play("end")


def test_a_position_is_immutable():
    with pytest.raises(AttributeError):
        START.turn = 2


def test_drawings_show_every_router_and_tower():
    position = tx.Position.start(3)
    board = "\n".join(position.diagram().splitlines()[:13])
    assert [board.count(letter) for letter in "ABCD("] == [6, 6, 6, 0, 19]
    svg = ET.fromstring(position._repr_svg_())
    assert len(svg.findall("{*}polygon")) == 54
    assert [text.text for text in svg.findall("{*}text")].count("C") == 6


def test_importing_and_help_load_nothing_heavy():
    code = """
import sys, tactrics, tactrics.cli, tactrics.selfplay
tactrics.selfplay.run(2); tactrics.Game(); tactrics.match(["quick"] * 2, 2)
print({"numpy", "textual", "pyarrow", "rich", "tactrics.reference"} & set(sys.modules))
"""
    assert python(code) == "set()"


def test_every_public_name_exists():
    assert all(hasattr(tx, name) for name in tx.__all__)


@pytest.mark.parametrize(
    ("library", "use", "extra"),
    [
        ("pyarrow", "tx.selfplay.run(1, out='run')", "data"),
        ("distributed", "tx.selfplay.run(1, client='127.0.0.1:1')", "cluster"),
        ("matplotlib", "tx.report.write_html('page.html', [])", "report"),
        ("gymnasium", "import tactrics.env.gymnasium", "gymnasium"),
        ("pettingzoo", "import tactrics.env.pettingzoo", "pettingzoo"),
        ("pyspiel", "import tactrics.env.openspiel", "openspiel"),
    ],
)
def test_a_missing_extra_gives_the_install_command(library, use, extra):
    code = f"import sys, tactrics as tx\nsys.modules[{library!r}] = None\n"
    code += f"try: {use}\nexcept tx.MissingExtraError as error: print(error)"
    assert f'pip install ".[{extra}]"' in python(code)
