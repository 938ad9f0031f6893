"""The distance tables and their cache."""

import subprocess
from pathlib import Path

import pytest
import tactrics as tx
from hypothesis import given, settings
from hypothesis import strategies as st
from support import COMMAND, after, positions, run, text_of
from tactrics import reference


def alone(position, seat):
    cells = [0 if owner == seat else None for owner in position.cells]
    return tx.Position(text_of(cells, f"{position.targets[seat]} 4 0 off"))


@settings(max_examples=300)
@given(positions())
def test_a_distance_is_one_more_than_the_best_neighbours(position):
    """With zero at home alone, this equation has the true distances as its only solution."""
    for seat in range(position.players):
        solo, distance = alone(position, seat), tx.distance(position, seat)
        around = [tx.distance(solo.play(action)) for action in solo.legal_actions()]
        assert distance == (1 + min(around) if solo.winner is None else 0)
        assert all(abs(other - distance) <= 1 for other in around)


@given(positions(st.just(1)))
def test_solutions_win_in_the_reference(position):
    actions = tx.solve(position)
    assert len(actions) == tx.distance(position)
    assert after(reference.Position.parse(str(position)), actions).winner == 0


def test_solve_prints_24_winning_actions():
    actions = run("solve").stdout.split()
    assert len(actions) == 24
    assert after(reference.Position.start(1), actions).winner == 0


def test_only_solitaire_can_be_solved():
    with pytest.raises(tx.SettingError, match="one-player"):
        tx.solve(tx.Position.start())


@pytest.mark.parametrize("par", [1, 3, 17, 30])
def test_puzzles_have_their_par(par):
    assert tx.distance(tx.puzzle(par, seed=5)) == par


def test_puzzles_follow_the_seed():
    assert tx.puzzle(12, 1) == tx.puzzle(12, 1) != tx.puzzle(12, 2)


def solves(cache):
    return len(run("solve", env={"TACTRICS_CACHE": str(cache)}).stdout.split()) == 24


def test_a_damaged_cache_is_rebuilt():
    assert solves("cache")
    (table,) = Path("cache").iterdir()
    whole = table.read_bytes()
    for damaged in (whole[:1000], whole[:-9] + b"\x01" + whole[-8:]):
        table.write_bytes(damaged)
        assert solves("cache")
        assert table.read_bytes() == whole


def test_a_cache_that_cannot_be_written_is_done_without():
    Path("file").touch()
    assert solves("file/cache")


def test_processes_that_start_together_share_the_cache(monkeypatch):
    monkeypatch.setenv("TACTRICS_CACHE", "cache")
    started = [subprocess.Popen([*COMMAND, "solve"], stdout=subprocess.PIPE) for _ in range(3)]
    assert [len(process.communicate()[0].split()) for process in started] == [24] * 3
    assert [path.name for path in Path("cache").iterdir()] == ["distances-1-l.bin"]
