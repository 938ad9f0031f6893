"""What the tasks need, installed in `.venv` at the versions in the lock files.

It uses only the standard library, and does each step again only when its inputs have changed.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if sys.platform == "win32" else "bin")
LOCK, PROJECT = ROOT / "requirements.lock", ROOT / "pyproject.toml"
RUST_VERSION = (ROOT / "rust-version.lock").read_text().strip()
UV = ("uv", "--quiet", "--system-certs")


def enter() -> None:
    """Gives this process the folder and the environment in which every task runs."""
    os.chdir(ROOT)
    paths = [BIN, os.environ["PATH"], Path.home() / ".cargo" / "bin"]
    os.environ["PATH"] = os.pathsep.join(map(str, paths))
    # The tests start hundreds of processes, and each would compile its libraries anew without
    # bytecode. Rust's tools would look for make's job server, which they are not given.
    for name in ("PYTHONDONTWRITEBYTECODE", "MAKEFLAGS", "MFLAGS"):
        os.environ.pop(name, None)
    _choose_rust()


def _choose_rust() -> None:
    """Where rustup is missing or cannot fetch the locked version, the installed Rust serves."""
    if succeeds("rustup", "run", RUST_VERSION, "rustc", "--version"):
        os.environ.setdefault("RUSTUP_TOOLCHAIN", RUST_VERSION)


def run(program: str | Path, *arguments: str | Path, **environment: str) -> None:
    print(program, *arguments, flush=True)
    found = shutil.which(program) or sys.exit(f"Missing: {program}")
    if status := subprocess.call([found, *arguments], env=os.environ | environment):
        sys.exit(status)


def succeeds(program: str, *arguments: str) -> bool:
    found = shutil.which(program)
    return (
        bool(found)
        and subprocess.run([str(found), *arguments], capture_output=True).returncode == 0
    )


def is_due(step: str, inputs: Iterable[Path]) -> bool:
    stamp = VENV / step
    return not stamp.exists() or any(p.stat().st_mtime > stamp.stat().st_mtime for p in inputs)


def mark_done(step: str) -> None:
    (VENV / step).touch()


def rust_sources() -> list[Path]:
    files = (path for path in (ROOT / "rust").rglob("*") if path.is_file())
    return [ROOT / "Cargo.toml", ROOT / "Cargo.lock", *files]


def install(*what: str | Path) -> None:
    run(*UV, "pip", "install", "--constraints", LOCK.name, "--python", VENV, *what)


def tools() -> None:
    if not is_due("made", [LOCK, ROOT / "rust-version.lock"]):
        return
    # The extras have no release for a later Python.
    if not (3, 10) <= sys.version_info < (3, 15):
        sys.exit("Missing: Python 3.10 to 3.14. Run this command with one of those.")
    if not succeeds("cargo", "--version"):
        sys.exit("Missing: Rust 1.89 or later, from https://rustup.rs")
    if sys.platform != "win32" and not succeeds("cc", "--version"):
        sys.exit("Missing: a C linker. On Debian: apt install gcc")
    if "RUSTUP_TOOLCHAIN" not in os.environ:
        small = ("--profile", "minimal", "--no-self-update")
        if not succeeds("rustup", "toolchain", "install", RUST_VERSION, *small):
            print(f"Rust {RUST_VERSION} cannot be fetched, so the installed Rust is used.")
        _choose_rust()
    if not shutil.which("pip", path=BIN):
        run(sys.executable, "-m", "venv", VENV)
    run("python", "-m", "pip", "install", "--quiet", "--constraint", LOCK, "maturin", "uv")
    mark_done("made")


def package() -> None:
    tools()
    if is_due("built", [VENV / "made", PROJECT, *rust_sources()]):
        install("--no-build-isolation", "--editable", ".")
        mark_done("built")


def libraries(step: str, *options: str) -> None:
    """`options` name extras and groups of pyproject.toml."""
    tools()
    if is_due(step, [VENV / "made", PROJECT]):
        install("-r", PROJECT.name, *options)
        mark_done(step)


def from_debian(*packages: str) -> bool:
    """Installs them if this is Debian or its kin, and if that needs no password."""
    if sys.platform == "win32" or not shutil.which("apt-get"):
        return False
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    if os.getuid() != 0:
        apt = ["sudo", "-n", *apt]
    print("apt-get install", *packages, flush=True)
    return succeeds(*apt, "update") and succeeds(
        *apt, "install", "--no-install-recommends", *packages
    )


def browsers() -> None:
    """The page's tests take the browsers that are there, or else Debian's."""
    if not is_due("browser", [VENV / "made"]):
        return
    chromium = [os.environ.get("CHROMIUM", "chromium-headless-shell"), "chromium"]
    if not any(map(shutil.which, chromium)) and not from_debian("chromium-headless-shell"):
        run("playwright", "install", "chromium", "--only-shell")
    firefox = [os.environ.get("FIREFOX", "firefox-esr"), "firefox"]
    if not any(map(shutil.which, firefox)) and not from_debian("firefox-esr"):
        sys.exit("Missing: Firefox. Install it, or name it in the variable FIREFOX.")
    mark_done("browser")
