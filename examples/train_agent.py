"""Teaches a small scikit-learn network to play, by copying `quick` from stored self-play.

pip install ".[data]" scikit-learn
python examples/train_agent.py
tactrics match py:examples.train_agent:Agent beginner --games 200
"""

import argparse
import pickle
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import tactrics as tx
from numpy.typing import NDArray
from sklearn.neural_network import MLPClassifier
from tactrics import selfplay
from tactrics.env import observe

MODEL = Path("agent.pickle")
TURNED = np.array([int(tx.Action(action).transformed(3)) for action in range(39)])
"""Each action on a board that is turned half round."""


def features(observations: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Both seats' cells, turned half round for seat B so that the mover always heads right."""
    cells = observations[:, :108].reshape(-1, 2, 54)
    is_b = observations[:, -1, None, None] == 1
    return np.where(is_b, cells[:, :, ::-1], cells).reshape(-1, 108).astype(np.float32)


def train(games: int) -> Any:
    network = MLPClassifier((256, 256), batch_size=512, learning_rate_init=0.002, random_state=0)
    with tempfile.TemporaryDirectory() as folder:
        # Some random actions show the teacher in the odd positions that its pupil will get into.
        selfplay.run(games, "quick", random_turns=4, epsilon=0.05, out=folder)
        for number, batch in enumerate(selfplay.Dataset(folder).batches(32_768)):
            assert batch.random is not None
            seen, played = batch.observation[~batch.random], batch.action[~batch.random]
            labels = np.where(seen[:, -1] == 1, TURNED[played], played)
            network.partial_fit(features(seen), labels, classes=np.arange(39))
            if number % 50 == 0:
                print(f"batch {number}: loss {network.loss_:.3f}")
    return network


class Agent:
    def __init__(self, seed: int = 0) -> None:
        self.network, self.rng = pickle.loads(MODEL.read_bytes()), np.random.default_rng(seed)

    def choose(self, game: tx.Game) -> list[int]:
        position, turn = game.position, []
        while position.turn == game.position.turn and position.winner is None:
            seen, legal = observe(position)
            liking = self.network.predict_proba(features(seen[None]))[0].astype(float)
            weights = legal * ((liking[TURNED] if position.mover else liking) + 1e-9) ** 4
            turn.append(int(self.rng.choice(39, p=weights / weights.sum())))
            position = position.play(turn[-1])
        return turn


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100_000)
    MODEL.write_bytes(pickle.dumps(train(parser.parse_args().games)))
