"""Wheels for every system, built on one. Zig is the linker for all of them."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import setting_up
from setting_up import ROOT, RUST_VERSION, run

FOLDER = ROOT / "target" / "platforms"
LINUX, ARM_LINUX = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"
WINDOWS = "x86_64-pc-windows-gnu"
_TAGS = {
    WINDOWS: "win_amd64",
    ARM_LINUX: "manylinux*_aarch64",
    LINUX: "manylinux*_x86_64",
    "aarch64-apple-darwin": "macosx_*_arm64",
    "x86_64-apple-darwin": "macosx_*_x86_64",
}
"""By Rust's name for a system, how the name of its wheel ends."""
# Other systems' standard libraries go into a rustup of our own, and the user's stays as it is.
_RUSTUP = {"RUSTUP_HOME": str(FOLDER / "rustup"), "RUSTUP_TOOLCHAIN": RUST_VERSION}


def _built(target: str) -> Path:
    pattern = f"*{_TAGS[target]}.whl"
    for stale in (ROOT / "dist").glob(pattern):
        stale.unlink()
    oldest = ["--compatibility", "manylinux2014"] if "linux" in target else []
    command = ["maturin", "build", "--release", "--strip", "--zig", "--out", "dist", *oldest]
    run(*command, "--target", target, CARGO_TARGET_DIR=str(FOLDER / f"build-{target}"), **_RUSTUP)
    (wheel,) = (ROOT / "dist").glob(pattern)
    return wheel


def built(*targets: str) -> list[Path]:
    setting_up.libraries("platforms", "--group", "platforms")
    FOLDER.mkdir(parents=True, exist_ok=True)
    small = ("--profile", "minimal", "--no-self-update", "--target", ",".join(targets))
    run("rustup", "toolchain", "install", RUST_VERSION, *small, **_RUSTUP)
    # Each build keeps one CPU busy.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(_built, targets))


def wheels() -> None:
    """Builds the wheels for Linux, macOS and Windows into dist."""
    print(*built(*_TAGS), sep="\n")
