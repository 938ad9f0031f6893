"""The simple bots, against brute force."""

import pickle
from collections import Counter
from pathlib import Path

import pytest
import tactrics as tx
from hypothesis import given, settings
from hypothesis import strategies as st
from support import after, middle, open_positions, played_out, turn_ends
from tactrics import selfplay

BOTS = ["random", "quick", "greedy", "beginner", "search:depth=3", "search:nodes=3000,eval=hand"]


def score(start, end):
    """Twice the nearest rival's distance less six times the mover's; 5 for a controller."""
    if end.winner is not None:
        return 1000 if end.winner == start.mover else -1000
    distances = [tx.distance(end, seat) for seat in range(end.players)]
    own = distances.pop(start.mover)
    return (
        2 * min(distances, default=0)
        - 6 * own
        - 5 * (sum(start.controllers) - sum(end.controllers))
    )


def small(position):
    """Whether brute force is quick."""
    return len(position.legal_actions()) ** position.actions_left < 150_000


@pytest.mark.parametrize("name", [*BOTS, "alphabeta", "blocker"])
@settings(max_examples=60)
@given(position=open_positions().filter(small))
def test_every_bot_finishes_exactly_its_turn(name, position):
    turn = tx.make_bot(name, 1).choose(position)
    assert after(position, turn[:-1]).turn == position.turn
    end = after(position, turn)
    assert end.turn == position.turn + 1 or end.winner is not None


@settings(max_examples=200)
@given(open_positions().filter(small), st.integers(0, 9))
def test_greedy_plays_a_best_turn(position, seed):
    chosen = after(position, tx.make_bot("greedy", seed).choose(position))
    assert score(position, chosen) == max(score(position, end) for end in turn_ends(position))


@settings(max_examples=300)
@given(open_positions(), st.integers(0, 9))
def test_quick_plays_a_best_action_each_time(position, seed):
    for action in tx.make_bot("quick", seed).choose(position):
        best = max(score(position, position.play(other)) for other in position.legal_actions())
        assert score(position, position.play(action)) == best
        position = position.play(action)


@pytest.mark.parametrize("seed", range(3))
def test_alphabeta_is_plain_minimax_two_turns_deep(seed):
    opening = played_out(tx.Position.start(), "quick", seed, turns=9).position
    position = tx.Position(str(opening).replace(" 10 0 ", " 2 0 "))

    def worst_reply(end):
        return min(4 * tx.distance(last, 0) - 6 * tx.distance(last, 1) for last in turn_ends(end))

    chosen = after(position, tx.make_bot("alphabeta", seed).choose(position))
    assert worst_reply(chosen) == max(map(worst_reply, turn_ends(position)))


def test_random_is_uniform():
    position, bot = middle("AAA.....BBB/AAA.....BBB", "lh 5 3 off"), tx.make_bot("random", 3)
    counts = Counter(bot.choose(position)[0] for _ in range(9000))
    assert sorted(counts) == position.legal_actions()
    assert all(880 < count < 1120 for count in counts.values())


@pytest.mark.parametrize("bot", ["quick", "greedy"])
@pytest.mark.parametrize("players", range(1, 7))
def test_games_finish_and_differ(bot, players):
    summary = selfplay.run(300, bot, start=tx.Position.start(players))
    assert summary.unfinished <= 3
    assert summary.distinct > (50 if players == 1 else 100)


@pytest.mark.parametrize("name", ["quick", "greedy", "search:depth=2"])
@pytest.mark.parametrize("players", [2, 3])
def test_a_bot_avoids_a_board_that_it_has_left(name, players):
    game = tx.Game(
        tx.Position(str(tx.Position.start(players)).replace(" 1 0 ", f" {2 * players + 1} 0 "))
    )

    def everyone_waits():
        while game.position.mover != 0:
            first = game.position.legal_actions()[0]
            for action in (first, int(first) ^ 1, "end"):
                game.play(action)

    favourite = tx.make_bot(name, 1).choose(game)
    back = [int(action) ^ 1 for action in reversed(favourite) if action.tower]
    for turn in (favourite, [*back, "end"] if len(back) < 4 else back):
        for action in turn:
            game.play(action)
        everyone_waits()
    assert game.position.cells == game.start.cells
    again = after(game.position, tx.make_bot(name, 1).choose(game))
    assert again.cells != after(game.start, favourite).cells


@pytest.mark.parametrize("name", BOTS)
def test_a_seed_fixes_the_game_and_a_pickled_bot_goes_on_alike(name):
    start = tx.Position.start(3, "turn")
    game = played_out(start, name, 7, turns=12)
    assert game == played_out(start, name, 7, turns=12)
    bot = tx.make_bot(name)
    bot.choose(start)
    assert pickle.loads(pickle.dumps(bot)).choose(game) == bot.choose(game)


def test_there_is_no_turn_in_a_won_game():
    with pytest.raises(tx.IllegalActionError, match="over"):
        tx.make_bot("random").choose(played_out(tx.Position.start(1)))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gredy", "random, quick, greedy, search.*beginner"),
        ("search:time=1", "ms, nodes, depth, threads"),
        ("greedy:ms=1", "no options"),
        ("search:ms=0", "ms must be from 1"),
        ("search:depth=65", "depth must be from 1 to 64"),
        ("search:mb=99999", "mb must be from 10 to 4096"),
        ("search:ms=1,ms=2", "twice"),
        ("quick:slip=nan", "slip must be"),
        ("py:os", "py:module:name"),
        ("py:no_such_module:Bot", "No module named"),
        ("py:os:sep", "no method choose"),
    ],
)
def test_a_bad_name_says_what_is_known(name, message):
    with pytest.raises(tx.NotationError, match=message):
        tx.make_bot(name)


def test_a_users_bot_is_imported_from_the_working_folder_and_gets_the_seed():
    Path("seeded_bot.py").write_text(
        "class Bot:\n"
        "    def __init__(self, seed): self.seed = seed\n"
        "    def choose(self, game): return [int(game.position.legal_actions()[self.seed])]\n"
    )
    assert tx.make_bot("py:seeded_bot:Bot", seed=4).choose(tx.Position.start()) == [tx.Action("i+")]


def test_sprint_gains_by_its_width():
    assert tx.match(["sprint:width=6", "sprint:width=1"], 60).standings[0].score.low > 0.7


def test_sprint_beats_level7_and_gets_home_at_any_table():
    result = tx.match(["sprint", "level7"], 60)
    assert result.standings[0].score.low > 0.6
    for players in (1, 3):
        game = played_out(tx.Position.start(players, house="tournament"), "sprint:width=2")
        assert game.position.winner is not None
