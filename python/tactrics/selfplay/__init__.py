"""Many games between bots, counted or stored. docs/selfplay.md is the manual."""

from tactrics.selfplay._batches import Batch
from tactrics.selfplay._dataset import Dataset
from tactrics.selfplay._run import Summary, run
from tactrics.selfplay._settings import Settings

__all__ = ["Batch", "Dataset", "Settings", "Summary", "run"]
