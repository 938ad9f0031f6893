"""Finding fair and decisive set-ups. docs/design/README.md is the manual."""

from tactrics.balancing._depth import DepthPoint
from tactrics.balancing._results import Balance, Setup, Trial
from tactrics.balancing._run import balance
from tactrics.balancing._verdict import Judgement

__all__ = ["Balance", "DepthPoint", "Judgement", "Setup", "Trial", "balance"]
