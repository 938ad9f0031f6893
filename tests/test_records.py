"""Games, and their records."""

import gzip
import os
import tracemalloc
from pathlib import Path

import pytest
import tactrics as tx
from hypothesis import given
from hypothesis import strategies as st
from support import DATA, as_written_today, played_out, positions
from tactrics.game._records.record import tidy_comment

FIXTURE = (DATA / "format-1.tgn").read_text("utf-8")
CLEAN = as_written_today(FIXTURE[: FIXTURE.index("\n[Format")])


def read(content):
    Path("game.tgn").write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(tx.read_games("game.tgn"))


def test_format_1_opens_whole():
    first, second, third = games = list(tx.read_games(DATA / "format-1.tgn"))
    assert (first.names, first.comments) == (['Zoë "Z"', "search:ms=500"], {3: "a comment"})
    assert (second.winner, second.comments) == (0, {0: "two\nlines }"})
    assert (third.winner, third.position.winner) == (1, None)
    assert tx.write_games("copy.tgn", games) == 3
    assert list(tx.read_games("copy.tgn")) == games


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n\n"),
        CLEAN.replace("\n", " "),
        CLEAN.rstrip(),
        CLEAN + "\x1a",
        CLEAN.replace("k+ k+", "K+,k +").replace("end", "END").replace("[Players", "[ PLAYERS"),
        CLEAN.replace("1. ", "").replace("2. ", "2)").replace("3. ", "\u00a03\u00a0"),
        CLEAN.replace('"2"', "2").replace('"Club night"', "“Club night”"),
        CLEAN.encode("utf-8-sig"),
    ],
    ids=range(10),
)
def test_a_record_as_people_save_it_reads_like_a_clean_one(content):
    assert [str(game) for game in read(content)] == [CLEAN]


def test_trailing_spaces_do_not_change_a_comment():
    assert read(FIXTURE.replace("\n", " \t\n")) == read(FIXTURE)


def test_tags_and_numbers_are_optional_and_a_number_implies_end():
    one, two, three = read("1. i− 2. k– 3. h+\n\n1. h+ *\ni+ k+ k+")
    assert [str(action) for action in one.actions] == ["i-", "k-", "end", "h+"]
    assert (len(two.actions), three.position.turn) == (1, 3)


@pytest.mark.parametrize("name", ["utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_another_encoding_is_refused_with_the_way_to_save_it(name):
    with pytest.raises(tx.NotationError, match="save it as plain text with the encoding UTF-8"):
        read(CLEAN.encode(name))


def test_games_without_moves_are_not_lost():
    games = [tx.Game(), tx.Game(tx.Position.start(3)), played_out(tx.Position.start()), tx.Game()]
    tx.write_games("games.tgn", games)
    assert list(tx.read_games("games.tgn")) == games


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + '\n[A "x"]\n1. i+\n2. a+', "game 2, line 15: a. is illegal: B has no router at a"),
        ("1. i+\n2. z+", "game 1, line 2: 'z.' is not an action"),
        ("1. i+ hello", "'hello' is not"),
        ("1. i+ 4. k+", "turn number 4"),
        ("1. i+ k+\n2. k+", "too many actions"),
        ('\n[Result "A"]\n1. i+', "line 2: Result is A, but the moves leave the game unfinished"),
        (FIXTURE.replace('Result "A"', 'Result "B"'), "game 2, line 17: .* win the game for A"),
        ('[Result "C"]', "not A, B or"),
        ('[Format "4"]', "reads 1 to 3"),
        ('[Players "7"]', "1 to 6"),
        (f'[Players "3"]\n[Position "{tx.Position.start()}"]', "Position has 2"),
        ('[A "x"]\n[A "y"]', "twice"),
        ('[A "x', "not a tag"),
        ("1. i+\n{open\n2. k+", "line 2: a comment opens"),
        (gzip.compress(CLEAN.encode()), "compressed"),
        (bytes(range(256)), "not UTF-8"),
        (CLEAN.encode("utf-16")[:-1], "not UTF-8"),
        (" " * 1_000_001, "longer than the limit"),
        ("".join(f'[T{n} ""]\n' for n in range(2000)), "more tags than the limit"),
        ("{" + "\n" * 300_000, "within the limit"),
        ('[Players "1"]\n' + "h+ h+\n" * 250_001, "more actions than the limit"),
    ],
    ids=range(21),
)
def test_a_fault_names_the_game_line_and_cause(content, message):
    with pytest.raises(tx.NotationError, match=message):
        read(content)


def test_an_illegal_action_in_a_record_is_also_an_illegal_action_error():
    with pytest.raises(tx.IllegalActionError):
        tx.Game.parse("a+")


def test_load_never_skips_a_game_in_silence():
    with pytest.raises(tx.NotationError, match="several games"):
        tx.Game.load(DATA / "format-1.tgn")
    assert tx.Game.load(DATA / "format-1.tgn", 2).winner == 1
    with pytest.raises(tx.NotationError, match="no game"):
        tx.Game.parse("\n")


def test_reading_is_lazy_and_its_memory_does_not_grow():
    def peak(count):
        Path("many.tgn").write_text((CLEAN + "\n") * count, "utf-8")
        tracemalloc.start()
        assert sum(1 for _ in tx.read_games("many.tgn")) == count
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(3000) < 1.5 * peak(300)


NOTES = st.text(st.characters() | st.sampled_from('"\\{}[]“”\n\r\ud800u0'))


@given(positions(), st.integers(0, 5), NOTES, NOTES.map(tidy_comment))
def test_any_game_survives_a_save(start, turns, name, comment):
    game = played_out(start, "random", turns=turns)
    game.tags["A"] = game.tags["Odd_tag"] = name
    game.comments.update({0: comment, len(game.actions): comment} if comment else {})
    game.save("game.tgn")
    assert tx.Game.load("game.tgn") == game


def test_a_failed_save_leaves_the_old_file(monkeypatch):
    game = tx.Game.parse(CLEAN)
    game.save("game.tgn")
    game.play("l+")

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*game\.tgn"):
        game.save("game.tgn")
    assert os.listdir() == ["game.tgn"]
    assert Path("game.tgn").read_text("utf-8") == CLEAN


@pytest.mark.parametrize(
    "tags", [{"two words": "x"}, {"result": "A"}, {"A": "x" * 1_000_000}], ids=range(3)
)
def test_what_could_not_be_read_back_is_not_written(tags):
    game = tx.Game()
    game.tags.update(tags)
    with pytest.raises(tx.NotationError):
        game.save("game.tgn")
    assert os.listdir() == []


def test_undo_and_redo():
    game = tx.Game.parse(CLEAN)
    whole = game.copy()
    assert [str(game.undo()) for _ in range(5)] == ["end", "h+", "k+", "k+", "i+"]
    assert (game.position, game.comments) == (game.start, {})
    with pytest.raises(tx.IllegalActionError):
        game.undo()
    with pytest.raises(tx.IllegalActionError):
        game.play("a+")
    for _ in range(5):
        game.redo()
    assert game == whole
    game.undo()
    game.play("h-")
    with pytest.raises(tx.IllegalActionError):
        game.redo()


@pytest.mark.filterwarnings("error")
def test_a_reader_leaves_no_file_open(tmp_path):
    (path := tmp_path / "two.tgn").write_text(f"{tx.Game.parse('1. i+')}\n" * 2)
    assert len(list(tx.read_games(path))) == 2
    assert next(tx.read_games(path)).turns_played == 1
