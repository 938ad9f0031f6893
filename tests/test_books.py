"""Books of even starts, and what plays from them."""

from itertools import islice

import pytest
import tactrics as tx
from support import run, run_json
from tactrics import books, selfplay
from tactrics.books import _book, _shipped
from tactrics.env import BatchEnv

MIX = "goal=4,safe=on"
DECIDED = tx.Position.start(starts="hl", targets="ih", house="goal=3")
"""A begins beside its target, and B must cross the board."""


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(_book, "_MOST_MISSES", 40)
    _book.book_of.cache_clear()
    yield
    _book.book_of.cache_clear()


def test_the_same_seed_gives_the_same_book_on_any_number_of_threads():
    book = tx.openings(8, house=MIX, seed=5, threads=2)
    again = run_json("openings", "--count", 5, "--house", MIX, "--seed", 5, "--threads", 1)
    assert again["openings"] == list(map(str, book[:5]))
    assert not set(book) & set(tx.openings(8, house=MIX, seed=6))
    assert {position.house for position in book} == {MIX}


@pytest.mark.parametrize("name", _shipped.SHIPPED)
def test_a_shipped_book_is_what_todays_search_makes_and_has_no_mirror_images(name):
    start, count = _shipped.SHIPPED[name]
    book = tx.openings(count, start=start)
    assert book[:3] == _book.Book(start, _shipped.STANDOFF, 0).first(3, 2), "run: make books"
    images = [{position.transformed(symmetry) for symmetry in range(12)} for position in book]
    assert len(set().union(*images)) == sum(map(len, images))
    assert len({position.mover for position in book}) == start.players


def test_the_stronger_bot_scores_more_from_even_starts_than_from_random_turns():
    bots = ["search:nodes=600", "search:nodes=100"]
    even, random = (
        tx.match(bots, 300, house="tournament", opening_turns=turns).standings[0].score
        for turns in (None, 4)
    )
    assert even.low > random.value


def test_a_match_plays_each_even_start_from_both_sides_and_opening_turns_are_still_random():
    tx.match(["quick", "greedy"], 20, out="even.tgn")
    games = list(tx.read_games("even.tgn"))
    assert [game.start for game in games[::2]] == [game.start for game in games[1::2]]
    assert len({game.start for game in games} & set(tx.openings(2000))) == 10
    tx.match(["quick", "greedy"], 4, opening_turns=3, out="random.tgn")
    assert {game.start for game in tx.read_games("random.tgn")} == {tx.Position.start()}


def test_a_turned_set_up_gets_the_shipped_book_turned():
    start = tx.Position.start(starts="as")
    drawn = list(islice(books.for_a_match(start, tx.Rules(), 0, 1), 2000))
    assert {position.targets for position in drawn} == {start.targets}
    assert len(set(drawn)) == 2000


def test_self_play_environments_and_training_take_one_option():
    book = set(tx.openings(2000))
    selfplay.run(30, even_starts=True, out="run")
    assert len({game.start for game in selfplay.Dataset("run")} & book) == 30
    (env := BatchEnv(30, even_starts=True)).reset()
    assert len({env.position(game) for game in range(30)} & book) > 25
    tx.train("even.tnn", games=20, even_starts=True)
    with pytest.raises(tx.TactricsError, match="even"):
        tx.train("even.tnn", games=40)


def test_rules_with_no_even_start_get_a_message():
    done = run("openings", "--position", DECIDED)
    assert done.returncode == 2
    assert "no even start" in done.stderr


@pytest.mark.usefixtures("impatient")
def test_a_match_with_no_even_start_says_so_and_plays():
    with pytest.warns(tx.TactricsWarning, match="no even start"):
        assert tx.match(["quick", "greedy"], 4, start=DECIDED).games == 4


@pytest.mark.parametrize("options", [{"count": 0}, {"count": 10**6}, {"players": 1}, {"seed": -1}])
def test_bad_books_are_refused(options):
    with pytest.raises(tx.SettingError):
        tx.openings(**options)


def test_a_written_book_is_a_file_of_starts():
    assert run("openings", "--count", 6, "--out", "book.txt").returncode == 0
    tx.match(["quick", "greedy"], 12, openings="book.txt", out="match.tgn")
    assert [game.start for game in tx.read_games("match.tgn")][::2] == tx.openings(6)
