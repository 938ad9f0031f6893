"""The rules and the notation of Crossing Advanced."""

import json
import pickle

import pytest
import tactrics as tx
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, advanced_texts, as_written_today, middle, played_out, turn_ends
from tactrics import reference

CASES = json.loads((DATA / "vectors.json").read_text())["advanced"]
START = tx.Position.start(variant="advanced")
LOCKED = middle("..AAAA.BBB./...AA..BBB.", "lh 5 0 off 18,21,a/25,j")
engines = pytest.mark.parametrize("engine", [tx, reference], ids=["core", "reference"])


@engines
def test_vectors(engine):
    for case in CASES:
        position = engine.Position.parse(case["position"])
        if counts := case.get("counts_from_depth_1"):
            counts = counts if engine is tx else counts[:2]
            assert [engine.perft(position, n + 1) for n in range(len(counts))] == counts
            rules = position.players, position.minority
            assert engine.Position.start(*rules, variant="advanced") == position
        else:
            assert sorted(map(str, position.legal_actions())) == sorted(case["legal"].split())
            assert str(position.play(case["action"])) == case["result"], case["case"]


@settings(max_examples=70)
@given(advanced_texts(), st.randoms(use_true_random=False))
def test_engines_agree_after_every_action(text, rng):
    core, plain = tx.Position(text), reference.Position.parse(text)
    for _ in range(8):
        legal = plain.legal_actions()
        assert (str(core), core.riders, core.winner) == (str(plain), plain.riders, plain.winner)
        assert [(int(a), str(a)) for a in core.legal_actions()] == [(int(a), str(a)) for a in legal]
        for action in legal:
            slot = core.slot(action)
            assert str(core.play(action)) == str(core.play(slot)) == str(plain.play(action))
        places = [*range(54), *reference.TOWERS, *sum(plain.riders, ()) * 9]
        for name in (">".join(map(str, rng.sample(places, rng.choice([2, 3])))) for _ in range(9)):
            if name not in map(str, legal):
                with pytest.raises((tx.IllegalActionError, tx.NotationError), match=r"\w$"):
                    core.play(name)
        if not legal:
            break
        core, plain = core.play(action := rng.choice(legal)), plain.play(action)


@given(advanced_texts(), st.integers(0, 11))
def test_symmetries_and_pickles_keep_the_game(text, symmetry):
    image = (position := tx.Position(text)).transformed(symmetry)
    assert pickle.loads(pickle.dumps(position)) == position
    for action in position.legal_actions():
        assert pickle.loads(pickle.dumps(action)) == tx.Action(int(action)) == action
        after = position.play(action).transformed(symmetry)
        assert image.play(action.transformed(symmetry)) == after


def test_ids_and_slots_never_change():
    names = ["0>0", "18>29", "18>i", "i>29", "18>i>36", "53>s>53"]
    assert [int(tx.Action(name)) for name in names] == [231, 1232, 3497, 4634, 24135, 60602]
    assert [LOCKED.slot(name) for name in ("18>19", "21>j>23", "a>19")] == [39, 147, 196]
    with pytest.raises(tx.NotationError, match="slot"):
        tx.Position.start().play(39)


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ("19>20", "A has no rider on cell 19"),
        ("18>21", "already carries a rider"),
        ("18>0", "A has no router on cell 0"),
        ("18>j", "not on the ring"),
        ("21>j", "B has claimed j: name the cell"),
        ("21>j>25", "already carries a rider"),
        ("21>j>19", "B has no router on cell 19"),
        ("18>i>23", "no rider to oust"),
        ("j>19", "A has no rider on j"),
        ("18>19 a>20", "first action"),
        ("18>i 21>20 20>i", "already claimed"),
        ("j+", "B has claimed j"),
        ("h- 17>19", "no chain"),
    ],
)
def test_an_illegal_action_names_its_rule(actions, cause):
    game, (*legal, last) = tx.Game(LOCKED), actions.split()
    for action in legal:
        game.play(action)
    assert not game.position.is_legal(last)
    with pytest.raises(tx.IllegalActionError, match=f"is illegal: .*{cause}"):
        game.play(last)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("off 18,29", "each of 2 seats"),
        ("off 18,18/-", "twice"),
        ("off j/j", "twice"),
        ("off 24/-", "no router on cell 24"),
        ("off 54/-", "neither a cell"),
        ("off a,b,c,d,e,f,g/-", "6 is the most"),
        ("turn:22 -/-", "off or action"),
    ],
)
def test_bad_riders_are_refused(rest, cause):
    text = str(START).replace("off 18,29/24,35", rest)
    with pytest.raises(tx.NotationError, match=cause):
        tx.Position(text)
    with pytest.raises(tx.NotationError):
        reference.Position.parse(text)


@pytest.mark.parametrize("typed", ["18>i", "18 > i", "18→i", "18 → I", "18->i", "18 –> i"])
@pytest.mark.parametrize("tags", ["", '[Format "1"]\n', '[Format "2"]\n'])
def test_rides_are_read_as_people_type_them(typed, tags):
    for moves in (f"1. {typed}\n2. 24>25, k+ 3. i > 16", f"{typed} 24>25 k+\nI→16"):
        game = tx.Game.parse(f'{tags}[variant "Advanced"]\n{moves}')
        assert list(map(str, game.actions)) == ["18>i", "24>25", "k+", "i>16"]
    assert tx.Action(typed) == game.actions[0]


def test_records_carry_the_variant():
    for start in (START, LOCKED):
        game = played_out(start, "random", turns=40)
        assert '[Variant "advanced"]' in str(game)
        assert tx.Game.parse(str(game)) == game == pickle.loads(pickle.dumps(game))
    assert "Variant" not in str(tx.Game())
    stored = (DATA / "advanced.tgn").read_text()
    assert str(tx.Game.parse(stored)) == as_written_today(stored)


def test_a_variant_tag_that_cannot_be_ours_stays_a_tag_in_format_1_only():
    for tags in ('[Variant "mine"]', '[Variant "advanced"] [Minority "turn"]'):
        game = tx.Game.parse(f'[Format "1"] {tags} 1. i+')
        assert (game.start.variant, "Variant" in game.tags) == ("crossing", True)
        assert tx.Game.parse(str(game)) == game
        with pytest.raises(tx.NotationError, match="Variant"):
            tx.Game.parse(f'[Format "2"] {tags} 1. i+')
    with pytest.raises(tx.NotationError, match=r"add \[Variant"):
        tx.Game.parse("1. 18>i")


@settings(max_examples=60)
@given(advanced_texts(st.integers(2, 3)))
def test_bots_find_every_win_that_riders_open(text):
    position = tx.Position(text)
    if (
        position.winner is None
        and tx.distance(position, position.mover) <= position.actions_left < 4
    ):
        can_win = any(end.winner == position.mover for end in turn_ends(position))
        for bot in ("greedy", "search:nodes=200"):
            assert (played_out(position, bot, turns=1).winner == position.mover) == can_win


def test_a_bot_captures_its_way_home():
    for bot in ("quick", "greedy", "casual", "search:nodes=2000"):
        game = tx.Game(middle("B.B.B..AAAA/B.B.B....AA", "lh 5 0 off 23/k"))
        for action in tx.make_bot(bot, 0).choose(game):
            game.play(action)
        assert (game.winner, game.actions[0].kind) == (0, "capture"), bot
