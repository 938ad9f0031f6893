"""Finding fair and decisive set-ups. docs/balance.md is the manual."""

from tactrics.balancing._results import Balance, Setup, Trial
from tactrics.balancing._run import balance

__all__ = ["Balance", "Setup", "Trial", "balance"]
