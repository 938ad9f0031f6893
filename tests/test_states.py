"""`States`, held to the same work done one position at a time."""

import pickle
import random

import numpy as np
import pytest
import tactrics as tx
from tactrics.env import States, geometry, observe, symmetries

SETUPS = [
    [tx.Position.start(1)],
    [tx.Position.start(), tx.Position.start(starts="hc", targets="lq", minority="turn")],
    [tx.Position.start(3, "action"), tx.Position.start(starts="acm", targets="jpb")],
    [tx.Position.start(6, "turn")],
]


@pytest.fixture(params=SETUPS, ids=lambda starts: str(starts[0].players))
def positions(request):
    """Whole games of sloppy play, with their won positions."""
    found = []
    for seed, position in enumerate(request.param):
        game, bot = tx.Game(position, max_turns=150), tx.make_bot("beginner", seed)
        while not game.outcome:
            for action in bot.choose(game):
                game.play(action)
                found.append(game.position)
    return [*random.Random(0).sample(found, 20), found[-1]]


def listed(batch):
    return [batch.position(row) for row in range(len(batch))]


def test_a_batch_shows_what_its_positions_do(positions):
    batch = States(positions)
    assert np.array_equal(batch.observation, [observe(p)[0] for p in positions])
    assert np.array_equal(batch.legal, [observe(p)[1] for p in positions])
    assert batch.mover.tolist() == [p.mover for p in positions]
    assert batch.winner.tolist() == [-1 if p.winner is None else p.winner for p in positions]
    assert batch.distances[:, 0].tolist() == [tx.distance(p, p.mover) for p in positions]
    assert listed(pickle.loads(pickle.dumps(batch))) == positions
    batch.observation[:] = 0
    assert batch.observation.any()


def test_children_and_play_agree_with_a_loop(positions):
    batch = States(positions)
    parents, actions, children = batch.children()
    pairs = [(row, int(a)) for row, p in enumerate(positions) for a in p.legal_actions()]
    assert list(zip(parents, actions, strict=True)) == pairs
    assert listed(children) == [positions[row].play(a) for row, a in pairs]
    assert listed(batch[parents].play(actions)) == listed(children)
    assert listed(batch.play(np.full(len(batch), -1))) == listed(batch) == positions


@pytest.mark.parametrize(
    "indices",
    [2, -1, [], [3, 3, -4], slice(None, None, -2), [True, False] * 3, np.uint8([1]), ..., ([0],)],
)
def test_indices_are_numpys(indices):
    batch = States([tx.Position.start()]).children()[2][:6]
    assert listed(batch[indices]) == [batch.position(i) for i in np.arange(6)[indices].ravel()]


@pytest.mark.parametrize("indices", [2, -3, [0, 2], [True], [[0]], 0.5, "a", None, 2**70])
def test_bad_indices_are_refused(indices):
    with pytest.raises(IndexError):
        States([tx.Position.start()] * 2)[indices]


def test_bad_batches_and_actions_are_refused():
    two, three = States([tx.Position.start()] * 2), States([tx.Position.start(3)])
    with pytest.raises(tx.SettingError, match="seats"):
        States.concatenate([two, three])
    with pytest.raises(tx.IllegalActionError, match="game 1"):
        two.play([16, 0])
    with pytest.raises(tx.IllegalActionError, match="-2"):
        two.play([-2, 16])
    with pytest.raises(TypeError, match="integer"):
        two.play([16.0, 16.0])
    with pytest.raises(tx.SettingError, match="standoff"):
        two.observe(clock=True)


def test_an_empty_batch_keeps_its_shapes():
    empty = States([tx.Position.start(3)])[:0]
    assert empty.play([]).children()[2].observation.shape == (0, 227)
    assert (empty.planes().shape, empty.distances.shape) == ((0, 15, 6, 11), (0, 3))
    assert States.concatenate([States([]), empty, States([tx.Position.start(4)])]).players == 4


def test_observations_give_the_batch_back(positions):
    going = States([p for p in positions if p.winner is None], standoff="nearest:3")
    batch = going.children()[2]
    for clock in (False, True):
        seen = batch.observe(clock=clock)
        again = States.from_observations(seen.astype(np.float32), standoff="nearest:3")
        assert np.array_equal(again.observe(clock=clock), seen)
        assert np.array_equal(again.children()[2].observation, batch.children()[2].observation)


def test_a_changed_observation_is_refused_or_means_what_it_says():
    seen, refused = States([tx.Position.start(2, "turn").play("i+")]).observation, 0
    for place in range(seen.shape[1]):
        for value in (0, 1, 2, 255):
            changed = seen.copy()
            changed[0, place] = value
            try:
                assert np.array_equal(States.from_observations(changed).observation, changed)
            except tx.NotationError:
                refused += 1
    assert refused > 400


def test_a_game_brings_its_rule_and_its_past():
    game = tx.Game(standoff="draw:1", max_turns=1)
    batch = States([game]).play([16])
    assert (batch.over[0], batch.winner[0], batch.legal.any()) == (True, -1, False)


def test_the_symmetries_index_arrays_do_what_transformed_does(positions):
    batch, tables = States(positions), symmetries(positions[0].players)
    for s in range(12):
        image = batch.transformed(s)
        assert listed(image) == [p.transformed(s) for p in positions]
        assert np.array_equal(image.observation[:, tables.observation[s]], batch.observation)
        assert np.array_equal(image.legal, batch.legal[:, tables.actions[tables.inverse[s]]])


def test_a_turned_batch_has_one_target_for_all_corners():
    turned, used = States([tx.Position.start(6, first=seat) for seat in range(6)]).turned()
    assert len({p.targets[p.mover] for p in listed(turned)}) == 1
    assert len(set(used)) == 6


def test_planes_and_the_graph_show_the_board(positions):
    board, position = geometry(), positions[0]
    planes = States([position]).planes()[0][:, board.grid[0], board.grid[1]]
    assert tuple(planes[0].nonzero()[0]) == position.routers(position.mover)
    ring = position.ring(position.targets[position.mover])
    assert list(planes[position.players].nonzero()[0]) == sorted(ring)
    assert set(planes[-5]) == {position.actions_left}
    edges = set(map(tuple, board.edges.T))
    assert edges == {(r[i], r[i - step]) for r in board.rings for i in range(6) for step in (1, 5)}
    assert all(board.points_up[a] != board.points_up[b] for a, b in edges)
    assert {abs(board.grid[:, a] - board.grid[:, b]).sum() for a, b in edges} == {1}
