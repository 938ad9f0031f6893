"""The levels' ratings."""

from tactrics.bots._bot import LEVELS

_RUNGS = (600, 800, 1050, 1320, 1530, 1810, 2040, 2340, 2620, 2890, 3260, 3640, 3950, 4200, 4420)
RATINGS = {
    **{f"level{n}": rating for n, rating in enumerate(_RUNGS, 1)},
    **{"beginner": 420, "casual": 1130, "club": 1260, "strong": 1710, "expert": 3250},
}
"""From the matches in docs/script/bots.md, with `level1` set at 600. They are not chess ratings."""
LADDER = [name for name in LEVELS if name.startswith("level")]
