"""Positions, games and processes for the tests."""

import json
import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest
import tactrics as tx
from hypothesis import strategies as st
from tactrics import reference

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
COMMAND = [sys.executable, "-m", "tactrics"]
PATIENCE = 60
MODES = ["off", "turn", "action"]
IS_WINDOWS = sys.platform == "win32"
unix_only = pytest.mark.skipif(IS_WINDOWS, reason="it needs the signals or devices of Unix")


def program(*words):
    """The bot that runs this command, quoted as the system's users would."""
    return "ugi:" + (subprocess.list2cmdline if IS_WINDOWS else shlex.join)(words)


def text_of(cells, rest):
    letters = ["." if seat is None else "ABCDEF"[seat] for seat in cells]
    return "/".join("".join(letters[cell] for cell in row) for row in reference.ROWS) + " " + rest


def middle(rows, rest):
    """A position with routers in the two middle rows only."""
    return tx.Position(f"......./........./{rows}/........./....... {rest}")


def hemmed_in(mover, count, rng):
    """Cells on which the mover stands only in three corners, outnumbered in each."""
    cells, rivals = [None] * 54, rng.sample([seat for seat in range(count) if seat != mover], 2)
    for index, corner in enumerate(rng.sample("achlqs", 3)):
        ring = rng.sample(reference.RINGS[corner], 6)
        ring.sort(key=lambda cell: sum(cell in other for other in reference.RINGS.values()))
        for cell, seat in zip(ring, [mover] * 2 + [rivals[index % 2]] * 3, strict=False):
            cells[cell] = seat
    return cells


@st.composite
def position_texts(draw, players=st.integers(1, 6)):
    """Valid positions: scattered, crowded round one tower, a few rotations from won, or blocked."""
    count, rng = draw(players), draw(st.randoms(use_true_random=False))
    targets = [draw(st.sampled_from(reference.TOWERS)) for _ in range(count)]
    turn, rule = draw(st.integers(1, 14)), draw(st.sampled_from(MODES))
    kinds = ["scattered", "crowded", "nearly won"]
    kind = draw(st.sampled_from([*kinds, "blocked"] if count > 2 else kinds))
    cells = hemmed_in((turn - 1) % count, count, rng) if kind == "blocked" else [None] * 54
    order = rng.sample(range(54), 54)
    if kind == "crowded":
        near = reference.RINGS[targets[0]]
        rings = [ring for ring in reference.RINGS.values() if set(ring) & set(near)]
        order.sort(key=lambda cell: -sum(cell in ring for ring in rings))
        order[: 6 * count] = rng.sample(order[: 6 * count], 6 * count)
    for seat in rng.sample(range(count), count):
        home = reference.RINGS[targets[seat]] if kind == "nearly won" else []
        empty = [cell for cell in dict.fromkeys([*home, *order]) if cells[cell] is None]
        for cell in empty[: 6 - cells.count(seat)]:
            cells[cell] = seat
    for _ in range(rng.randrange(1, 4) if kind == "nearly won" else 0):
        home = set(reference.RINGS[rng.choice(targets)])
        ring = rng.choice([ring for ring in reference.RINGS.values() if len(home & set(ring)) == 2])
        for cell, seat in zip(ring, [cells[cell] for cell in ring[1:] + ring[:1]], strict=True):
            cells[cell] = seat
    used = draw(st.integers(0, min(turn, 4) - 1))
    if rule != "off":
        held = [draw(st.integers(0, 2)) for _ in range(count)]
        paid = rule == "turn" and used and held[(turn - 1) % count] < 2 and draw(st.booleans())
        rule += ":" + "".join(map(str, held)) + ("!" if paid else "")
    return text_of(cells, f"{''.join(targets)} {turn} {used} {rule}")


@st.composite
def advanced_texts(draw, players=st.integers(1, 6)):
    """Valid positions of Crossing Advanced, with up to six riders a seat."""
    text, rng = draw(position_texts(players)), draw(st.randoms(use_true_random=False))
    plain = reference.Position.parse(text := text.replace("turn:", "action:").rstrip("!"))
    towers, lists = rng.sample(reference.TOWERS, 19), []
    for seat in range(plain.players):
        cells = [cell for cell, owner in enumerate(plain.cells) if owner == seat]
        mounted, claims = rng.sample(cells, rng.choice([0, 1, 2, 2, 3, 6])), rng.randrange(4)
        claimed = [towers.pop() for _ in range(min(claims, 6 - len(mounted)))]
        lists.append(",".join(map(str, sorted(mounted) + sorted(claimed))) or "-")
    return f"{text} {'/'.join(lists)}"


def positions(players=st.integers(1, 6)):
    return position_texts(players).map(tx.Position)


def open_positions(players=st.integers(1, 6)):
    return positions(players).filter(lambda position: position.winner is None)


def after(position, actions):
    for action in actions:
        position = position.play(action)
    return position


def turn_ends(position):
    """Every position in which the mover's turn can end, by brute force."""
    ends, layer = set(), {position}
    while layer:
        layer = {now.play(action) for now in layer for action in now.legal_actions()}
        over = {now for now in layer if now.turn != position.turn or now.winner is not None}
        ends, layer = ends | over, layer - over
    return ends


def played_out(start, bot="quick", seed=0, turns=1000, **limits):
    game, player = tx.Game(start, **limits), tx.make_bot(bot, seed)
    while not game.outcome and game.position.turn < start.turn + turns:
        for action in player.choose(game):
            game.play(action)
    return game


def shuffling(turns, opening="", **limits):
    """A game in which, after `opening`, the seats spin their start towers for `turns` turns."""
    game = tx.Game(middle("AAA.....BBB/AAA.....BBB", "lh 5 0 off"), **limits)
    for action in opening.split():
        game.play(action)
    for _ in range(turns):
        for action in ["hl"[game.position.mover] + sign for sign in "+-"] + ["end"]:
            game.play(action)
    return game


def run(*arguments, env=None, timeout=120, **options):
    """Runs a command in a process of its own. No command may ever print a traceback."""
    words, env = [*COMMAND, *map(str, arguments)], os.environ | (env or {})
    done = subprocess.run(
        words, capture_output=True, encoding="utf-8", timeout=timeout, env=env, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert "panicked" not in done.stderr, done.stderr
    return done


def run_json(*arguments, **options):
    done = run(*arguments, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def peak_megabytes(*arguments):
    """Of a command. A small process starts it, since a child's figure begins at its parent's."""
    code = (
        "import resource, subprocess;"
        f"subprocess.run({[*COMMAND, *arguments]}, check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(python(code)) / (1e6 if sys.platform == "darwin" else 1e3)


def launch(*arguments):
    words = [*COMMAND, *map(str, arguments)]
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def python(code, env=None):
    words, env = [sys.executable, "-c", code], os.environ | (env or {})
    done = subprocess.run(words, capture_output=True, text=True, timeout=120, env=env)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def until(check):
    """Waits for `check` to give something, and returns that."""
    began = time.monotonic()
    while not (found := check()):
        assert time.monotonic() - began < PATIENCE, "it never happened"
        time.sleep(0.01)
    return found


def files_of(folder):
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.parquet")}


def as_written_today(record):
    """A record of an older format that has no ending away from the board."""
    return re.sub(r'\[Format "[12]"\]', '[Format "3"]', record)
