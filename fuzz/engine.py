"""Any bytes are commands that the engine obeys or refuses, and each `go` gets one `bestmove`."""

import sys

import atheris

with atheris.instrument_imports(include=["tactrics"]):
    from tactrics import Position, Rules
    from tactrics.engine.commands import Engine

HEARD: list[str] = []
ENGINE = Engine(Position.start(), Rules(), HEARD.append)


def check(content: bytes) -> None:
    lines = [line.decode("utf-8-sig", "replace") for line in content.split(b"\n")]
    HEARD.clear()
    # One engine serves every input, since a new one would have to fill its caches again.
    for line in [*lines, "stop", "setoption name Threads value 1", "uginewgame"]:
        ENGINE.obey(line)
    searches = sum(line.lower().split()[:1] == ["go"] for line in lines)
    assert sum(line.startswith("bestmove") for line in HEARD) == searches
    assert all(line.isprintable() for line in HEARD)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
