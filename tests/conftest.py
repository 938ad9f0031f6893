import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

os.environ["TACTRICS_CACHE"] = str(Path(__file__).parents[1] / "target" / "test-cache")
os.environ.pop("NO_COLOR", None)
os.environ["LANGUAGE"] = "en"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads spin in every process that starts.
# A shell's background job ignores Ctrl-C, and the processes that the tests interrupt would too.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    phases=[Phase.explicit, Phase.generate],  # Shrinking a failure can take minutes.
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("TACTRICS_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tactrics._util.language._usual", "en")
