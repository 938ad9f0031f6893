"""Every example in the README and the docs runs."""

import doctest
import re
import shlex
import subprocess
import sys

import pytest
import tactrics as tx
from support import ROOT, run
from tactrics.bots import LADDER, RATINGS
from tactrics.play import cast

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: "/".join(page.parts[-2:]))


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE
    )


@each_page
def test_python_sessions(page):
    assert not blocks(page, "python"), "write Python examples as pycon sessions"
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0


@each_page
def test_commands(page, tmp_path):
    """With few games, to be quick. Without a terminal, `play` stops once its flags are accepted.
    The cluster's commands run in test_cluster.py, and installing is how the tests got here."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    tx.Game.parse("1. i+ 2. k+ k+").save("game.tgn")
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *words = shlex.split(
            re.sub(r"--(games|minutes) \d+", "--games 4", line), comments=True
        ) or [""]
        if program == "tactrics" and "--scheduler" not in words:
            done = run(*words, stdin=subprocess.DEVNULL, timeout=600)
            assert done.returncode == 0 or "needs a terminal" in done.stderr, (line, done.stderr)
            assert "forfeits" not in done.stdout
            assert words[0] != "explore" or "Score" in done.stdout, "the explorer has no turns"
        elif program == "python" and words[0].startswith("examples/"):
            subprocess.run([sys.executable, *words, "--games", "200"], check=True)
        elif program == "make":
            subprocess.run(["make", "--dry-run", "-C", ROOT, *words], check=True)
        elif program == "python" and words[0] == "tools/do.py":
            subprocess.run([sys.executable, ROOT / words[0], words[1], "--help"], check=True)


def test_the_formats_examples():
    page = ROOT / "docs" / "code" / "formats.md"
    (record,), (position,) = blocks(page, "tgn"), blocks(page, "text")
    assert str(tx.Game.parse(record)) == record
    assert tx.Position(position) == tx.Position.start().play("i+")


@each_page
def test_links(page):
    links = re.findall(r"\]\(([^):#]+)[)#]", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_guide_stays_short():
    guide = [page for page in PAGES[1:] if page.parent.name != "reference"]
    assert sum(len(page.read_text("utf-8").split()) for page in guide) < 15_000


def test_the_ladder_is_the_one_that_ships():
    page = (ROOT / "docs" / "play" / "README.md").read_text("utf-8")
    for level in LADDER:
        assert f"| {cast.name_of(level)} | `{level}` | {RATINGS[level]} |" in page


def test_the_notebook_runs_and_is_stored_with_its_output():
    import nbformat
    from nbclient import execute

    stored = nbformat.read(ROOT / "examples" / "study.ipynb", 4)

    def shown(notebook):
        return [[set(out["data"]) for out in cell.get("outputs", [])] for cell in notebook.cells]

    before = shown(stored)
    assert shown(execute(stored)) == before
    assert "image/png" in before[-1][0]
