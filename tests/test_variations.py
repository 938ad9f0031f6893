"""Games as trees: variations, glyphs and drawings, in records and in Python."""

import pickle

import pytest
import tactrics as tx
from hypothesis import given, settings
from hypothesis import strategies as st
from support import DATA, advanced_texts, played_out, position_texts, run, shuffling

BRANCHED = "1. i+ (1. h+ 2. k- (2. l+ l+) k-) (1. d-) 2. k+ k+"


def described(game):
    return [(n.actions, n.comment, n.nags, n.arrows, n.marks) for n in game.root.walk()]


def names(actions):
    return " ".join(map(str, actions))


@settings(max_examples=60)
@given(position_texts() | advanced_texts(), st.randoms(use_true_random=False))
def test_a_random_tree_round_trips(text, rng):
    game, paths = tx.Game(tx.Position(text)), {()}
    for _ in range(30):
        node = rng.choice(list(game.root.walk()))
        change, path = rng.randrange(10), tuple(node.actions)
        if change == 0 and node.parent:
            node.remove()
            paths = {other for other in paths if other[: len(path)] != path}
        elif change == 1:
            node.promote_to_main()
            assert tuple(game.actions[: len(path)]) == path
        elif legal := node.position.legal_actions():
            node = node.add_variation(rng.choice(legal))
            paths.add(tuple(node.actions))
            node.comment = rng.choice(["", "", "a (trap) $3", "why?! {not} 1. i+", "\u00e4 ] \\"])
            node.nags = rng.choice([[], [], ["!"], ["?!", 14], ["!", "??", 255]])
            node.arrows, node.marks = rng.choice([([], []), (["k+", "R18>29"], ["Bj", 7])])
    assert {tuple(node.actions) for node in game.root.walk()} == paths
    assert [node.action for node in game.root.line()] == game.actions
    for again in (tx.Game.parse(str(game)), pickle.loads(pickle.dumps(game)), game.copy()):
        assert (described(again), str(again)) == (described(game), str(game))


def test_a_stored_tree_opens_whole():
    game = tx.Game.load(DATA / "variations-3.tgn")
    main, other = game.root.variations
    assert (main.comment, main.nags) == ("the usual start", {1})
    assert (main.arrows, main.marks) == (("Gk+",), ("R18",))
    assert (other.nags, [str(n.action) for n in other.variations]) == ({2, 18}, ["k-", "l+"])
    assert str(game) == (DATA / "variations-3.tgn").read_text()


def test_whatever_reads_a_game_reads_its_main_line(tmp_path):
    game, plain = tx.Game.parse(BRANCHED), tx.Game.parse("1. i+ 2. k+ k+")
    assert (game.actions, game.position) == (plain.actions, plain.position)
    assert len(tx.review(game, "search:depth=1").turns) == 2
    assert [names(c.turn) for c in tx.Explorer([game]).turns(game.start)] == ["i+"]
    game.save("tree.tgn")
    assert plain.position.diagram() in run("show", "tree.tgn").stdout


def test_promoting_and_removing():
    game = tx.Game.parse(BRANCHED)
    deep = game.root.add_variation("h+ l+ l+")
    deep.promote()
    assert (names(game.actions), deep.is_main) == ("i+ k+ k+", False)
    deep.promote()
    assert names(game.actions) == "h+ l+ l+"
    game.root.next.remove()
    assert names(game.actions) == "i+ k+ k+"
    with pytest.raises(tx.SettingError, match="no longer"):
        deep.comment = "gone"


@pytest.mark.parametrize(
    "typed", ["1.i+(1.h+?)2.k+ k+!", "1. i+ ( h+ $2 )\r\n2. k+ k+ $1", "i+ (1... H+ ?) k+ k+ !"]
)
def test_variations_as_people_type_them(typed):
    assert str(tx.Game.parse(typed)) == str(tx.Game.parse("1. i+ (1. h+?) 2. k+ k+!"))


@pytest.mark.parametrize(
    "typed",
    ["1. i+ (1. h+", "1. i+ )", "1. i+ (1. a+)", "1. i+ $256", "i+ " + "(h+ " * 10_000],
    ids=lambda typed: typed[:16],
)
def test_a_broken_tree_is_refused(typed):
    with pytest.raises(tx.NotationError):
        tx.Game.parse(typed)


def test_nesting_stops_at_its_limit():
    game = tx.Game()
    node = game.root

    def branch(node):
        first, second = node.position.legal_actions()[:2]
        node.add_variation(first)
        return node.add_variation(second)

    for _ in range(64):
        node = branch(node)
    assert str(tx.Game.parse(str(game))) == str(game)
    with pytest.raises(tx.SettingError, match="64 deep"):
        branch(node)


def test_analyse_writes_better_turns_as_variations():
    game = played_out(tx.Position.start(), "quick:slip=0.5", turns=12)
    game.save("game.tgn")
    assert run("analyse", "game.tgn", "--bot", "search:depth=1", "--out", "out.tgn").returncode == 0
    noted = tx.Game.load("out.tgn")
    faults = [turn for turn in tx.review(game, "search:depth=1") if turn.verdict]
    assert noted.actions == game.actions
    assert len([node for node in noted.root.line() if node.nags]) == len(faults) > 0
    assert any(not node.is_main for node in noted.root.walk())


@pytest.mark.parametrize(
    "moves", ["1. i+\n  ({Instead} 1. h+ {slow})", "1. i+\n2. k+ k+\n  ({Or} 2. k+ l+)"]
)
def test_a_comment_that_opens_a_variation_stays_there(moves):
    game = tx.Game.parse(moves)
    assert str(game).endswith(f"\n\n{moves}\n")
    (node,) = (node for node in game.root.walk() if node.starting_comment)
    said = node.starting_comment
    node.promote()
    assert node.parent.comment == said
    assert tx.Game.parse(str(game)) == game


def test_a_walk_takes_each_step_once(monkeypatch):
    from tactrics.game._lines import Place

    game, steps, after = shuffling(200), [], Place.after
    game.root.add_variation(["h-", *game.actions[1:]])
    monkeypatch.setattr(Place, "after", lambda *given: steps.append(0) or after(*given))
    notes = [(node.notes, node.nags, node.is_main) for node in game.root.walk()]
    assert len(notes) == 1201 >= len(steps)


def test_a_node_follows_changes_to_its_game():
    game = tx.Game.parse("1. i+ (1. h+ {x} 2. k+) (1. d+ {y}) 2. k+")
    main, first, second = game.root.variations
    assert (main.is_main, first.comment, second.comment) == (True, "x", "y")
    first.promote()
    assert (main.is_main, first.is_main, first.comment) == (False, True, "x")
    second.remove()
    game.undo(), game.undo()
    for gone in (first, second):
        with pytest.raises(tx.SettingError, match="no longer"):
            gone.comment = "lost"


def test_a_second_review_replaces_the_first_ones_verdicts():
    game = played_out(tx.Position.start(house="tournament"), "level3", turns=12)
    game.comments[1] = "mine"
    once = tx.review(game, "search:nodes=300").annotated()
    twice = tx.review(once, "search:nodes=3000").annotated()
    fresh = tx.review(game, "search:nodes=3000").annotated()
    assert once.comments != fresh.comments == twice.comments
    assert [n.nags for n in twice.root.line()] == [n.nags for n in fresh.root.line()]


def test_a_default_review_and_analysis_are_the_same_each_time():
    game = played_out(tx.Position.start(), turns=4)
    assert tx.review(game).turns == tx.review(game).turns
    assert tx.analyse(game) == tx.analyse(game)


@pytest.mark.parametrize("start", [tx.Position.start(), tx.Position.start(targets="jj")])
def test_mirror_images_are_one_line_of_an_analysis(start):
    lines = tx.analyse(start, "search:nodes=2000", lines=8).lines
    ends = [start.play(line.turns[0]).canonical() for line in lines]
    assert len(ends) == len({start.play(turn).canonical() for turn in start.legal_turns()})
    assert len(ends) == len(set(ends))
