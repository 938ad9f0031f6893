"""Runs a task, after setting up all that it needs. It is the same command on every system."""

import argparse
from collections.abc import Callable

import checking
import platforms
import setting_up
import wheels


def build() -> None:
    """Builds the package into .venv."""
    setting_up.package()


def run() -> None:
    """Plays 10,000 games between bots, on every core."""
    build()
    setting_up.run("tactrics", "selfplay", "--games", "10000", "--bots", "greedy")


def play() -> None:
    """Starts the game in the terminal."""
    build()
    setting_up.run("tactrics")


def serve() -> None:
    """Starts the game in the browser."""
    build()
    setting_up.libraries("serve", "--extra", "serve")
    setting_up.run("tactrics", "serve")


def bench() -> None:
    """Prints the engine's speeds."""
    build()
    setting_up.libraries("bench", "--extra", "all", "--group", "bench")
    setting_up.run("python", "benches/speed.py")


def tools() -> None:
    """Installs the tools and the tests' libraries, and builds nothing."""
    checking.test_libraries()


TASKS: list[Callable[[], None]] = [
    *(run, play, serve, checking.test, checking.quick, checking.lint, checking.docs),
    *(checking.test_python, checking.test_jax, checking.test_rust),
    *(bench, build, tools, wheels.wheels, platforms.test_wheel, platforms.platforms),
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    names = parser.add_subparsers(metavar="TASK", required=True)
    for task in TASKS:
        names.add_parser(task.__name__.replace("_", "-"), help=task.__doc__).set_defaults(task=task)
    chosen = parser.parse_args().task
    setting_up.enter()
    try:
        chosen()
    except KeyboardInterrupt:
        raise SystemExit(130) from None
