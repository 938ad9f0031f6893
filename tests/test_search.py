"""The search and the analysis built on it."""

from functools import cache

import pytest
import tactrics as tx
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT, after, middle, open_positions, played_out, run_json, turn_ends
from tactrics import _native
from tactrics.bots import history

SEARCHES = [
    "search:nodes=1",
    "search:depth=1,eval=hand",
    "search:depth=3",
    "search:ms=1",
    "search:nodes=20000,threads=2",
]


def can_win(position):
    """Whether the mover can win in this turn. Only a distance that is too long cuts the walk."""
    layer, seat = {position}, position.mover
    while layer:
        layer = {
            now
            for now in layer
            if now.turn == position.turn and tx.distance(now, seat) <= now.actions_left
        }
        layer = {now.play(action) for now in layer for action in now.legal_actions()}
        if any(now.winner == seat for now in layer):
            return True
    return False


def is_safe(end):
    return end.winner is None and not can_win(end)


@cache
def endings():
    """From real games: positions with a win, and those in which few turns stop the next seat's."""
    wins, defences = [], []
    for seed in range(120):
        start = tx.Position.start(2 + seed % 2, ["off", "off", "action"][seed % 3])
        *_, before, last = played_out(start, "quick", seed).turns()
        if can_win(last.position):
            wins.append(last.position)
        if (
            len(defences) < 8
            and tx.perft(before.position, 4) < 60_000
            and not can_win(before.position)
        ):
            ends = turn_ends(before.position)
            if 0 < sum(map(is_safe, ends)) < len(ends) / 10:
                defences.append(before.position)
    return wins, defences


@pytest.mark.parametrize("name", SEARCHES)
def test_forced_wins_are_taken_and_forced_defences_found(name):
    (wins, defences), bot = endings(), tx.make_bot(name, 1)
    assert len(wins) > 100
    assert len(defences) == 8
    assert all(after(position, bot.choose(position)).winner == position.mover for position in wins)
    assert all(is_safe(after(position, bot.choose(position))) for position in defences)


@settings(max_examples=150)
@given(open_positions(st.integers(2, 6)).filter(lambda position: position.actions_left <= 2))
def test_tactics_in_arbitrary_positions(position):
    chosen = after(position, tx.make_bot("search:depth=2", 1).choose(position))
    if can_win(position):
        assert chosen.winner == position.mover
    elif not is_safe(chosen):
        assert not any(map(is_safe, turn_ends(position)))


def test_the_node_signature():
    """It changes whenever the search or the networks do. Such a change must be proved by games."""
    starts = [played_out(tx.Position.start(n), "quick", 1, turns=4 * n).position for n in (2, 3, 6)]
    assert [tx.analyse(start, "search:depth=4").nodes for start in starts] == [108706, 38944, 36080]


def test_earlier_searches_leave_no_trace():
    position = played_out(tx.Position.start(), turns=8).position
    first = tx.analyse(position, "search:nodes=50000")
    tx.analyse(position, "search:depth=5")
    assert tx.analyse(position, "search:nodes=50000") == first
    assert 50_000 <= first.nodes < 55_000


def test_a_search_that_must_forget_its_generators_works_more_and_agrees():
    position = tx.openings(1)[0]
    roomy, tight = (tx.analyse(position, f"search:depth=6,mb={mb}") for mb in (256, 10))
    assert tight.nodes > roomy.nodes
    assert tight.lines[0].chance == pytest.approx(roomy.lines[0].chance, abs=0.05)


@pytest.mark.parametrize(
    ("house", "strongest", "of_ladder"),
    [(None, "duo", "duel"), ("goal=5", "duel", "duel"), ("tournament",) * 3],
)
def test_which_network_plays(house, strongest, of_ladder):
    start = played_out(tx.Position.start(house=house), turns=4).position
    for option, name in (("eval=learned", strongest), ("eval=ladder", of_ladder)):
        named = f"net={ROOT / 'rust' / 'core' / 'nets' / name}.tnn"
        found, expected = (tx.analyse(start, f"search:depth=2,{it}") for it in (option, named))
        assert found.lines == expected.lines


@pytest.mark.parametrize("weaker", ["greedy", "search:depth=2,eval=hand"])
def test_the_learned_search_beats(weaker):
    assert tx.match(["search:depth=2", weaker], 40).standings[0].score.low > 0.7


def test_games_against_itself_finish_without_repeating_a_board():
    for seed in range(3):
        game = played_out(tx.Position.start(), "search:depth=2,patience=25", seed, turns=200)
        left = [(turn.position.mover, turn.position.cells) for turn in game.turns()[1:]]
        assert game.winner is not None
        assert len(set(left)) == len(left)


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("players", [1, 2, 4])
def test_lines_are_legal_different_and_ranked(players, threads):
    game = played_out(tx.Position.start(players, "turn"), turns=3 * players)
    found = tx.analyse(game, f"search:depth=3,threads={threads}", lines=4)
    assert len({after(game.position, line.turns[0]) for line in found.lines}) == 4
    assert [line.chance for line in found.lines] == sorted(
        (line.chance for line in found.lines), reverse=True
    )
    for line in found.lines:
        end = after(game.position, [action for turn in line.turns for action in turn])
        assert end.turn == game.position.turn + len(line.turns)


@pytest.mark.parametrize("threads", [2, 6])
def test_threads_reach_the_depth_and_agree_with_one_thread(threads):
    gaps = []
    for start in tx.openings(20):
        one, many = (tx.analyse(start, f"search:depth=4,threads={n}") for n in (1, threads))
        assert many.depth == 4
        gaps.append(abs(one.lines[0].chance - many.lines[0].chance))
    assert sum(gaps) / len(gaps) < 0.02


def test_threads_stop_once_one_of_them_has_found_the_result():
    games = (played_out(tx.Position.start(), "quick", seed) for seed in range(20))
    late = [game.turns()[-3].position for game in games]
    won = [now for now in late if tx.analyse(now, "search:depth=3").lines[0].chance == 1]
    assert won
    for position in won:
        assert tx.analyse(position, "search:ms=3600000,threads=3").lines[0].chance == 1


def test_only_timed_play_keeps_the_table_and_only_for_the_same_seats_next_turn():
    def nodes(bot, *games):
        """Of the last search. A first one, of another round, ends whatever went before."""
        told = []
        for game in (tx.Game(), *games):
            _native.choose(tx.BotSpec(bot), history(game), 0, 0, None, None, told.append)
        return told[-1]["nodes"]

    before, now = (played_out(tx.Position.start(), "search:nodes=2000", turns=14) for _ in range(2))
    timed, untimed = "search:ms=60000,depth=4", "search:depth=4"
    for turn in tx.analyse(before, timed).lines[0].turns[:2]:
        for action in turn:
            now.play(action)
    assert nodes(timed, before, now) != nodes(timed, now) == nodes(timed, now, now)
    assert nodes(timed, before, now) == nodes(timed, before, now)
    assert nodes(untimed, before, now) == nodes(untimed, now)


@pytest.mark.parametrize("players", [2, 3, 6])
def test_a_score_is_the_same_from_nothing_as_action_by_action(players):
    game, bot = tx.Game(tx.Position.start(players), standoff="nearest:10"), "search:depth=1"
    for _ in range(8 * players):
        turn = tx.analyse(game, bot).lines[0].turns[0]
        best, played = _native.analyse(tx.BotSpec(bot), history(game), 1, list(turn), None)["lines"]
        assert played["value"] == best["value"]
        for action in turn:
            game.play(action)


@pytest.mark.parametrize("evaluation", ["hand", "learned"])
@pytest.mark.parametrize("depth", [1, 2, 3])
def test_even_starts_are_called_even_at_any_depth(evaluation, depth):
    bot = f"search:depth={depth},eval={evaluation}"
    games = [tx.Game(start, standoff="nearest:10") for start in tx.openings(30)]
    chances = [tx.analyse(game, bot).lines[0].chance for game in games]
    assert 0.4 < sum(chances) / len(chances) < 0.62


def test_a_lost_position_lists_each_turn_once():
    position = middle("BBBB.....AA/BB.....AAAA", "qh 5 2 off")
    lines = tx.analyse(position, "search:ms=5", lines=32).lines
    assert all(line.chance == 0 for line in lines)
    assert len({after(position, line.turns[0]) for line in lines}) == len(lines) > 1


def test_against_the_clock_controllers_still_buy_a_defence():
    def with_controllers(seed):
        threatened = played_out(tx.Position.start(6, "turn"), seed=seed).turns()[-2].position
        return tx.Position(str(threatened).partition(":")[0] + ":222222")

    for position in map(with_controllers, range(20)):
        end = after(position, tx.make_bot("search:ms=1", 0).choose(position))
        assert end.winner == position.mover or is_safe(end)


def test_a_review_finds_the_missed_win():
    game = tx.Game(middle("BB.BB.AA.AA/BB.......AA", "lh 5 0 off"))
    for action in ["l+", "end", "i-", "i-"]:
        game.play(action)
    missed, taken = tx.review(game, "search:depth=2")
    assert (missed.verdict, missed.loss, missed.played.chance) == ("blunder", 1, 0)
    assert after(game.start, missed.best.turns[0]).winner == 0
    assert (taken.verdict, taken.loss, taken.played.chance) == (None, 0, 1)
    game.save("game.tgn")
    (reviewed,) = run_json("analyse", "game.tgn", "--bot", "search:depth=2")["games"]
    assert [turn["verdict"] for turn in reviewed["turns"]] == ["blunder", None]


def test_a_tick_that_raises_stops_the_search():
    def tick():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        tx.make_bot("search:depth=64,threads=2").choose(tx.Position.start(6), tick)


def test_only_search_analyses():
    with pytest.raises(tx.SettingError, match="only the bot search"):
        tx.analyse(tx.Position.start(), "greedy")
