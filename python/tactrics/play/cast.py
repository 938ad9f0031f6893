"""The computer's opponents: one ladder, with the same names and pictures in both front ends."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from tactrics._util.language import languages, marked, speaking, tr
from tactrics.bots import LEVELS, RATINGS


class Opponent(NamedTuple):
    name: str
    manner: str


CAST = {
    "level1": Opponent(marked("Snail"), marked("wanders towards home, and ignores you")),
    "level2": Opponent(marked("Hedgehog"), marked("races carelessly, and ignores you")),
    "level3": Opponent(marked("Rabbit"), marked("races carelessly, and begins to notice you")),
    "level4": Opponent(marked("Squirrel"), marked("races well, and sometimes gets in your way")),
    "level5": Opponent(marked("Beaver"), marked("blocks you, but misjudges positions")),
    "level6": Opponent(marked("Badger"), marked("blocks and holds, with frequent slips")),
    "level7": Opponent(marked("Otter"), marked("judges well, but sees few of its turns")),
    "level8": Opponent(marked("Fox"), marked("judges well, and slips now and then")),
    "level9": Opponent(marked("Lynx"), marked("seldom slips, but does not look at your reply")),
    "level10": Opponent(marked("Wolf"), marked("hardly ever slips")),
    "level11": Opponent(marked("Raven"), marked("glances at your replies")),
    "level12": Opponent(marked("Owl"), marked("checks your replies")),
    "level13": Opponent(marked("Falcon"), marked("looks several turns ahead")),
    "level14": Opponent(marked("Bear"), marked("looks far ahead, and misses little")),
    "level15": Opponent(marked("Tiger"), marked("looks further still, with the best judgement")),
    "master": Opponent(marked("Dragon"), marked("the full engine, with half a second for a turn")),
}
"""By level, the weakest first."""


def name_of(level: str) -> str:
    """The opponent's name in the language that is spoken. Any other bot keeps its own."""
    return tr(CAST[level].name) if level in CAST else level


@cache
def _levels_by_name() -> dict[str, str]:
    found: dict[str, str] = {}
    for language in languages():
        with speaking(language):
            found |= {name_of(level).lower(): level for level in CAST}
    return found


def level_named(name: str) -> str | None:
    """The level that is called so in any language, as `level2` for Hedgehog or Igel."""
    return _levels_by_name().get(name.strip().lower())


def described(level: str) -> str:
    """Any level in one line."""
    if level not in CAST:
        return f"{level} ({RATINGS[level]}): {LEVELS[level]}"
    rating = f", {RATINGS[level]}" if level in RATINGS else ""
    return f"{name_of(level)} ({level}{rating}): {tr(CAST[level].manner)}."


def next_level(level: str) -> str | None:
    """The weakest opponent that is stronger than that level."""
    if level not in RATINGS:
        return None
    return next(other for other in CAST if RATINGS.get(other, float("inf")) > RATINGS[level])


class Portrait(NamedTuple):
    """A square of dots. Each letter of `rows` is one of the `paints`, and a dot is none."""

    paints: dict[str, str]
    rows: list[str]


@cache
def portraits() -> dict[str, Portrait]:
    """By level. The file gives only the left half of a face that looks straight ahead."""
    found = {}
    for drawing in files(__package__).joinpath("portraits.txt").read_text("utf-8").split("\n\n"):
        heading, *rows = drawing.splitlines()
        level, coat, trim = heading.split()
        whole = [row if len(row) == len(rows) else row + row[::-1] for row in rows]
        found[level] = Portrait({"o": coat, "+": trim, "#": "#1d1f24", "*": "#ffffff"}, whole)
    return found
