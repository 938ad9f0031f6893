"""The instructions that the ARM wheel executes, against the portable x86 path.

Run `make platforms` first. Times under emulation would mean nothing, so it takes none.
"""

import os
from pathlib import Path

import tactrics as tx
from instructions import SETUP, WORK, instructions
from measuring import heading, output, row

FOLDER = Path(__file__).parents[1] / "target" / "platforms"
PLUGIN = FOLDER / "arm_counter.so"


def on_arm(code: str) -> list[int]:
    """All instructions, those for NEON, and the prefetches."""
    python = FOLDER / "linux-aarch64" / "bin" / "emulated"
    settings = ("PYTHONHASHSEED=0", f"QEMU_PLUGIN={PLUGIN}")
    return list(map(int, output(["env", *settings, python, "-c", f"{SETUP}; {code}"]).split()))


if __name__ == "__main__":
    os.environ["TACTRICS_CPU"] = "portable"
    output(
        ["cc", "-O2", "-shared", "-fPIC", Path(__file__).with_name("arm_counter.c"), "-o", PLUGIN]
    )
    tx.distance(tx.Position.start())
    heading("Work", "ARM's instructions", "Against portable x86", "NEON's share", "Prefetches")
    on_arm("pass")  # The first run compiles bytecode.
    idle, idle_on_x86 = on_arm("pass"), instructions("pass")
    for name, code in WORK.items():
        if "Python" not in name:
            count, neon, prefetches = (a - b for a, b in zip(on_arm(code), idle, strict=True))
            ratio = count / (instructions(code) - idle_on_x86)
            row(name, f"{count:,}", f"{ratio:.2f}", f"{neon / count:.0%}", f"{prefetches:,}")
