"""What the benchmarks share."""

import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from tactrics import _native

T = TypeVar("T")
Parts = dict[str, Callable[[], None]]
COMMAND = [sys.executable, "-m", "tactrics"]


def heading(*columns: str) -> None:
    """Starts a Markdown table, under a line that names the machine."""
    if _native.DEBUG:
        sys.exit("This is a debug build, and its speed says nothing. Install with: pip install .")
    model = cpu("model name") or platform.machine()
    print(f"\n{model}, {os.cpu_count()} cores, {_native.cpu_level()}\n")
    row(*columns)
    row(*["---"] * len(columns))


def cpu(field: str) -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(rf"{field}\s*: (.*)", info.read_text() if info.exists() else "")
    return found[1] if found else ""


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def seconds(work: Callable[[], object]) -> float:
    return timed(work)[1]


def timed(work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    clock = time.perf_counter()
    return work(*arguments), time.perf_counter() - clock


def side_by_side(*measures: Callable[[], float], rounds: int = 3) -> list[float]:
    """Each measure's median. They take turns, so that all meet the same noise."""
    found = [[measure() for measure in measures] for _ in range(rounds)]
    return list(map(statistics.median, zip(*found, strict=True)))


def output(command: Iterable[object]) -> str:
    return subprocess.run(
        list(map(str, command)), check=True, capture_output=True, text=True
    ).stdout


@contextmanager
def built_yardstick() -> Iterator[Path]:
    """The plain engine that speeds are set against, compiled for this very CPU."""
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name("yardstick.rs"), Path(folder, "yardstick")
        output(["rustc", "--edition", "2021", "-O", "-C", "target-cpu=native", source, "-o", built])
        yield built


def yardstick_rate(yardstick: Path, work: str) -> float:
    return float(output([yardstick, work]).split()[1])


def peak_megabytes(command: Sequence[object]) -> float:
    """A command's peak resident memory. A small process starts it, since a child's figure begins
    at its parent's."""
    code = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(output([sys.executable, "-c", code, *command])) / (
        1e6 if sys.platform == "darwin" else 976.6
    )


def chosen(usual: Parts, slow: Parts | None = None) -> None:
    """Runs the parts named on the command line, or all the usual ones."""
    parts = usual | (slow or {})
    if unknown := set(sys.argv[1:]) - set(parts):
        sys.exit(f"unknown: {', '.join(unknown)}; choose from {', '.join(parts)}")
    for name in sys.argv[1:] or usual:
        parts[name]()
