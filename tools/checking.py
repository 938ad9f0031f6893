"""The linters and the tests."""

import sys
from concurrent.futures import ThreadPoolExecutor

import setting_up
from setting_up import ROOT, VENV, is_due, mark_done, run, succeeds

PORTABLE = [
    *(f"tests/test_{name}.py" for name in ("platforms", "rules", "records", "match_files", "ugi")),
    *("tests/web/test_tables.py", "tests/tui/test_playing.py"),
]
"""The tests that run on every system. The others count on Unix, or on a browser."""
_QUICK = ("rules", "api", "records", "outcomes", "session", "states", "layers", "languages")
_SPREAD = ("-q", "--dist", "worksteal")


def test_libraries() -> None:
    setting_up.libraries("test", "--extra", "all", "--group", "test")


def _lint_source() -> None:
    run("ruff", "check")
    run("ruff", "format", "--check")
    run("mypy")
    run("mypy", "--platform", "win32", "--cache-dir", ".mypy_cache/win32", "python")
    run("lint-imports", PYTHONPATH="python")
    run("deno", "fmt", "--check", "--quiet")
    run("deno", "lint", "--quiet")
    run("deno", "check", "--quiet", "python/tactrics/server/page/main.js")


def _lint_rust() -> None:
    others = ("fuzz/Cargo.*", "fuzz/*/*.rs", "benches/*.rs", "*.toml")
    inputs = [VENV / "made", *setting_up.rust_sources(), *(p for g in others for p in ROOT.glob(g))]
    if not is_due("lint-rust", inputs):
        return
    for command, component in (("fmt", "rustfmt"), ("clippy", "clippy")):
        if not succeeds("cargo", command, "--version"):
            run("rustup", "component", "add", component)
    fuzz, strict = ("--manifest-path", "fuzz/Cargo.toml"), ("-D", "warnings")
    yardstick = ("--edition", "2021", "benches/yardstick.rs")
    run("cargo", "fmt", "--all", "--check")
    run("cargo", "fmt", "--check", *fuzz)
    run("rustfmt", "--check", *yardstick)
    run("cargo", "clippy", "--locked", "--quiet", "--workspace", "--all-targets", "--", *strict)
    run("cargo", "clippy", "--locked", "--quiet", *fuzz, "--target-dir", "target", "--", *strict)
    run("clippy-driver", "--emit=metadata", "--out-dir", "target", *strict, *yardstick)
    mark_done("lint-rust")


def lint() -> None:
    """Runs the linters and type checkers of all three languages."""
    test_libraries()
    # The core compiles on one CPU, so another lints meanwhile.
    with ThreadPoolExecutor() as pool:
        built = pool.submit(setting_up.package)
        _lint_source()
        _lint_rust()
    built.result()
    run("python", "-m", "mypy.stubtest", "tactrics._native")
    docs()


def docs() -> None:
    """Builds the manual as a site in target/site, and fails on a broken link."""
    test_libraries()
    setting_up.package()
    run("mkdocs", "build")


def test_python() -> None:
    """Tests the package, the terminal game and the page."""
    test_libraries()
    setting_up.package()
    if sys.platform == "win32":
        run("pytest", *_SPREAD, "-n", "3", *PORTABLE)
    else:
        setting_up.browsers()
        run("pytest", *_SPREAD, "-n", "3", "--ignore", "tests/test_jax.py")


def test_jax() -> None:
    """Tests the JAX game. JAX keeps threads, so it runs apart from the tests that fork."""
    test_libraries()
    setting_up.package()
    run("pytest", "-q", "tests/test_jax.py")


def test_rust() -> None:
    """Tests the core."""
    setting_up.package()
    # With the whole workspace's features, cargo takes the core that maturin has built.
    cargo_test = ("cargo", "test", "--locked", "--quiet", "--release", "--workspace")
    run(*cargo_test, "--test", "core", "--test", "layers")
    run(*cargo_test, "--exclude", "tactrics-bindings", "--lib")
    run(*cargo_test, "--doc")


def test() -> None:
    """Lints and tests everything."""
    lint()
    with ThreadPoolExecutor() as pool:
        rust = pool.submit(test_rust)
        test_jax()
    rust.result()
    test_python()


def quick() -> None:
    """Runs the Python linters and the tests of the basic API, in under a minute."""
    test_libraries()
    setting_up.package()
    run("ruff", "check")
    run("mypy")
    run("pytest", *_SPREAD, "-x", "-n", "2", *(f"tests/test_{name}.py" for name in _QUICK))
