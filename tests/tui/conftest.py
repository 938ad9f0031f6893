import pytest
import tactrics as tx
from tactrics.tui.app import TactricsApp


@pytest.fixture(autouse=True)
def _brisk(monkeypatch):
    tx.distance(tx.Position.start())
    monkeypatch.setattr(TactricsApp, "pace", 0.001)
    monkeypatch.setattr(TactricsApp, "reviewer", "search:depth=1")
    monkeypatch.setattr("textual.constants.TEXTUAL_ANIMATIONS", "none")
    # Pilot sleeps after every key for the CPU to go idle. The tests wait for what they need.
    monkeypatch.setattr("textual._wait.SLEEP_GRANULARITY", 0.001)
