"""Records as people type them: what is clear is read, and the rest is refused with its cause."""

from pathlib import Path

import pytest
import tactrics as tx
from support import DATA, run, run_json


def read(text):
    """Lines are separated by a slash between spaces."""
    Path("game.tgn").write_text(text.replace(" / ", "\n"), "utf-8")
    return list(tx.read_games("game.tgn"))


def moves(games):
    return [" ".join(map(str, game.actions)) for game in games]


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("A: i+ / B: k+ k+", ["i+ k+ k+"]),
        ("1. a: i+ / 2. b: k+ / 3. A: h+", ["i+ k+ end h+"]),
        ("1. i+ / 2. k+ ; a quiet turn", ["i+ k+"]),
        ("1. i+ / ; 2. k+ k+", ["i+"]),
        ('1. i+ / 2. k+ k+ / [Result "*"]', ["i+ k+ k+"]),
        ('1. i+ / [Result "*"] /  / [A "x"] / 1. h+ / [Result "*"]', ["i+", "h+"]),
        ("```tgn / 1. i+\u200e / 2. k+\u200e k\u2212 / ```", ["i+ k+ k-"]),
        ("> 1. i+ / > 2. k+ k+", ["i+ k+ k+"]),
        ("- 1. i+ / - 2. k+ k+", ["i+ k+ k+"]),
        ("Game 1 / 1. i+ /  / Game 2 / 1. h+", ["i+", "h+"]),
        ("1. i+ / --- / 1. h+", ["i+", "h+"]),
        ("1. i+ /  / Thanks for the game", ["i+"]),
    ],
)
def test_what_is_clear_is_read(text, games):
    assert moves(read(text)) == games


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A: i+ / A: k+", "A is named, but it is B's turn"),
        ("A: i+ k+", "too many for A"),
        ("A: i+ / C: k+", "no seat C"),
        ("1. i+ / 2. k+ ; k-", "';' opens a comment"),
        ("1. i+ / 2. 2k+", "write the action twice"),
        ("1. i+ / 2. k+ x2", "write the action twice"),
        ("1. i+ / 2. k+2", "write the action twice"),
        ("1. i+ / 2. k++", "write the action twice"),
        ("1. i+ / 2. k+ k+ / 1-0", "game 1, line 3: the chess-style result 1-0"),
        ('[Players "3"] / 1. i+ 0-1', "chess-style result"),
        ("Three players, board 2 / 1. i+", "a title does not set a game up"),
        ("We opened with i+ / 2. k+ k+", "not an action"),
        ('1. i+ / [Standoff "draw:5"] / ', "must come before the moves"),
        ('[Standoff "nearest 5"] / 1. i+', "draw:N or nearest:N"),
        ('[Standoff "draw:1"] / 1. h+ 2. l+ end 3. h+', "the game is over"),
    ],
)
def test_the_rest_is_refused_with_its_cause(text, cause):
    with pytest.raises(tx.NotationError, match=cause):
        read(text)


def test_a_title_is_kept_as_a_comment():
    (game,) = read("Club night, board 2 /  / 1. i+")
    assert (game.comments, moves([game])) == ({0: "Club night, board 2"}, ["i+"])


@pytest.mark.parametrize("gap", [" / ", " /  / "])
@pytest.mark.parametrize("tags", ["", '[A "x"] / '])
def test_a_heading_belongs_to_the_game_below_it(gap, tags):
    games = read(f"# Game 1 / {tags}1. i+ {{mine}}{gap}# Game 2 / {tags}1. h+")
    assert [game.comments for game in games] == [{0: "Game 1", 1: "mine"}, {0: "Game 2"}]


@pytest.mark.parametrize(("result", "winner"), [("1-0", 0), ("0–1", 1)])
def test_a_chess_style_result_is_read_where_the_game_has_ended(result, winner):
    (game,) = read(f'[Termination "resignation"] / 1. i+ / {result}')
    assert game.winner == winner
    assert read("1. i+ / 1/2-1/2")[0].outcome == tx.Outcome(None, "agreement")


@pytest.mark.parametrize("count", [1000, 1003, 1024])
def test_whatever_loads_can_be_saved(count):
    (game,) = read("".join(f'[T{n} "x"] / ' for n in range(count)) + "1. i+")
    game.save("copy.tgn")
    assert tx.Game.load("copy.tgn") == game


@pytest.mark.parametrize(
    "name",
    ["a", "b", "termination", "colours", "result", "FORMAT", "Standoff", "turncap", "Variant"],
)
@pytest.mark.parametrize("value", ["1", "draw:1"])
@pytest.mark.parametrize("names", [(), ("x", "y")])
def test_whatever_is_saved_loads_the_same(name, value, names):
    game = tx.Game(names=names)
    game.tags[name] = value
    try:
        text = str(game)
    except tx.NotationError as error:
        text = str(error)
        assert f"the tag {name}" in text
    else:
        assert tx.Game.parse(text) == game


def test_format_2_opens_whole():
    games = list(tx.read_games(DATA / "format-2.tgn"))
    assert [(game.standoff, game.max_turns, game.outcome) for game in games] == [
        ("nearest:1", 40, tx.Outcome(0, "standoff")),
        ("draw:1", None, tx.Outcome(None, "standoff")),
        ("off", None, tx.Outcome(None, "agreement")),
    ]
    tx.write_games("copy.tgn", games)
    assert list(tx.read_games("copy.tgn")) == games


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_commands_take_a_file_of_position_text(encoding):
    position = tx.Position.start(1).play("i+")
    Path("board.txt").write_text(f"# my puzzle\r\n{position}\r\n", encoding)
    assert run_json("show", "board.txt")["games"][0]["position"] == str(position)
    for command in (
        ["analyse", "--bot", "expert"],
        ["solve"],
        ["perft", 1],
        ["solve", "--position"],
    ):
        assert run_json(*command, "board.txt")["position"] == str(position)
    summary = run_json("selfplay", "--games", 1, "--position", "board.txt")
    assert summary["settings"]["start"] == str(position)
    assert "needs a terminal" in run("play", "board.txt", "--seats", "human").stderr


def test_a_file_of_bad_position_text_and_a_missing_one_get_their_causes():
    Path("board.txt").write_text(str(tx.Position.start()).replace(" lh ", " lz "))
    for command in ("show", "solve"):
        assert "board.txt: targets" in run(command, "board.txt").stderr
        assert "No such file" in run(command, "absent.txt").stderr
