"""Training a network for the search: self-play, learning, calibration and a gating match."""

from tactrics.training._run import Progress, Trained, train

__all__ = ["Progress", "Trained", "train"]
