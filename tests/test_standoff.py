"""The standoff rule, and how a game ends, in both engines."""

import json

import pytest
import tactrics as tx
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, middle, open_positions, positions, shuffling
from tactrics import reference

CASES = json.loads((DATA / "vectors.json").read_text())["standoffs"]
RULES = st.sampled_from(["off", "draw:1", "draw:2", "nearest:1", "nearest:2", "nearest:3"])


def ending(game):
    return game.outcome and (game.outcome.winner, game.outcome.reason)


def facts(game):
    return str(game.position), game.records, game.stalled, game.leader, ending(game)


@pytest.mark.parametrize("engine", [tx, reference])
@pytest.mark.parametrize("case", CASES)
def test_the_worked_cases(engine, case):
    start = engine.Position.parse(case["position"])
    assert [engine.pips(start, seat) for seat in range(start.players)] == case["pips"]
    game = engine.Game(start, standoff=case["standoff"])
    for action in case["actions"].split():
        assert game.outcome is None
        game.play(action)
    assert (list(game.records), ending(game)) == (case["records"], (case["winner"], "standoff"))


@settings(max_examples=400)
@given(positions(), RULES, st.none() | st.integers(1, 12), st.randoms(use_true_random=False))
def test_both_engines_end_a_game_alike(start, rule, cap, rng):
    fast = tx.Game(start, standoff=rule, max_turns=cap)
    plain = reference.Game(reference.Position.parse(str(start)), standoff=rule, max_turns=cap)
    for _ in range(60):
        assert facts(fast) == facts(plain)
        if fast.outcome:
            for game in (fast, plain):
                with pytest.raises(tx.IllegalActionError):
                    game.play("end")
            break
        legal = fast.position.legal_actions()
        action = str(legal[-1] if rng.random() < 0.3 else rng.choice(legal))
        fast.play(action)
        plain.play(action)
    assert tx.Game.parse(str(fast)) == fast
    assert facts(tx.Game.parse(str(fast))) == facts(fast)


@given(positions(), st.integers(0, 11))
def test_pips_are_symmetric_and_0_only_at_home(position, symmetry):
    for seat in range(position.players):
        pips = tx.pips(position, seat)
        assert pips == tx.pips(position.transformed(symmetry), seat)
        assert (pips == 0) == (tx.distance(position, seat) == 0)


@given(open_positions(), RULES)
def test_undo_takes_back_the_clock(start, rule):
    game, bot, seen = tx.Game(start, standoff=rule), tx.make_bot("random", 0), []
    while not game.outcome and len(seen) < 30:
        seen.append(facts(game))
        game.play(bot.choose(game)[0])
    while seen:
        game.undo()
        assert facts(game) == seen.pop()


def test_the_rule_comes_before_the_cap_and_a_draw_is_not_unfinished():
    drawn, capped = shuffling(4, standoff="draw:2", max_turns=4), shuffling(4, max_turns=4)
    assert (ending(drawn), ending(capped)) == ((None, "standoff"), (None, "cap"))
    assert (drawn.outcome.is_draw, drawn.outcome.is_unfinished) == (True, False)
    assert (capped.outcome.is_draw, capped.outcome.is_unfinished) == (False, True)


def test_a_win_on_the_board_comes_first():
    start = middle("BB.BB.AA.AA/BB.......AA", "lh 6 0 off")
    game = tx.Game(start, standoff="draw:1", max_turns=1)
    game.play("i-")
    game.play("i-")
    assert ending(game) == (1, "home")


def test_nearest_goes_to_the_lowest_record_and_an_equal_start_is_drawn():
    assert ending(shuffling(2, "i+ end", standoff="nearest:1")) == (0, "standoff")
    assert ending(shuffling(2, "i+ end k+ end", standoff="nearest:1")) == (0, "standoff")
    assert ending(shuffling(2, standoff="nearest:1")) == (None, "standoff")


@pytest.mark.parametrize(
    "rule", ["", "draw", "draw:0", "nearest:1001", "off:3", "near:5", "draw:1.5"]
)
def test_a_rule_that_is_none_is_refused(rule):
    for engine in (tx, reference):
        with pytest.raises(tx.NotationError, match="draw:N or nearest:N"):
            engine.Game(standoff=rule)


@pytest.mark.parametrize(
    "end",
    [
        lambda game: game.resign(0),
        lambda game: game.stop("agreement"),
        lambda game: game.stop("B lost on time", 0),
    ],
)
def test_a_game_ends_once(end):
    game = tx.Game()
    end(game)
    first = game.outcome
    for again in (lambda: game.resign(1), lambda: game.stop("agreement")):
        with pytest.raises(tx.IllegalActionError, match="already over"):
            again()
    assert game.outcome == first == tx.Game.parse(str(game)).outcome


@pytest.mark.parametrize("reason", sorted(set(tx.Reason) - {"home", "standoff"}))
def test_each_reason_away_from_the_board_survives_a_record(reason):
    game, winner = tx.Game(), None if reason in ("agreement", "cap") else 1
    game.stop(reason, winner)
    assert ending(tx.Game.parse(str(game))) == ending(game) == (winner, reason)
