"""The content that both front ends teach with, and the facts that analysis proves."""

import datetime

import pytest
import tactrics as tx
from support import middle, turn_ends
from tactrics.coach.composing import solutions
from tactrics.coach.lessons import LESSONS
from tactrics.coach.puzzles import book, daily_puzzle


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.title)
def test_a_lesson_is_done_by_its_solution_and_no_sooner(lesson):
    game = tx.Game(lesson.start)
    for action in lesson.solution.split():
        assert not lesson.is_done(game)
        game.play(action)
    assert lesson.is_done(game)


def test_each_puzzle_has_one_solution_up_to_order():
    boards = {(p.start.mover, p.start.routers(0), p.start.routers(1)) for p in book()}
    assert len(boards) == len(book()) == 480
    for puzzle in book():
        found = [puzzle.start.play(turn) for turn in solutions(puzzle.start, puzzle.kind)]
        assert found == [puzzle.start.play(puzzle.solution)]


def test_no_daily_puzzle_comes_twice_in_half_a_year():
    days = (datetime.date(2027, 1, 1) + datetime.timedelta(days) for days in range(180))
    assert len({daily_puzzle(day).start for day in days}) == 180


def test_a_proved_win_stands_against_every_reply():
    position = middle("BBB...AAA../BBB...AAA..", "lq 5 0 off")
    found = tx.analyse(position, "search:depth=3")
    assert (found.proof.winner, found.proof.turns) == (0, 2)
    for reply in turn_ends(position.play(found.lines[0].turns[0])):
        assert any(reply.play(turn).winner == 0 for turn in reply.legal_turns())
    assert tx.analyse(tx.Position.start(), "search:depth=2").proof is None


def test_a_proved_hold_has_an_answer_to_every_turn():
    rows = "......./........./BB.B...A..A/AB....A..AB/.......AB/......."
    position = tx.Position(f"{rows} lh 102 0 off")
    proof, ends = tx.analyse(position, "search:depth=2").proof, turn_ends(position)
    assert proof.held_turns == len(ends)
    for end in sorted(ends, key=str)[::10]:
        assert any(end.play(turn).held(1) for turn in end.legal_turns())
