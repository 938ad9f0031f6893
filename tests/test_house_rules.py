"""House rules in the core, held to the reference."""

import contextlib
import itertools
import random

import pytest
import tactrics as tx
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import advanced_texts, after, middle, position_texts
from tactrics import reference

START = "......./........./AAA.....BBB/AAA.....BBB/........./....... lh 1 0 off"
engines = pytest.mark.parametrize("engine", [tx, reference], ids=["core", "reference"])


@st.composite
def houses(draw):
    rules = draw(st.lists(st.sampled_from(list(reference.HOUSE_RULES)), min_size=1, unique=True))
    return ",".join(f"{r}={draw(st.sampled_from(reference.HOUSE_RULES[r]))}" for r in rules)


def both(text):
    """The position in each engine, or None in each."""
    found = []
    for engine in (tx, reference):
        found.append(None)
        with contextlib.suppress(tx.NotationError):
            found[-1] = engine.Position.parse(text)
    assert str(found[0]) == str(found[1]), text
    return found


@settings(max_examples=400)
@given(position_texts() | advanced_texts(), houses(), st.randoms(use_true_random=False))
def test_engines_agree_under_any_mix(text, house, rng):
    core, plain = both(f"{text} {house}")
    for _ in range(8 if core else 0):
        assert (str(core), core.winner) == (str(plain), plain.winner)
        assert (core.house, core.actions_left) == (plain.house, plain.actions_left)
        assert tx.Position(str(core)) == core
        legal = plain.legal_actions()
        assert list(map(str, core.legal_actions())) == list(map(str, legal))
        seats = range(core.players)
        assert [tx.pips(core, s) for s in seats] == [reference.pips(plain, s) for s in seats]
        if not legal:
            break
        free = {cell for t, ring in reference.RINGS.items() if plain.is_free(t) for cell in ring}
        assert set(core.held(core.mover)) == set(core.routers(core.mover)) - free
        for tower in reference.TOWERS:
            assert (" is free" in core.why(tower)) == plain.is_free(tower)
        action = str(rng.choice(legal))
        core, plain = core.play(action), plain.play(action)


@settings(max_examples=60)
@given(position_texts(), houses())
def test_perft_in_lanes_agrees(text, house):
    core, plain = both(f"{text} {house}")
    if core:
        assert tx.perft(core, 2) == reference.perft(plain, 2)
        assert tx.perft(core, 3) == sum(tx.perft(core.play(a), 2) for a in core.legal_actions())


@settings(max_examples=50)
@given(houses(), st.integers(1, 6), st.sampled_from(["off", "turn", "action"]), st.integers(0, 99))
def test_whole_games_agree(house, players, minority, seed):
    try:
        plain = reference.Position.start(players, minority, house=house)
    except tx.NotationError:
        assume(False)
    core = tx.Game(tx.Position.start(players, minority, house=house), standoff="nearest:2")
    plain, rng = reference.Game(plain, standoff="nearest:2"), random.Random(seed)
    while not plain.outcome:
        action = str(rng.choice(plain.position.legal_actions()))
        core.play(action), plain.play(action)
        assert (str(core.position), core.records) == (str(plain.position), plain.records)
        assert core.verdict.winner == plain.leader
    assert (core.outcome.winner, core.outcome.reason) == plain.outcome
    assert str(tx.Game.parse(str(core))) == str(core)


@pytest.mark.parametrize("goal", [3, 4, 5])
@pytest.mark.parametrize("target", "lb")
def test_distances_are_exact_for_every_goal(goal, target):
    position, rng = tx.Position.start(targets=target, house=f"goal={goal}"), random.Random(goal)
    actions = tx.solve(position)
    assert len(actions) == tx.distance(position) < tx.distance(tx.Position.start(targets=target))
    assert after(reference.Position.parse(str(position)), actions).winner == 0
    # Only the true distance is 0 just at home, and otherwise one more than its least neighbour's.
    for _ in range(300):
        if position.winner is not None:
            assert tx.distance(position) == 0
            break
        nexts = [position.play(a) for a in position.legal_actions() if a.tower]
        assert tx.distance(position) == 1 + min(map(tx.distance, nexts))
        position = min(nexts, key=tx.distance) if rng.random() < 0.4 else rng.choice(nexts)


@engines
def test_the_rulebook_is_unchanged_by_its_own_values(engine):
    usual = "goal=6,majority=shared,safe=off,actions=4,opening=1,controllers=2,komi=0"
    start = engine.Position.start(house=usual)
    assert (str(start), start.house, start) == (START, "", engine.Position.start())


@engines
def test_rules_are_written_in_order_and_tournament_is_spelled_out(engine):
    start = engine.Position.start(house="safe=on,goal=4")
    assert str(start) == f"{START} goal=4,safe=on"
    assert engine.Position.start(house="tournament").house == reference.TOURNAMENT
    advanced = engine.Position.start(variant="advanced", house="goal=5")
    assert str(advanced) == f"{engine.Position.start(variant='advanced')} goal=5"


@pytest.mark.parametrize(
    "typed",
    ["Safe = ON, goal=4", "“goal=4 safe=on”", "\ufeffgoal=4,safe=on,\r\n", "goal:4;safe:on"],
)
def test_rules_as_people_type_them(typed):
    assert tx.Position.start(house=typed).house == "goal=4,safe=on"
    assert tx.Position(f"{START} Safe = ON, goal=4").house == "goal=4,safe=on"
    assert tx.Position.start(house="komi=\u22123").house == "komi=-3"


@pytest.mark.parametrize(
    ("house", "cause"),
    [
        ("goal=2", "goal must be 3, 4, 5 or 6; not '2'"),
        ("goal", "goal must be 3, 4, 5 or 6"),
        ("majority=most", "shared, strict or none"),
        ("safe=yes", "off or on"),
        ("actions=5", "1, 2, 3 or 4"),
        ("actions=2,opening=3", "opening must be from 1 to 2"),
        ("controllers=4", "1, 2, 3 or each"),
        ("controllers=each", "needs a minority rule"),
        ("komi=10", "from -9 to 9"),
        ("gaol=4", "they are goal, majority, safe, actions, opening, controllers, komi"),
        ("goal=4,goal=5", "goal is given twice"),
    ],
)
def test_a_bad_rule_is_refused_with_the_allowed_values(house, cause):
    with pytest.raises(tx.NotationError, match=cause):
        tx.Position.start(house=house)
    with pytest.raises(tx.NotationError):
        reference.Position.start(house=house)


@engines
@pytest.mark.parametrize("standoff", ["off", "draw:10"])
def test_komi_needs_nearest(engine, standoff):
    with pytest.raises(tx.SettingError, match="komi needs"):
        engine.Game(engine.Position.start(house="komi=2"), standoff=standoff)


def test_komi_moves_the_lead():
    leaders = [tx.Game(house=f"komi={k}", standoff="nearest:5").verdict.winner for k in (-1, 0, 1)]
    assert leaders == [0, None, 1]


def test_a_tower_says_why_it_is_locked():
    rows = "BAA......../BAAAA..BBBB"
    assert middle(rows, "lh 5 0 off").is_legal("h+")
    safe = middle(rows, "lh 5 0 off safe=on")
    assert safe.why("h") == "h is locked: B has a safe router at h, so A has no say there."
    assert safe.why("i") == "i is free: A has 4 routers there, and nobody else has any."
    bought = middle(rows, "lh 5 0 action:11 safe=on,controllers=each")
    assert bought.why("h").startswith("h takes a controller: B has a safe router")
    assert bought.play("h+").controllers == (0, 1)
    assert bought.play("h+").play("end").controllers == (1, 1)
    tied = middle("AAA.....BBB/BBB.....AAA", "lh 5 0 off majority=strict")
    assert "a strict majority is needed, and B has 3 routers at h, A has 3" in tied.why("h")


def test_allowances():
    def allowances(house):
        position = tx.Position.start(house=house)
        for _ in itertools.repeat(None, 4):
            yield position.actions_left
            turn = position.turn
            while position.turn == turn:
                position = position.play(position.legal_actions()[0])

    assert list(allowances("opening=2")) == [2, 3, 4, 4]
    assert list(allowances("actions=3,opening=3")) == [3, 3, 3, 3]
    assert list(allowances("actions=2")) == [1, 2, 2, 2]
