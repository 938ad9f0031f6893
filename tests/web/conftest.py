import pytest
from hosting import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    shared = Server(tmp_path_factory.mktemp("served") / "data", "--limit", "messages=1000")
    yield shared
    shared.close()


@pytest.fixture
def serve(tmp_path):
    """Starts a server that the test may kill."""
    started = []

    def start(*options):
        started.append(Server(tmp_path / "data", *options))
        return started[-1]

    yield start
    for one in started:
        one.close()
