"""Every headline figure of docs/code/performance.md, in one run."""

from statistics import median

import batches
import frontier
import latency
import speed
import volume
from measuring import COMMAND, built_yardstick, chosen, heading, peak_megabytes, row


def engine() -> None:
    with built_yardstick() as yardstick:
        speed.main(yardstick)


def learners() -> None:
    heading("Work", "Tactrics", "Baseline", "Ratio")
    batches.environments()
    batches.jax_game()


def limits() -> None:
    heading("Work", "Tactrics", "Baseline", "Ratio")
    first_frame = median(latency.first_minute()[0] for _ in range(9))
    row("the terminal game's first frame", f"{1000 * first_frame:.0f} ms", "", "")
    large, small = (
        peak_megabytes([*COMMAND, "selfplay", "--games", n]) for n in (2_000_000, 200_000)
    )
    row(
        "peak memory, ten times the games",
        f"{large:.0f} MB",
        f"{small:.0f}",
        f"{large / small:.2f}",
    )
    with volume.SCRATCH:
        volume.feeding()


if __name__ == "__main__":
    chosen({part.__name__: part for part in (engine, frontier.frontier, limits, learners)})
