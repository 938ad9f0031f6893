"""The engine against the reference, the test vectors, and the game's invariants."""

import copy
import json
import pickle

import pytest
import tactrics as tx
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, MODES, middle, position_texts, positions
from tactrics import reference

VECTORS = json.loads((DATA / "vectors.json").read_text())
FACTS = (
    "players mover turn actions_used actions_left minority controllers paid winner targets cells"
)
engines = pytest.mark.parametrize("engine", [tx, reference], ids=["core", "reference"])


@engines
def test_step_vectors(engine):
    for case in VECTORS["steps"]:
        position = engine.Position.parse(case["position"])
        assert " ".join(map(str, position.legal_actions())) == case["legal"], case["case"]
        result = position.play(case["action"])
        assert (str(result), result.winner) == (case["result"], case["winner"]), case["case"]


@engines
def test_perft_vectors(engine):
    most = 10**10 if engine is tx else 3000
    for case in VECTORS["perft"]:
        position = engine.Position.parse(case["position"])
        counts = [count for count in case["counts_from_depth_1"] if count < most]
        assert [engine.perft(position, depth + 1) for depth in range(len(counts))] == counts


def test_perft_9():
    assert tx.perft(tx.Position.start(), 9) == 1006443372


def assert_same(core, plain):
    assert str(core) == str(plain)
    for fact in FACTS.split():
        assert getattr(core, fact) == getattr(plain, fact), fact
    assert [(int(a), str(a)) for a in core.legal_actions()] == [
        (int(a), str(a)) for a in plain.legal_actions()
    ]
    for tower in reference.TOWERS:
        assert core.counts(tower) == plain.counts(tower)
        assert list(core.ring(tower)) == reference.RINGS[tower]


@settings(max_examples=250)
@given(position_texts(), st.randoms(use_true_random=False))
def test_engines_agree_after_every_action(text, rng):
    core, plain = tx.Position.parse(text), reference.Position.parse(text)
    for _ in range(10):
        assert_same(core, plain)
        for action in reference.ACTIONS:
            if plain.is_legal(action):
                result = plain.play(action)
                assert str(core.play(action)) == str(result)
                assert core.cost(action) == sum(plain.controllers) - sum(result.controllers)
            else:
                with pytest.raises(tx.IllegalActionError):
                    core.play(action)
        if plain.winner is not None:
            break
        action = rng.choice(plain.legal_actions())
        core, plain = core.play(action), plain.play(action)


@given(positions())
def test_perft_counts_what_play_reaches(position):
    def walk(now, depth):
        legal = now.legal_actions()
        return len(legal) if depth == 1 else sum(walk(now.play(a), depth - 1) for a in legal)

    assert [tx.perft(position, depth) for depth in (1, 2, 3)] == [
        walk(position, depth) for depth in (1, 2, 3)
    ]
    onward = (tx.perft(position.play(action), 3) for action in position.legal_actions())
    assert tx.perft(position, 4) == sum(onward)


@settings(max_examples=500)
@given(position_texts(), st.data())
def test_engines_refuse_the_same_damaged_text(text, data):
    place = data.draw(st.integers(0, len(text) - 1) | st.integers(59, len(text) - 1))
    damaged = text[:place] + data.draw(st.sampled_from(["", *"AF.lz01234!"])) + text[place + 1 :]

    def read(engine):
        try:
            return str(engine.Position.parse(damaged))
        except tx.NotationError:
            return None

    assert read(tx) == read(reference)


@pytest.mark.parametrize("players", range(1, 7))
@pytest.mark.parametrize("minority", MODES)
def test_standard_starts_agree(players, minority):
    assert_same(tx.Position.start(players, minority), reference.Position.start(players, minority))


@given(
    st.text(reference.TOWERS, min_size=1, max_size=4),
    st.none() | st.text("hjl", min_size=1, max_size=3),
)
def test_improvised_starts_agree(starts, targets):
    def start(engine):
        try:
            return str(engine.Position.start(starts=starts, targets=targets))
        except tx.NotationError:
            return None

    assert start(tx) == start(reference)


def test_who_starts_and_the_direction_reorder_the_start_towers():
    assert tx.Position.start(3, first=1) == tx.Position.start(starts="csh")
    assert tx.Position.start(4, first=2, clockwise=False) == tx.Position.start(starts="lahs")


@given(positions())
def test_routers_are_conserved_and_a_rotation_can_be_taken_back(position):
    for action in position.legal_actions():
        turned = position.play(action)
        assert all(turned.cells.count(seat) == 6 for seat in range(position.players))
        if action.tower and turned.turn == position.turn and turned.is_legal(int(action) ^ 1):
            assert turned.play(int(action) ^ 1).cells == position.cells


@given(positions(), st.integers(0, 11))
def test_play_commutes_with_the_symmetries(position, symmetry):
    image, legal = position.transformed(symmetry), position.legal_actions()
    assert image.legal_actions() == sorted(action.transformed(symmetry) for action in legal)
    for action in legal:
        assert image.play(action.transformed(symmetry)) == position.play(action).transformed(
            symmetry
        )


def test_the_twelve_symmetries_differ():
    position = tx.Position.start().play("h+").play("k+")
    assert len({position.transformed(symmetry) for symmetry in range(12)}) == 12
    assert tx.Position.start(1).transformed(1).targets == "s"


@given(positions())
def test_round_trips(position):
    twins = [
        tx.Position.parse(str(position)),
        pickle.loads(pickle.dumps(position)),
        copy.deepcopy(position),
    ]
    assert all(twin == position and hash(twin) == hash(position) for twin in twins)
    assert pickle.loads(pickle.dumps(position.legal_actions())) == position.legal_actions()


@pytest.mark.parametrize(
    ("rule", "action", "reason"),
    [
        ("off", "k+", "B has 3 routers at k, A has 2"),
        ("turn:02", "k+", "B has 3 routers at k, A has 2 and no controller left"),
        ("off", "a+", "A has no router at a"),
        ("action:22", "l+", "A has no router at l"),
        ("off", "end", "A must turn a tower before ending the turn"),
    ],
)
def test_an_illegal_action_says_why(rule, action, reason):
    with pytest.raises(tx.IllegalActionError, match=f"{reason}$"):
        middle("....AAABBBB/....AAA.BB.", f"lh 5 0 {rule}").play(action)
