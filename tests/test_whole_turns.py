"""Turns, pieces and symmetries of a position."""

from xml.etree import ElementTree

import pytest
import tactrics as tx
from hypothesis import given, settings
from support import advanced_texts, middle, position_texts, positions, turn_ends
from tactrics import reference


@settings(max_examples=60)
@given(position_texts() | advanced_texts())
def test_legal_turns_reach_what_the_reference_reaches(text):
    # The reference is slow, so the turn has two actions left at most.
    board, targets, turn, used, *rest = text.split()
    text = " ".join([board, targets, turn, str(max(int(used), min(int(turn), 4) - 2)), *rest])
    position = tx.Position(text)
    reached = [str(position.play(turn)) for turn in position.legal_turns()]
    assert sorted(reached) == sorted(map(str, turn_ends(reference.Position.parse(text))))


@pytest.mark.parametrize("rest", ["lh 5 0 off", "lh 6 0 turn:21", "lh 5 0 off actions=3,safe=on"])
def test_legal_turns_of_full_length(rest):
    position = middle("..AAA.BBB../.AAA..BBB..", rest)
    reached = [position.play(turn) for turn in position.legal_turns()]
    assert (len(reached), set(reached)) == (len(turn_ends(position)), turn_ends(position))


def test_actions_by_name():
    start = tx.Position.start()
    assert "i+" in start.legal_actions()
    assert "i+" in set(start.legal_actions())
    assert "a+" not in start.legal_actions()
    assert start.play("i+ k+ k+") == start.play("i+").play(["k+", tx.Action("k+")])
    with pytest.raises(tx.IllegalActionError, match="a\\+ is illegal"):
        start.play("i+ a+")


@given(positions())
def test_pieces_and_the_canonical_form(position):
    assert [position.router_at(cell) for cell in range(54)] == list(position.cells)
    assert position.routers_at("j") == tuple(position.cells[c] for c in position.ring("j"))
    images = [position.transformed(n) for n in range(12)]
    assert position.symmetries() == images
    assert {image.canonical() for image in images} == {images[position.canonical_symmetry]}


def test_a_board_with_arrows_and_marks():
    start = tx.Position.start(variant="advanced")
    assert (start.rider_at(start.riders[1][0]), start.rider_at("j")) == (1, None)
    drawn = [start.svg(), start.svg(arrows=["k+"]), start.svg(arrows=["k+", "R18>j"], marks=[3])]
    sizes = [len(list(ElementTree.fromstring(svg).iter())) for svg in drawn]
    assert sizes == sorted(set(sizes))
    with pytest.raises(tx.NotationError):
        start.svg(marks=["<script>"])
