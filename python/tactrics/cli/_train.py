"""`train`."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tactrics._util.text import counted, printable
from tactrics.cli._output import emit, warn_if_debug
from tactrics.cli._setups import SETUP_FLAGS, start_of
from tactrics.training import Progress, Trained
from tactrics.training import train as run


@contextmanager
def _progress_lines() -> Iterator[Callable[[Progress], None]]:
    """On a terminal one line that changes; elsewhere a line for each tenth."""
    on_terminal, last = bool(sys.stderr and sys.stderr.isatty()), ("", -1)

    def show(now: Progress) -> None:
        nonlocal last
        line = f"{now.done:4.0%}  {now.games:,} games  error {now.error:.4f}  {now.step}"
        if on_terminal:
            print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
        elif last != (last := (now.step, int(10 * now.done))):
            print(line, file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if on_terminal:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _described(trained: Trained) -> str:
    path, games, gate = printable(str(trained.path)), counted(trained.games, "game"), trained.gate
    if gate is None:
        return f"{path} has already learned from {games}; a larger budget trains it further"
    before = f", {trained.resumed:,} of them before this run" if trained.resumed else ""
    score, low, high = gate.score
    lines = [f"Learned from {games}{before}, in {trained.seconds:.0f} s"]
    if not trained.accepted:
        lines.append(f"It did worse than the network it started from, so {path} holds that one")
    lines.append(
        f"Against {gate.against[0]} it scored {score:.0%} in {gate.games} games "
        f"(95% interval {low:.0%} to {high:.0%})"
    )
    if trained.is_better:
        lines.append(f"Play it as search:net={path}")
    else:
        verdict = "weaker than" if gate.elo.high < 0 else "no better, on this evidence, than"
        lines.append(f"It is {verdict} the default: play plain search, or train for longer")
    return "\n".join(lines)


def train(options: Namespace) -> None:
    warn_if_debug()
    is_set_up = any(getattr(options, name) is not None for name in (*SETUP_FLAGS, "position"))
    passed: tuple[str, ...] = ("games", "standoff", "even_starts", "vary", "width", "against")
    passed += ("network", "data", "seed", "threads")
    with _progress_lines() as show:
        trained = run(
            options.out,
            options.minutes,
            start=start_of(options) if is_set_up else None,
            client=options.scheduler,
            progress=show,
            **{name: getattr(options, name) for name in passed},
        )
    emit(options, trained.as_dict(), _described(trained))
