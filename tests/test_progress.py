"""What a session remembers and teaches: the profile, ratings, puzzles, hints and reviews."""

import datetime
import io
import json
import random
import shutil
from pathlib import Path

import pytest
import tactrics as tx
from support import DATA, after, played_out, turn_ends
from tactrics.bots import LADDER, RATINGS
from tactrics.coach.profile_file import progress_in, save_progress
from tactrics.play import cast
from tactrics.session import (
    Confirm,
    GameReview,
    Play,
    Profile,
    ProfileFile,
    Rating,
    Resign,
    Session,
    Undo,
    daily_puzzle,
    hint,
    make_puzzle,
    make_seats,
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_profile_of_format_1_opens_whole_and_keeps_what_it_does_not_know(encoding):
    stored = json.loads((DATA / "profile-1.json").read_text("utf-8")) | {"later": 1}
    Path("p.json").write_text(json.dumps(stored, ensure_ascii=False), encoding)
    with (file := ProfileFile("p.json")).changing() as profile:
        assert (profile.name, profile.results["level2"], profile.streak) == ("Zoë", [3, 1, 0], 2)
    saved = json.loads(Path("p.json").read_text())
    assert ({key: saved[key] for key in stored}, file.notices) == (stored, [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "truncated"),
        ("[]", "array"),
        ("{}", "tactrics-profile"),
        ("\0", ""),
        ("[" * 100_000, ""),
    ]
    + [('{"tactrics-profile": 1,\n"speed"', "truncated")]
    + [
        (f'{{"tactrics-profile": 1, {field}}}', field.split('"')[1])
        for field in ('"speed": 3', '"rated": [0, 0, 0]', '"results": {"club": [1]}')
    ],
    ids=range(9),
)
def test_a_damaged_profile_is_set_aside(text, cause):
    for number in (1, 2):
        Path("p.json").write_text(text)
        file = ProfileFile("p.json")
        assert (file.profile, Path(f"p.damaged-{number}.json").read_text()) == (Profile(), text)
        assert f"p.damaged-{number}.json" in file.notices[0]
        assert cause in file.notices[0]


def test_a_later_profile_is_left_alone_and_two_windows_share_one():
    Path("p.json").write_text('{"tactrics-profile": 2}')
    with (file := ProfileFile("p.json")).changing() as profile:
        profile.streak = 1
    assert "later release" in file.notices[0]
    assert Path("p.json").read_text() == '{"tactrics-profile": 2}'
    shutil.copy(DATA / "profile-1.json", "p.json")
    for file in [ProfileFile("p.json"), ProfileFile("p.json")]:
        with file.changing() as profile:
            profile.count_puzzle("tactics", tx.Position.start(), True)
    assert ProfileFile("p.json").profile.streak == 4


def test_a_rating_finds_a_players_strength_and_says_how_well():
    rng, within = random.Random(0), 0
    for _ in range(100):
        true, rating = rng.uniform(RATINGS[LADDER[0]], 1300), Rating()
        for _ in range(40):
            chance = 1 / (1 + 10 ** ((RATINGS[rating.level] - true) / 400))
            rating = rating.after(rating.level, rng.random() < chance)
        within += abs(rating.value - true) < 2 * rating.deviation
    assert within >= 88
    assert rating.deviation < 70 < rating.aged(30).deviation


@pytest.mark.parametrize("takes_back", [False, True])
def test_a_game_with_a_turn_taken_back_is_counted_but_not_rated(takes_back):
    session, profile = Session(tx.Game(), make_seats(2, ["level2", "human"])), Profile()
    session.let_bots_play()
    for _ in range(2):
        session.apply(1, Play("l+"))
    if takes_back:
        session.apply(1, Confirm())
    session.let_bots_play()
    session.apply(1, Undo())
    session.apply(1, Resign())
    assert profile.count_game(session, 0) != takes_back
    assert profile.results == {"level2": [0, 1, 0]}


@pytest.mark.parametrize("rank", range(6))
def test_a_tactic_is_solved_by_its_solution_and_not_by_most_turns(rank):
    puzzle = make_puzzle("tactics", rank, seed=rank)
    game = tx.Game(puzzle.start)
    for action in puzzle.solution:
        assert puzzle.verdict(game) is None
        game.play(action)
    assert puzzle.verdict(game) is True
    if puzzle.kind == "threat":
        assert all(end.winner != game.position.mover for end in turn_ends(game.position))
    tries = [played_out(puzzle.start, "random", seed, turns=1) for seed in range(20)]
    assert sum(map(puzzle.verdict, tries)) < 15


def test_the_puzzle_of_the_day_depends_on_the_date_alone():
    days = [datetime.date(2027, 1, day) for day in (1, 1, 2)]
    first, again, other = map(daily_puzzle, days)
    assert first == again != other


def test_a_hint_says_why():
    win, threat = (make_puzzle("tactics", rank, seed=0).start for rank in (0, 1))
    assert hint(tx.Game(win), bot="search:nodes=5000").reason == "wins"
    found = hint(game := tx.Game(threat), bot="search:nodes=5000")
    assert found.reason == f"stops {'BA'[threat.mover]} from winning"
    game.play(found.turn[0])
    assert found.rest(game) == found.turn[1:]
    assert after(threat, found.turn).mover != threat.mover


@pytest.mark.parametrize("players", [2, 6])
def test_a_reviews_chances_are_true_at_the_end(players):
    game = played_out(tx.Position.start(players))
    review = GameReview(game, "search:nodes=100")
    while not review.is_complete:
        review.advance()
    assert [review.chances(s)[-1] for s in range(players)] == [
        s == game.winner for s in range(players)
    ]
    blamed = [(s, review.turns[place].seat) for s in range(players) for place in review.mistakes(s)]
    assert blamed
    assert all(asked == mover for asked, mover in blamed)
    assert 0 < review.accuracy(1) < 1


def test_progress_travels_in_a_file_and_nothing_of_ones_own_is_lost():
    theirs = ProfileFile(shutil.copy(DATA / "profile-1.json", "p.json")).profile
    theirs.count_lesson(3)
    save_progress(theirs, "progress.json")
    ours = Profile(theme="light", results={"level2": [1, 4, 0], "level9": [1, 0, 0]}, lessons=[0])
    for _ in range(2):
        with open("progress.json", "rb") as file:
            ours.merge(progress_in(file))
        assert ours.results == theirs.results | {"level2": [3, 4, 0], "level9": [1, 0, 0]}
        assert (ours.rated, ours.streak, ours.lessons) == (theirs.rated, theirs.streak, [0, 3])
    assert (ours.theme, ours.name) == ("light", "Zoë")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no file of progress"),
        (b'{"rating": 3}', "tactrics-profile"),
        (b'{"tactrics-profile": 2}', "later release"),
        (b'{"tactrics-profile": 1, "streak": -1}', "streak"),
        ('{"tactrics-profile": 1}'.encode("utf-16"), "not UTF-8"),
        (b"[" * 3_000_000, "no file of progress"),
    ],
    ids=range(6),
)
def test_a_file_that_holds_no_progress_is_refused(content, cause):
    with pytest.raises(tx.NotationError, match=cause):
        progress_in(io.BytesIO(content))


@pytest.mark.parametrize("name", ["Hedgehog", "igel", " IGEL", "level2"])
def test_an_opponent_is_seated_by_its_name_in_any_language(name):
    assert make_seats(2, ["human", name])[1].who == "level2"


def test_the_cast_is_the_whole_ladder_and_each_has_a_portrait_of_its_own():
    assert list(cast.CAST) == [*LADDER, "master"]
    drawings = [cast.portraits()[level].rows for level in cast.CAST]
    assert len(set(map(tuple, drawings))) == len(drawings)
    assert all(len(row) == len(rows) for rows in drawings for row in rows)
