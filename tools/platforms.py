"""Tests of the wheels: this system's own, and on x86 Debian those for ARM and Windows."""

import shlex
import shutil
import sys
from pathlib import Path

import setting_up
import wheels
from checking import PORTABLE
from setting_up import LOCK, ROOT, UV, run
from wheels import FOLDER

_ARM_ROOT = Path("/usr/aarch64-linux-gnu")
_PYTEST = ("-m", "pytest", "-q", "-n", "2", "--dist", "worksteal", *PORTABLE)
_TESTERS = ("hypothesis", "psutil", "pytest", "pytest-asyncio", "pytest-xdist")


def _emulators() -> None:
    needed = ("qemu-user", "libc6-arm64-cross", "wine", "wine64")
    is_there = _ARM_ROOT.exists() and shutil.which("qemu-aarch64") and shutil.which("wine")
    if not is_there and not setting_up.from_debian(*needed):
        sys.exit(f"Missing: QEMU and Wine. On Debian: apt install {' '.join(needed)}")


def _python(platform: str, packages: str, target: str, wheel: Path) -> Path:
    """The folder of that system's Python, with the wheel installed in its folder `packages`."""
    folder = FOLDER / platform
    if not (folder / packages).exists():
        run("python", ROOT / "tools" / "foreign_python.py", platform, folder)
    where = ("--target", folder / packages, "--python-platform", target, "--python-version", "3.11")
    what = (
        "--reinstall-package",
        "tactrics",
        f"tactrics[serve,data] @ {wheel.as_uri()}",
        *_TESTERS,
    )
    run(*UV, "pip", "install", "--constraints", LOCK.name, *where, *what)
    return folder


def _script(path: Path, text: str) -> Path:
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def arm_python(wheel: Path) -> Path:
    folder = _python(
        "linux-aarch64", "lib/python3.11/site-packages", "aarch64-manylinux_2_28", wheel
    )
    # Python takes this script for itself, so the processes that it starts are emulated too.
    real = shlex.quote(str(folder / "bin" / "python3.11"))
    return _script(
        folder / "bin" / "emulated", f'exec qemu-aarch64 -L {_ARM_ROOT} -0 "$0" {real} "$@"'
    )


def windows_python(wheel: Path) -> Path:
    folder = _python("win-64", "Lib/site-packages", "x86_64-pc-windows-msvc", wheel)
    random = ROOT / "tools" / "bcryptprimitives.c"
    dll = ("-shared", "-target", "x86_64-windows-gnu", "-o", folder / "bcryptprimitives.dll")
    run("python", "-m", "ziglang", "cc", *dll, random, "-ladvapi32")
    prefix, real = (shlex.quote(str(path)) for path in (FOLDER / "wine", folder / "python.exe"))
    # Wine 8's own C library lacks functions that NumPy calls, and its output must go to a pipe.
    settings = (
        f"WINEPREFIX={prefix} WINEDEBUG=-all WINEDLLOVERRIDES='ucrtbase=n,b;mscoree=;mshtml='"
    )
    command = f'{settings} wine {real} "$@" </dev/null 2>&1 | cat'
    return _script(folder / "emulated", f'exec bash -o pipefail -c {shlex.quote(command)} - "$@"')


def platforms() -> None:
    """Builds the ARM and Windows wheels, and tests them under QEMU and Wine."""
    _emulators()
    windows, arm = wheels.built(wheels.WINDOWS, wheels.ARM_LINUX)
    for python in (windows_python(windows), arm_python(arm)):
        run(python, *_PYTEST)


def test_wheel() -> None:
    """Tests this system's wheel, which must be in dist."""
    folder = FOLDER / "native"
    run(sys.executable, "-m", "venv", "--clear", folder)
    python = folder / setting_up.BIN.name / ("python.exe" if sys.platform == "win32" else "python")
    install = (python, "-m", "pip", "install", "--quiet", "--constraint", LOCK.name)
    run(*install, "--no-index", "--no-deps", "--only-binary", ":all:", "-f", "dist", "tactrics")
    run(*install, "tactrics[serve,data]", *_TESTERS)
    run(python, *_PYTEST)
