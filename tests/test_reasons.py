"""The coach's reasons, held to the reference, and mistakes that come back as puzzles."""

import dataclasses

import pytest
import tactrics as tx
from reasons import explained, is_true, played_games, reviewed
from support import middle, played_out
from tactrics._util.language import speaking
from tactrics.coach.mistakes import Mistake
from tactrics.coach.puzzles import book
from tactrics.coach.reasons import THEMES, Cause, explain
from tactrics.play.clocks import DAY
from tactrics.session import Profile, make_puzzle

BRIEF = "search:nodes=1500"


@pytest.fixture(scope="module")
def reviews():
    games = [*played_games(16, "off", 50), *played_games(16, "nearest:10", 50)]
    return [reviewed(game, BRIEF) for game in games]


def test_every_reason_is_true_on_the_reference(reviews):
    found = [pair for review in reviews for pair in explained(review)]
    assert [str(why.cause) for before, why in found if not is_true(before, why)] == []
    assert len({why.cause.kind for _, why in found}) >= 6


def test_the_check_finds_a_reason_untrue_once_the_lines_are_swapped(reviews):
    found = [pair for review in reviews for pair in explained(review)]
    swapped = [
        is_true(before, dataclasses.replace(why, played=why.better, better=why.played))
        for before, why in found
    ]
    assert sum(swapped) < 0.05 * len(swapped)


def test_no_reason_is_given_if_nothing_tells_two_turns_apart():
    turn = [tx.Action("i+")]
    assert explain(tx.Game(), [turn], [turn]) is None
    assert explain(tx.Game(tx.Position.start(1)), [turn], [[tx.Action("h+")]]) is None


def test_a_missed_win_and_a_loss_are_named_and_the_reply_wins():
    win, threat = (next(p for p in book() if p.kind == kind) for kind in ("win", "threat"))
    for puzzle, words in ((win, "A win is missed"), (threat, "lost at once")):
        tries = (played_out(puzzle.start, "random", seed, turns=1) for seed in range(20))
        wrong = next(game for game in tries if not puzzle.verdict(game) and not game.outcome)
        refutation = puzzle.refutation(wrong)
        assert words in refutation.text
    assert wrong.position.play(refutation.reply).winner == wrong.position.mover


def test_a_detour_in_a_solo_puzzle_is_named():
    puzzle = make_puzzle("solitaire", 0, seed=1)
    legal = puzzle.start.legal_actions()
    worst = max(legal, key=lambda action: tx.distance(puzzle.start.play(action)))
    (game := tx.Game(puzzle.start)).play(worst)
    assert puzzle.refutation(game).text.startswith(f"Action 1, {worst},")


def test_puzzles_of_more_actions_are_rated_higher():
    grades = [[p.rating for p in book()[::4] if p.grade == grade] for grade in (1, 2, 3, 4)]
    means = [sum(ratings) / len(ratings) for ratings in grades]
    assert means == sorted(set(means))


@pytest.mark.parametrize("kind", THEMES)
def test_each_reason_is_said_in_both_languages(kind):
    cause = Cause(kind, 1, (7, 5), "j")
    with speaking("de"):
        german = str(cause)
    assert german != str(cause)
    assert "{" not in german + str(cause)


def test_a_mistake_is_solved_by_the_better_turn_and_not_by_the_played_one(reviews):
    review = next(review for review in reviews if review.to_practise(0))
    mistake = review.as_mistake(review.to_practise(0)[0])
    assert mistake.judge(mistake.better.split()).is_good
    assert not mistake.judge(mistake.played.split()).is_good
    with pytest.raises(tx.IllegalActionError, match="one whole turn"):
        mistake.judge([])


def test_a_mistake_comes_back_at_growing_intervals_until_it_is_learned():
    start = str(middle("AAA.....BBB/AAA.....BBB", "lh 5 0 off"))
    profile, now, waits = Profile(), 1000.0, []
    profile.add_mistakes([mistake := Mistake(start, "off", "", "h+ end", "i+ end")])
    profile.count_mistake(mistake, False, now)
    assert profile.due_mistakes(now) == []
    while mistake.due is not None:
        waits.append((mistake.due - now) / DAY)
        now = mistake.due
        assert profile.due_mistakes(now) == [mistake]
        profile.add_mistakes([dataclasses.replace(mistake, solved=0, due=0)])
        profile.count_mistake(mistake, True, now)
    assert (waits[0] < 0.01, waits[1:]) == (True, [1, 3, 7, 21, 60])
    assert (profile.due_mistakes(1e11), len(profile.mistakes)) == ([], 1)
